//! Follows one session on the caller's own thread, for a command that prints it as it grows.

use std::time::{Duration, Instant};

use tooltrail_runtime::{Signal, Wakeup};
use tooltrail_store::{Error, Progress, Watch};

use super::loaded::LoadedSession;

/// An agent's process ends without any event, and a store can miss events. So a session that is
/// followed is also looked at this often.
pub const POLL_EVERY: Duration = Duration::from_millis(500);
/// A pipe that has been quiet this long has given all that it has for now.
const PIPE_IS_QUIET_AFTER: Duration = Duration::from_millis(40);
/// A pipe that is never quiet is read this often.
const LONGEST_BURST: Duration = Duration::from_secs(2);

pub struct Follower {
    signal: Signal,
    watch: Box<dyn Watch>,
}

impl Follower {
    pub fn new(session: &LoadedSession) -> Self {
        let signal = Signal::default();
        Self { watch: session.reader.store().watch(signal.waker()), signal }
    }

    /// Waits until the session has changed, or until whether it is live is no longer `was_live`.
    pub fn next_change(
        &mut self,
        session: &mut LoadedSession,
        was_live: bool,
    ) -> Result<Progress, Error> {
        loop {
            let mut is_newly_watched = false;
            for id in session.reader.transcript_ids() {
                is_newly_watched |= self.watch.add(id);
            }
            if !is_newly_watched {
                self.signal.wait(POLL_EVERY);
            }
            self.wait_for_end_of_burst(session);
            let progress = session.refresh()?;
            let have_asks_changed = session.update_asks();
            if progress != Progress::Unchanged || have_asks_changed || session.is_live() != was_live
            {
                return Ok(progress);
            }
        }
    }

    /// A file that is piped in whole is then printed the same as if it had been named.
    fn wait_for_end_of_burst(&self, session: &LoadedSession) {
        let began = Instant::now();
        while session.is_filling() && began.elapsed() < LONGEST_BURST {
            if self.signal.wait(PIPE_IS_QUIET_AFTER) != Wakeup::Woken {
                break;
            }
        }
    }
}
