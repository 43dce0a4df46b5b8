//! The commands of whoever runs a hub. They work on its database, so no node needs to be running.

use std::io::{self, Write as _};

use anyhow::{Context as _, Result};
use tooltrail_hub::DEFAULT_PORT;
use tooltrail_hub::database::Database;
use tooltrail_hub::database::accounts::{self, Invitation, TokenKind};
use tooltrail_hub::database::orders::{self, OrderState};
use tooltrail_machine::Environment;
use tooltrail_runtime::clock;

use crate::args::{HubDatabase, HubInvite};
use crate::output::visible;

pub fn open_database(args: &HubDatabase, environment: &Environment) -> Result<Database> {
    let url = args.url.clone().or_else(|| environment.text_in("TOOLTRAIL_HUB_DATABASE")).context(
        "no database is named. Give --database postgres://USER@HOST/NAME, or set TOOLTRAIL_HUB_DATABASE.",
    )?;
    Ok(Database::open(&url)?)
}

/// Only the token goes to stdout, so that a script can take it.
pub fn invite(args: &HubInvite, environment: &Environment) -> Result<()> {
    let database = open_database(&args.database, environment)?;
    let kind = if args.send_only { TokenKind::SendOnly } else { TokenKind::Member };
    let label = args.label.as_deref().unwrap_or_default();
    let token = accounts::invite(
        &database,
        &Invitation { name: &args.name, email: args.email.as_deref(), kind, label },
    )?;
    let url = accounts::public_url(&database)?
        .unwrap_or_else(|| format!("http://127.0.0.1:{DEFAULT_PORT}"));
    let uses = if args.send_only {
        format!(
            "Put it in the CI secret TOOLTRAIL_HUB_TOKEN, and end the job with:\n  tooltrail hub push --hub {url} --share ."
        )
    } else {
        format!(
            "It signs in at {url}, and shares a folder with:\n  tooltrail hub join {url} --share FOLDER"
        )
    };
    writeln!(io::stderr(), "This token is for {}, and is shown only once. {uses}\n", args.name)?;
    Ok(writeln!(io::stdout(), "{token}")?)
}

pub fn revoke(
    name: &str,
    token: Option<i64>,
    database: &HubDatabase,
    environment: &Environment,
) -> Result<()> {
    let database = open_database(database, environment)?;
    if let Some(token) = token {
        accounts::revoke_token(&database, name, token)?;
        return Ok(writeln!(io::stdout(), "Token {token} of {name} is revoked.")?);
    }
    accounts::revoke_member(&database, name)?;
    Ok(writeln!(io::stdout(), "{name} is revoked, with all their tokens. Their sessions stay.")?)
}

pub fn tokens(database: &HubDatabase, environment: &Environment) -> Result<()> {
    let tokens = accounts::tokens(&open_database(database, environment)?)?;
    let width = tokens.iter().map(|token| token.member.chars().count()).max().unwrap_or_default();
    for token in tokens {
        let made = clock::local(token.created);
        let line = format!(
            "{:>4}  {:width$}  {:9}  {made}  {}",
            token.id, token.member, token.kind, token.label
        );
        writeln!(io::stdout(), "{}", visible(line.trim_end()))?;
    }
    Ok(())
}

pub fn log(limit: u32, database: &HubDatabase, environment: &Environment) -> Result<()> {
    for order in orders::log(&open_database(database, environment)?, limit.into())? {
        let outcome = match order.state {
            OrderState::Waiting => "waiting for the machine".to_owned(),
            OrderState::Taken => "the machine has not said what came of it".to_owned(),
            OrderState::Expired => "the machine never got it".to_owned(),
            OrderState::Done(Ok(())) => "done".to_owned(),
            OrderState::Done(Err(refusal)) => format!("refused: {refusal:?}"),
        };
        let time = clock::local(order.time);
        let line = format!(
            "{time}  {}  {}  {} ({outcome})",
            order.member, order.session, order.description
        );
        writeln!(io::stdout(), "{}", visible(&line))?;
    }
    Ok(())
}
