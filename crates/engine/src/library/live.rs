//! A session that may be at work. It is held in memory and followed, so only new bytes are read.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_core::Lang;
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::state::Status;
use tooltrail_core::view::BackgroundCommand;

use super::shelf::updated;
use crate::process::{Activity, Process, Processes};
use crate::stamp::Stamp;
use crate::tracked::Tracked;
use crate::{clock, vitals};

/// While it runs, new sub-agents' files are looked for this often.
const LOOK_AROUND: Duration = Duration::from_secs(5);

pub struct Live {
    pub tracked: Tracked,
    pub listed: Arc<SessionSummary>,
    was_live: bool,
    refreshed: Instant,
}

impl Live {
    /// Whether more than its files' digests is needed to tell a session's state.
    pub fn is_needed(session: &SessionSummary, process: Process) -> bool {
        match process {
            Process::Alive(Activity::Busy | Activity::Waiting, _) => true,
            Process::Alive(Activity::Idle(_) | Activity::Resting | Activity::Untold, _) => {
                session.transcript.is_unsettled
            }
            Process::Unknown | Process::Gone(_) => {
                session.transcript.is_unsettled && vitals::is_recent(session.updated)
            }
        }
    }

    pub fn open(shelved: &Arc<SessionSummary>) -> Option<Self> {
        let (mut tracked, _) = Tracked::open(Path::new(&shelved.path)).ok()?;
        if tracked.viewer(Lang::En).transcript_summary()?.blocks > shelved.transcript.blocks {
            tracked.expect_growth();
        }
        let mut live =
            Self { tracked, listed: shelved.clone(), was_live: false, refreshed: Instant::now() };
        live.describe()?;
        Some(live)
    }

    /// Reads what is new. Returns whether its listing has changed, or `None` if it cannot be read.
    pub fn follow(&mut self, processes: &Processes) -> Option<bool> {
        let is_due = self.listed.transcript.status.is_some_and(Status::is_open)
            && self.refreshed.elapsed() >= LOOK_AROUND;
        if is_due || self.tracked.has_news(processes) {
            self.tracked.refresh().ok()?;
            self.refreshed = Instant::now();
        } else if self.was_live == self.tracked.is_live() {
            return Some(false);
        }
        self.describe()
    }

    /// Whether its files' digests would now tell all.
    pub fn has_settled(&self) -> bool {
        !vitals::is_recent(self.listed.updated)
            && !Self::is_needed(&self.listed, self.tracked.vitals().process)
    }

    fn describe(&mut self) -> Option<bool> {
        let (viewer, vitals) = (self.tracked.viewer(Lang::En), self.tracked.vitals());
        let digest = viewer.transcript_summary()?;
        self.was_live = self.tracked.is_live();
        let runs = |command: &BackgroundCommand| match vitals.process {
            Process::Alive(_, since) => command.started.is_none_or(|started| started >= since),
            Process::Unknown | Process::Gone(_) => self.was_live,
        };
        let written = self
            .tracked
            .paths()
            .filter_map(Stamp::of)
            .map(|stamp| updated(digest.updated, stamp))
            .max();
        // Records that are being played into a file may have old times.
        let grew =
            vitals.grew.map(clock::millis).filter(|_| !written.is_some_and(vitals::is_recent));
        let listed = SessionSummary {
            updated: grew.or(written)?,
            is_open: matches!(vitals.process, Process::Alive(..)),
            commands: viewer.background(self.tracked.store()).into_iter().filter(runs).collect(),
            transcript: digest,
            ..(*self.listed).clone()
        };
        let has_changed = *self.listed != listed;
        self.listed = Arc::new(listed);
        Some(has_changed)
    }
}
