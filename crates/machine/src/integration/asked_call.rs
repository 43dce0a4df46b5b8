//! Finds the call that a hook was asked about in the agent's transcript, and sees it end.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use tooltrail_core::Lang;
use tooltrail_core::json::{Document, Json};
use tooltrail_core::session::{CallId, ProcessStatus, Session, ThreadId};
use tooltrail_core::view::Viewer;
use tooltrail_runtime::Logged as _;
use tooltrail_store::{Progress, SessionReader, TranscriptId};

use super::hooks::HookContext;
use crate::liveness::Liveness;

/// An agent writes a call to its transcript a moment after it asks about it.
const WAIT_FOR_CALL: Duration = Duration::from_millis(800);
const LOOK_FOR_CALL_EVERY: Duration = Duration::from_millis(40);
/// More levels of sub-agents than any view shows. It also ends a chain that is a circle.
const MAX_PARENTS: usize = 64;

pub struct AskedCall<'a> {
    context: &'a HookContext<'a>,
    transcript: TranscriptId,
    /// It is `None` while the transcript cannot be read.
    reader: Option<SessionReader>,
    liveness: Liveness,
    /// The calls without a result that have exactly the name and input. Nothing tells them apart.
    candidates: Vec<CallId>,
}

impl<'a> AskedCall<'a> {
    pub fn find(
        context: &'a HookContext<'a>,
        transcript: &Path,
        name: &str,
        input: Json<'_>,
    ) -> Self {
        let mut asked = Self {
            context,
            transcript: TranscriptId::new(transcript),
            reader: None,
            liveness: Liveness::default(),
            candidates: Vec::new(),
        };
        let began = Instant::now();
        while asked.candidates.is_empty() && began.elapsed() < WAIT_FOR_CALL {
            thread::sleep(LOOK_FOR_CALL_EVERY);
            if asked.reader.is_none() {
                let opened = SessionReader::open(context.store.clone(), &asked.transcript);
                asked.reader = opened.or_debug("open the hook's transcript");
            }
            asked.refresh();
            asked.candidates = asked.open_calls_like(name, input);
        }
        asked
    }

    fn session(&self) -> Option<&Session> {
        self.reader.as_ref().map(SessionReader::session)
    }

    /// The agent's ids for the calls that may be the one.
    pub fn ids(&self) -> Vec<&str> {
        let Some(session) = self.session() else { return Vec::new() };
        self.candidates.iter().map(|&id| session.call(id).id.as_str()).collect()
    }

    /// Looks at the agent's process and transcript again.
    pub fn refresh(&mut self) {
        let Some(reader) = &mut self.reader else { return };
        self.liveness
            .update(&self.context.machine.presences_for(&self.transcript), reader.session());
        match reader.catch_up().or_debug("read the hook's transcript") {
            Some(Progress::Replaced) => self.candidates.clear(),
            Some(Progress::Grew) => self.liveness.note_growth(Duration::ZERO),
            Some(Progress::Unchanged) | None => {}
        }
        reader.session_mut().set_process_status(self.liveness.status());
    }

    pub fn has_ended(&self) -> bool {
        self.is_true_of_all(|session, id| session.call(id).outcome.is_some())
    }

    /// Returns true if the agent's process says that its own prompt is open.
    pub fn is_agent_prompting(&self) -> bool {
        self.liveness.status() == ProcessStatus::Waiting
    }

    /// Returns true if the agent's own turn waits for the call. It does not wait for the call of a
    /// sub-agent that runs in the background.
    pub fn is_in_foreground(&self) -> bool {
        self.is_true_of_all(|session, id| {
            let chain =
                std::iter::successors(Some(id), |&id| session.parent(session.thread_of(id)));
            let unfinished =
                chain.take(MAX_PARENTS).take_while(|&id| session.call(id).outcome.is_none());
            unfinished.last().is_some_and(|top| session.thread_of(top) == ThreadId::MAIN)
        })
    }

    /// Returns false if the call was not found.
    fn is_true_of_all(&self, test: impl Fn(&Session, CallId) -> bool) -> bool {
        let Some(session) = self.session() else { return false };
        !self.candidates.is_empty() && self.candidates.iter().all(|&id| test(session, id))
    }

    fn open_calls_like(&self, name: &str, input: Json<'_>) -> Vec<CallId> {
        let Some(reader) = &self.reader else { return Vec::new() };
        let session = reader.session();
        let viewer = Viewer::new(session, Lang::En, self.liveness.is_live(reader));
        let mut found = Vec::new();
        for (file, log) in session.logs() {
            for (index, call) in log.calls.iter().enumerate() {
                let id = CallId { file, index };
                if call.name != name || call.outcome.is_some() {
                    continue;
                }
                let is_open = viewer.call(id).is_none_or(|view| view.state.is_open());
                let recorded =
                    call.input.unconcealed().text(reader).or_debug("read a call's input");
                let recorded = recorded.unwrap_or_default();
                if is_open && is_same(Document::parse(&recorded).root(), input) {
                    found.push(id);
                }
            }
        }
        found
    }
}

/// Compares two values, whatever their spacing, their escapes and the order of their keys.
fn is_same(left: Json<'_>, right: Json<'_>) -> bool {
    if left.raw() == right.raw() {
        return true;
    }
    if left.is_string() {
        return left.str() == right.str();
    }
    // An empty container has no parts to compare, and neither has one that is too deep to index.
    if left.has_items() {
        return left.items().count() == right.items().count()
            && left.items().zip(right.items()).all(|(left, right)| is_same(left, right));
    }
    if left.entries().next().is_some() {
        let is_in_right = |(key, value): (Json<'_>, Json<'_>)| {
            right.entries().any(|other| is_same(key, other.0) && is_same(value, other.1))
        };
        return left.entries().count() == right.entries().count()
            && left.entries().all(is_in_right);
    }
    left.number::<f64>().is_some_and(|number| right.number() == Some(number))
}
