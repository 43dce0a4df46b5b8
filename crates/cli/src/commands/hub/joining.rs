//! `tooltrail hub join` and `share`.

use std::io::{self, Write as _};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use tooltrail_core::words::Words;
use tooltrail_core::{Lang, text};
use tooltrail_machine::Environment;
use tooltrail_runtime::clock;
use tooltrail_sharing::{Client, HubAddress, Membership, SharedSummary};

use super::member::{self, TOKEN_VARIABLE};
use super::pushing;
use crate::args::HubJoin;
use crate::output::{self, counted, visible};
use crate::settings::Settings;

/// The preview names this many sessions of each folder.
const NAMED_SESSIONS: usize = 8;
const MAX_TITLE_CHARS: usize = 80;

const WHAT_IS_SENT: &str = "\
Each is sent whole: prompts, replies, commands, edits and output. Keys and tokens are masked first,
where they are recognised. Nothing from any other folder is sent.";

pub fn join(args: &HubJoin, environment: &Arc<Environment>, lang: Lang) -> Result<()> {
    let hub = HubAddress::parse(&args.url, args.allow_http)?;
    let earlier: Option<Membership> = member::membership_file(environment).load()?;
    if let Some(earlier) = earlier.as_ref().filter(|it| it.hub != hub) {
        bail!("this machine has joined {} already. Run `tooltrail hub leave` first.", earlier.hub);
    }
    if args.share.is_empty() && earlier.is_none() {
        bail!(
            "no folder is named. Give --share FOLDER for each one whose sessions the team may read."
        );
    }
    let token = read_token(environment)?;
    let welcome = Client::new(hub.clone(), token.clone()).welcome()?;
    if args.answers && welcome.is_send_only {
        bail!(
            "a send-only token cannot take answers. Leave out --answers, or use a member's token."
        );
    }
    let mut membership = match earlier {
        // What this machine has sent can still be deleted by the ids that it had.
        Some(earlier) if earlier.member == welcome.member => Membership { token, ..earlier },
        Some(earlier) => {
            bail!("this machine has joined as {}. Run `tooltrail hub leave` first.", earlier.member)
        }
        None => Membership::new(hub, token, welcome.member),
    };
    membership.answers = args.answers;
    add_folders(membership, &args.share, args.yes, environment, lang)
}

pub fn share(
    folders: &[PathBuf],
    is_confirmed: bool,
    environment: &Arc<Environment>,
    lang: Lang,
) -> Result<()> {
    add_folders(member::joined(environment)?, folders, is_confirmed, environment, lang)
}

fn read_token(environment: &Environment) -> Result<String> {
    let token = output::read_secret(
        environment.text_in(TOKEN_VARIABLE),
        "Paste your token for this hub: ",
    )?;
    if token.is_empty() {
        bail!(
            "no token was given. Set {TOKEN_VARIABLE}. Whoever runs the hub makes one with `tooltrail hub invite`."
        );
    }
    Ok(token)
}

/// Nothing is saved or sent until the user has seen what will be shared, and has agreed.
fn add_folders(
    mut membership: Membership,
    folders: &[PathBuf],
    is_confirmed: bool,
    environment: &Arc<Environment>,
    lang: Lang,
) -> Result<()> {
    for folder in folders {
        membership.share(member::real_folder(folder, environment)?);
    }
    let mut sender =
        member::connect(membership.clone(), &Settings::load(environment)?, environment, lang)?;
    let sessions = sender.shared_sessions();
    preview(&membership, &sessions, lang)?;
    if !is_confirmed {
        match output::ask("Share these? [y/N]")? {
            Some(true) => {}
            Some(false) => bail!("nothing was sent, and nothing has changed."),
            None => bail!("nothing was sent, since nobody said yes. Give --yes."),
        }
    }
    member::membership_file(environment).save(&membership)?;
    let sent = pushing::send_all(&mut sender, &sessions);
    writeln!(
        io::stdout(),
        "Sent {} to {}. Later work is sent while tooltrail runs, or by `tooltrail hub push`.",
        counted(sent.ids.len(), "session"),
        membership.hub
    )?;
    sent.outcome
}

fn preview(membership: &Membership, sessions: &[SharedSummary], lang: Lang) -> io::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "You are {} on {}. Each of its members will be able to read:",
        visible(&membership.member),
        membership.hub
    )?;
    for share in membership.active_shares() {
        let own: Vec<_> = sessions.iter().filter(|session| session.share == share.id).collect();
        let folder = visible(&share.folder.to_string_lossy());
        writeln!(out, "\n{folder}: {} so far, and every later one", counted(own.len(), "session"))?;
        for session in own.iter().take(NAMED_SESSIONS) {
            let summary = &session.summary;
            writeln!(
                out,
                "  {}  {}",
                clock::local(summary.updated),
                visible(&text::first(
                    &summary.transcript.title_in(Words::of(lang)),
                    MAX_TITLE_CHARS
                ))
            )?;
        }
        if own.len() > NAMED_SESSIONS {
            writeln!(out, "  and {} more", own.len() - NAMED_SESSIONS)?;
        }
    }
    writeln!(out, "\n{WHAT_IS_SENT}")?;
    let answers = if membership.answers {
        "Whoever is signed in to the hub as you can answer and prompt the agents in these folders."
    } else {
        "Nobody can answer these agents from the hub. `hub join --answers` lets you do that."
    };
    writeln!(out, "{answers}")
}
