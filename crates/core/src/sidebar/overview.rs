//! All that the sidebar and the lists of sessions are made from.

use std::sync::Arc;

use serde::Serialize;

use super::SessionSummary;
use super::age::age;
use super::folders::folder_line;
use super::preferences::Preferences;
use crate::event::Millis;
use crate::formats::Agent;
use crate::paths::from_home;
use crate::state::Status;
use crate::view::review::VerdictChip;
use crate::words::Words;
use crate::workspace::{Age, Branch, WaitTime};

const MINUTE_MILLIS: u64 = 60_000;

/// Looks up the git branch of a folder. If the session in that folder is current, it is also given
/// the time of the session's last activity.
pub type Branches<'w> = dyn Fn(&str, Option<Millis>) -> Option<Branch> + 'w;

pub struct Overview<'w> {
    /// Newest first.
    pub sessions: &'w [Arc<SessionSummary>],
    pub preferences: &'w Preferences,
    pub branch: &'w Branches<'w>,
    /// The user's home folder, which is shown as `~`.
    pub home: &'w str,
    pub now: Millis,
    /// When today began.
    pub midnight: Millis,
    pub words: &'static Words,
}

/// A session in a plain list.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SessionRow {
    pub id: String,
    pub agent: Agent,
    pub title: String,
    /// On a hub, whose session it is.
    pub owner: Option<String>,
    pub status: Option<Status>,
    pub wait: Option<WaitTime>,
    /// Drawn after the title. A session that runs has none, since its verdict changes with each edit.
    pub verdict: Option<VerdictChip>,
    /// A warning to draw under the title: another session that is at work has changed the same file.
    pub overlap: Option<String>,
    pub is_unread: bool,
    pub is_starred: bool,
    pub is_hidden: bool,
    /// Drawn after the title, if only the archive has the session.
    pub archived: Option<String>,
    pub directory: String,
    /// Its folder in short, for a list of one workspace's sessions. It is `None` if that is the
    /// workspace's own folder.
    pub other_folder: Option<String>,
    pub updated: f64,
}

impl<'w> Overview<'w> {
    /// The sessions that run or wait. They are in the order in which they started, so that none
    /// moves while it is being watched.
    pub fn at_work(&self) -> Vec<&'w SessionSummary> {
        let mut working: Vec<&SessionSummary> =
            self.sessions.iter().map(Arc::as_ref).filter(|session| session.is_at_work()).collect();
        working.sort_by_key(|session| (session.transcript.started, &session.id));
        working
    }

    /// Returns `None` unless the session waits for the user, and it is known since when.
    pub(super) fn wait_time(&self, session: &SessionSummary) -> Option<WaitTime> {
        let since = session.transcript.waiting_since?;
        let mut millis = u64::try_from(self.now.saturating_sub(since)).unwrap_or(0);
        // A list has little room, so after the first minute it leaves the seconds out.
        if millis > MINUTE_MILLIS {
            millis -= millis % MINUTE_MILLIS;
        }
        let time = self.words.long_duration(millis);
        Some(WaitTime { since, label: time.map(|time| self.words.named("sidebar.waited", &time)) })
    }

    /// A session that is at work has none. Its mark, or how long it has waited, says more.
    pub(super) fn age_of(&self, session: &SessionSummary) -> Option<Age> {
        (!session.is_at_work()).then(|| age(session.updated, self.now, self.words))
    }

    /// The chip for a session's line in the sidebar. A session that is at work has none.
    pub(super) fn verdict_chip(&self, session: &SessionSummary) -> Option<VerdictChip> {
        if session.is_at_work() {
            return None;
        }
        Some(VerdictChip::new(session.verdict()?, self.words))
    }

    pub fn row(&self, session: &SessionSummary) -> SessionRow {
        let folder = session.folder();
        let directory = from_home(&folder, self.home);
        SessionRow {
            id: session.id.clone(),
            agent: session.transcript.agent,
            title: session.transcript.title_in(self.words),
            owner: session.owner.as_deref().map(str::to_owned),
            status: session.transcript.status,
            wait: self.wait_time(session),
            verdict: self.verdict_chip(session),
            overlap: self.overlap(session),
            is_unread: self.preferences.is_unread(session),
            is_starred: session.is_starred,
            is_hidden: session.is_hidden,
            archived: session.transcript.is_archived.then(|| self.words.say("archive.mark")),
            other_folder: folder_line(&directory).filter(|_| folder != session.workspace),
            directory,
            updated: session.updated as f64,
        }
    }
}
