//! `tooltrail telegram`, and the bridge inside other commands.

use std::io::{self, IsTerminal as _, Write as _};
use std::sync::Arc;

use anyhow::Result;
use tooltrail_core::Lang;
use tooltrail_core::words::Words;
use tooltrail_engine::{Hub, Settings};
use tooltrail_telegram::{Pairing, Reporter, Setup};
use tooltrail_terminal::Line;

const LEAVES: &str = "\
What will leave this machine, through Telegram's servers, which can read it:
  - each ask that waits for 20 s, with its whole command, diff or plan
  - the last reply of each turn that takes over a minute
  - titles, folders and branches, for /sessions
  - for a session that you /follow: prompts, replies, commands and the start of each output
Keys and tokens are masked where they are recognised. Whoever pairs can answer and prompt your agents.";

/// What the server says is not trusted with the terminal.
fn visible(text: &str) -> String {
    Line::new(text, Default::default()).text().to_owned()
}

fn print(trouble: Option<String>) {
    trouble
        .inspect(|trouble| _ = writeln!(io::stderr(), "tooltrail: Telegram: {}", visible(trouble)));
}

pub fn setup(lang: Lang) -> Result<()> {
    let token = match std::env::var("TOOLTRAIL_TELEGRAM_TOKEN") {
        Ok(token) => token,
        Err(_) if io::stdin().is_terminal() => rpassword::prompt_password(
            "Send /newbot to @BotFather in Telegram, and paste the token that it gives you: ",
        )?,
        Err(_) => io::stdin().lines().next().transpose()?.unwrap_or_default(),
    };
    let setup = Setup::begin(&token)?;
    let [private, group] = setup.links().map(|link| visible(&link));
    writeln!(
        io::stdout(),
        "{LEAVES}\n\nOpen this link, and press Start:\n  {private}\nOr, for a group:\n  {group}\n\nWaiting…"
    )?;
    let user = visible(&setup.finish(Words::of(lang), &print)?);
    Ok(writeln!(
        io::stdout(),
        "Paired with {user}. The bridge runs in `tooltrail`, `tooltrail tui` or `tooltrail telegram`."
    )?)
}

pub fn run(lang: Lang) -> Result<()> {
    let hub = Arc::new(Hub::new(&Settings::load()?, crate::pick::start(None)?));
    let started = |pairing: &Pairing| {
        _ = writeln!(
            io::stdout(),
            "The bridge to @{} is running. Ctrl+C stops it.",
            visible(&pairing.bot)
        )
    };
    let Err(error) = tooltrail_telegram::run(&hub, lang, &(Arc::new(print) as Reporter), started);
    Err(error.into())
}

/// Trouble goes to the sidebar, and if it `prints`, to stderr.
pub fn attend(hub: &Arc<Hub>, lang: Lang, prints: bool) {
    let own = hub.clone();
    let report = move |trouble: Option<String>| {
        own.overview.report(trouble.as_ref().map(|trouble| format!("Telegram: {trouble}")));
        print(trouble.filter(|_| prints));
    };
    tooltrail_telegram::attend(hub.clone(), lang, Arc::new(report));
}
