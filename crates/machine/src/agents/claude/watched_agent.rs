//! Tells the hook that waits for a follow-up whether Claude Code is ready for one.

use std::path::Path;

use tooltrail_core::session::ThreadId;
use tooltrail_protocol::{Activity, Presence};
use tooltrail_runtime::Logged as _;
use tooltrail_store::{SessionReader, TranscriptId};

use super::{discovery, presence};
use crate::integration::HookContext;
use crate::presences::Presences;

pub struct WatchedAgent<'a> {
    context: &'a HookContext<'a>,
    session: &'a str,
    transcript: TranscriptId,
    presence: Presence,
    /// The transcript is read only once that is needed, since the hook may wait for hours.
    reader: Option<SessionReader>,
}

impl<'a> WatchedAgent<'a> {
    pub fn new(context: &'a HookContext<'a>, session: &'a str, transcript: &Path) -> Self {
        let transcript = TranscriptId::new(transcript);
        Self { context, session, transcript, presence: Presence::Unknown, reader: None }
    }

    /// Looks at the agent's process again.
    pub fn refresh(&mut self) {
        let mut presences = Presences::default();
        presence::read(&discovery::home(self.context.environment), &mut presences);
        self.presence = presences.of(self.session, self.presence);
    }

    pub fn is_gone(&self) -> bool {
        self.presence.is_gone()
    }

    /// Returns true if the process and the transcript both say that a turn is going on. The process
    /// is also busy while only background sub-agents work, and a stopped turn may leave no record.
    pub fn is_in_turn(&mut self) -> bool {
        if !matches!(self.presence.activity(), Some(Activity::Busy | Activity::Waiting)) {
            return false;
        }
        if self.reader.is_none() {
            let opened = SessionReader::open(self.context.store.clone(), &self.transcript);
            self.reader = opened.or_debug("open the hook's transcript");
        }
        let Some(reader) = &mut self.reader else { return false };
        reader.catch_up().or_debug("read the hook's transcript");
        let last_turn = reader.session().thread(ThreadId::MAIN).turns.last();
        last_turn.is_some_and(|turn| turn.ending.is_none())
    }
}
