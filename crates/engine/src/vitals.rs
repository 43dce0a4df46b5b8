//! Decides whether a session's agent may still be at work.

use std::path::Path;
use std::time::SystemTime;

use tooltrail_core::event::Millis;
use tooltrail_core::feed::Feed;
use tooltrail_core::formats::Agent;
use tooltrail_core::model::log::Log;
use tooltrail_core::model::session::{ProcessStatus, Session};

use crate::clock;
use crate::platform;
use crate::process::{Activity, Process, Processes};
use crate::source::Sources;

/// Where nothing tells whether an agent's process lives, an open turn is live this long after its last record.
const LIVE_FOR: Millis = 15 * 60 * 1000;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Vitals {
    pub process: Process,
    /// When it was last seen to grow, which counts for more than its records' times.
    pub grew: Option<SystemTime>,
    /// pi and OpenCode record nothing of their processes. These ran in the session's folder as it grew, so once all
    /// of them have ended, its own has.
    writers: Option<Vec<(u32, String)>>,
}

pub fn is_recent(time: Millis) -> bool {
    clock::now() - time < LIVE_FOR
}

impl Vitals {
    /// Returns whether the agent's process is in another state than before.
    pub fn look(&mut self, processes: &Processes, log: &Log) -> bool {
        let has_ended =
            |(pid, start): &(u32, String)| platform::start_of(*pid).as_ref() != Some(start);
        let now = match self
            .writers
            .take_if(|writers| !writers.is_empty() && writers.iter().all(has_ended))
        {
            Some(_) => Process::Gone(SystemTime::now()),
            None => processes.of(log.facts.id.as_deref().unwrap_or_default(), self.process),
        };
        std::mem::replace(&mut self.process, now) != now
    }

    pub fn find_writers(&mut self, feed: &Feed) {
        if let (Some(cwd), Ok(agent @ (Agent::Pi | Agent::OpenCode))) =
            (&feed.log.facts.cwd, feed.agent())
        {
            self.writers.get_or_insert_with(|| platform::named(agent.key(), Path::new(cwd)));
        }
    }

    pub fn report(&self) -> ProcessStatus {
        match self.process {
            Process::Alive(Activity::Waiting, _) => ProcessStatus::Waiting,
            Process::Alive(Activity::Idle(since), _) => ProcessStatus::IdleSince(since),
            Process::Alive(Activity::Busy | Activity::Resting | Activity::Untold, _)
            | Process::Gone(_)
            | Process::Unknown => ProcessStatus::None,
        }
    }

    pub fn is_live(&self, session: &Session, sources: &Sources) -> bool {
        let last_block = || session.log(0).threads[0].times.last().copied().flatten();
        match self.process {
            Process::Alive(Activity::Busy | Activity::Waiting, _) => return true,
            // A turn from before the process began was cut off by the end of another.
            Process::Alive(Activity::Untold, since) if last_block() >= Some(since) => return true,
            // Later records are another process's, of which nothing is known.
            Process::Gone(since) if sources.0[0].modified <= Some(since) => return false,
            // An idle agent may still have sub-agents at work.
            Process::Alive(Activity::Idle(_) | Activity::Resting | Activity::Untold, _)
            | Process::Gone(_)
            | Process::Unknown => {}
        }
        let is_lately = |time: Option<SystemTime>| time.map(clock::millis).is_some_and(is_recent);
        // Copying a file makes it new, but not its records.
        let mut files = sources.0.iter().zip(session.logs());
        is_lately(self.grew)
            || files.any(|(source, (_, log))| {
                is_lately(source.modified) && log.facts.updated.is_none_or(is_recent)
            })
    }
}
