//! `tooltrail link`: serves this machine's sessions to the tooltrail that has started it.

use std::io::{self, IsTerminal as _};
use std::sync::Arc;

use anyhow::{Result, bail};
use tooltrail_core::Lang;
use tooltrail_machine::Environment;
use tooltrail_service::{Backend, LocalBackend, NearDetails, Purpose, serve_link};
use tooltrail_store::{MemoryPreferences, SearchText};

use crate::local::Local;
use crate::settings::Settings;

pub fn run(environment: &Arc<Environment>) -> Result<()> {
    if io::stdin().is_terminal() {
        bail!(
            "`tooltrail link` is run by another tooltrail, and its input is not a tty then. Give that one `--remote HOST`"
        );
    }
    let settings = Settings::load(environment)?;
    let home = environment.home.to_string_lossy().into_owned();
    let environment = environment.clone();
    Ok(serve_link(io::stdin(), io::stdout(), home, move |near| {
        backend(near, settings, &environment)
    })?)
}

fn backend(
    near: NearDetails,
    mut settings: Settings,
    environment: &Arc<Environment>,
) -> Arc<LocalBackend> {
    settings.prices.retain(|own| near.prices.iter().all(|theirs| theirs.model != own.model));
    settings.prices.extend(near.prices);
    let mut local = match near.purpose {
        Purpose::Surface => Local::receiving_asks(environment, &settings),
        Purpose::Command | Purpose::CommandWithBranches => Local::new(environment, &settings),
    };
    local.preferences = Arc::new(MemoryPreferences::default());
    if near.purpose == Purpose::Surface {
        return local.following();
    }
    let backend = Arc::new(LocalBackend::listing_once(local.parts(), SearchText::Wanted, &|_| {}));
    if near.purpose == Purpose::CommandWithBranches {
        // Making the sidebar has git asked about each folder in it.
        (&*backend as &dyn Backend).with_overview(Lang::En, |it| it.sidebar("", usize::MAX, ""));
        local.machine.wait_for_git();
    }
    backend
}
