//! `tooltrail hub push`.

use std::fs::File;
use std::io::{self, Write as _};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail};
use tooltrail_core::Lang;
use tooltrail_machine::Environment;
use tooltrail_runtime::Signal;
use tooltrail_service::Backend as _;
use tooltrail_sharing::{Error, HubAddress, Membership, SendOutcome, Sender, SharedSummary};
use tooltrail_store::{IndexProgress, SessionStore as _};

use super::member::{self, TOKEN_VARIABLE};
use crate::args::HubPush;
use crate::local::Local;
use crate::output::{self, IndexBar, counted};
use crate::pick;
use crate::settings::Settings;

/// While the hub cannot be reached, each of these pauses is followed by another try. A job's machine
/// is gone afterwards, so it waits out a node's or the database's restart.
const SECONDS_BEFORE_RETRIES: [u64; 6] = [1, 1, 2, 4, 8, 14];

pub struct Sent {
    /// The sessions that the hub lacked and now has, newest first.
    pub ids: Vec<String>,
    pub outcome: Result<()>,
}

pub fn push(args: &HubPush, environment: &Arc<Environment>, lang: Lang) -> Result<()> {
    let membership = membership_for(args, environment)?;
    let mut settings = Settings::load(environment)?;
    let local = Local::new(environment, &settings);
    let scratch = tempfile::tempdir()?;
    let mut named = Vec::new();
    for (number, name) in args.sessions.iter().enumerate() {
        let transcript = if pick::is_path(name) {
            local.folders.transcript_at(name)?
        } else {
            pick::stored_transcript(name, &local)?
        };
        let mut path = environment.absolute(transcript.as_path());
        let is_loose = !local.folders.session_roots().any(|root| path.starts_with(&root.folder));
        if is_loose {
            // It has to be listed as well, and a list takes only files that are named as transcripts are.
            if path.extension().is_none_or(|it| it != "jsonl") {
                let copy = scratch.path().join(format!("run-{number}.jsonl"));
                let mut content = local
                    .folders
                    .content(&transcript)
                    .with_context(|| format!("cannot read {}", name.display()))?
                    .into_stream();
                io::copy(&mut content, &mut File::create(&copy)?)?;
                path = copy;
            }
            settings.folders.push(path.clone());
        }
        named.push((path, is_loose));
    }
    let mut sender =
        with_retries(|| member::connect(membership.clone(), &settings, environment, lang))?;
    let mut sessions = if named.is_empty() { sender.shared_sessions() } else { Vec::new() };
    let list = sender.host.backend.sessions();
    for (name, (path, is_loose)) in args.sessions.iter().zip(&named).rev() {
        let summary = list.sessions.iter().find(|it| Path::new(&it.path) == path);
        let summary = summary
            .with_context(|| format!("{} is not a session's own transcript.", name.display()))?;
        sessions.push(if *is_loose {
            sender.named_file(summary)
        } else {
            sender.named_session(summary)
        });
    }
    if sessions.is_empty() {
        output::warn("no session was started in a shared folder, so there is nothing to send.");
    }

    let sent = send_all(&mut sender, &sessions);
    for (index, session) in sessions.iter().enumerate().rev() {
        let id = &session.id;
        let is_asked_for = index == 0 || !named.is_empty();
        if sender.is_on_hub(session) && (is_asked_for || sent.ids.contains(id)) {
            writeln!(io::stdout(), "{}", membership.hub.link_to(id))?;
        }
    }
    sent.outcome
}

fn membership_for(args: &HubPush, environment: &Environment) -> Result<Membership> {
    let joined: Option<Membership> = member::membership_file(environment).load()?;
    let url = args.hub.clone().or_else(|| environment.text_in("TOOLTRAIL_HUB_URL"));
    let is_joined_hub = |url: &str| {
        joined
            .as_ref()
            .is_some_and(|it| HubAddress::parse(url, true).is_ok_and(|hub| hub == it.hub))
    };
    let folders = args.share.iter().map(|folder| member::real_folder(folder, environment));
    let folders: Vec<_> = folders.collect::<Result<_>>()?;
    let Some(url) = url.filter(|url| !is_joined_hub(url)) else {
        let joined = joined
            .context("no hub is named. Give --hub URL, or run `tooltrail hub join` first.")?;
        if let Some(folder) = folders.iter().find(|it| joined.share_of(it.to_str()).is_none()) {
            bail!("{} is not shared. Run `tooltrail hub share` on it.", folder.display());
        }
        return Ok(joined);
    };
    let hub = HubAddress::parse(&url, args.allow_http)?;
    let token = environment
        .text_in(TOKEN_VARIABLE)
        .with_context(|| format!("no token was given. Set {TOKEN_VARIABLE}."))?;
    if folders.is_empty() && args.sessions.is_empty() {
        bail!("nothing is named. Give --share FOLDER, such as `--share .`, or a session.");
    }
    let mut membership = Membership::new(hub, token.trim().to_owned(), String::new());
    for folder in folders {
        membership.share(folder);
    }
    Ok(membership)
}

/// One session that is refused does not keep the others from being sent.
pub fn send_all(sender: &mut Sender, sessions: &[SharedSummary]) -> Sent {
    let bar = IndexBar::labelled("Sending".to_owned());
    let (mut ids, mut failures) = (Vec::new(), 0);
    for (done, session) in sessions.iter().enumerate() {
        bar.show(IndexProgress { done: done as u64, total: sessions.len() as u64 });
        let id = &session.id;
        let error = match with_retries(|| Ok(sender.send(session, &Signal::default())?)) {
            Ok(SendOutcome::Current) => continue,
            Ok(SendOutcome::Sent) => {
                ids.push(id.clone());
                continue;
            }
            Err(error) => error,
        };
        match error.downcast_ref::<Error>() {
            Some(why @ (Error::NotWanted(_) | Error::Superseded)) => {
                output::warn(&format!("{id} is not sent: {why}."))
            }
            Some(cause) if cause.is_about_session() => {
                output::warn(&format!("{id} could not be sent: {cause}."));
                failures += 1;
            }
            _ => return Sent { ids, outcome: Err(error) },
        }
    }
    let outcome = if failures == 0 {
        Ok(())
    } else {
        Err(anyhow!("{} could not be sent.", counted(failures, "session")))
    };
    Sent { ids, outcome }
}

fn with_retries<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    for (tries, seconds) in SECONDS_BEFORE_RETRIES.into_iter().enumerate() {
        match attempt() {
            Err(error) if matches!(error.downcast_ref(), Some(Error::Unreachable(_))) => {
                if tries == 0 {
                    output::warn(&format!("{error}. Trying again for half a minute."));
                }
                Signal::default().sleep(Duration::from_secs(seconds));
            }
            outcome => return outcome,
        }
    }
    attempt()
}
