//! `tooltrail hub`.

mod admin;
mod joining;
mod leaving;
mod member;
mod pushing;
mod serving;
mod status;

use std::sync::Arc;

use anyhow::Result;
use tooltrail_core::Lang;
use tooltrail_machine::Environment;

use crate::args::HubCommand;

pub use member::start_sender;
pub use status::findings;

pub fn run(command: &HubCommand, environment: &Arc<Environment>, lang: Lang) -> Result<()> {
    match command {
        HubCommand::Join(args) => joining::join(args, environment, lang),
        HubCommand::Share { folders, yes } => joining::share(folders, *yes, environment, lang),
        HubCommand::Unshare { folder, delete } => leaving::unshare(folder, *delete, environment),
        HubCommand::Push(args) => pushing::push(args, environment, lang),
        HubCommand::Status => status::run(environment, lang),
        HubCommand::Delete { session } => leaving::delete(session, environment),
        HubCommand::Leave { delete } => leaving::leave(*delete, environment),
        HubCommand::Serve(args) => serving::serve(args, environment, lang),
        HubCommand::Invite(args) => admin::invite(args, environment),
        HubCommand::Revoke { name, token, database } => {
            admin::revoke(name, *token, database, environment)
        }
        HubCommand::Tokens(database) => admin::tokens(database, environment),
        HubCommand::Log { limit, database } => admin::log(*limit, database, environment),
    }
}
