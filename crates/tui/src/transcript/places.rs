//! The places in a session that keys jump between.

use regex::Regex;
use tooltrail_core::Lang;
use tooltrail_core::passage::{self, Origin, Passage};
use tooltrail_core::session::{CallId, Session, ThreadId};
use tooltrail_core::state::Ending;
use tooltrail_core::view::{EntryId, Location, Viewer};
use tooltrail_runtime::Logged as _;
use tooltrail_service::LoadedSession;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    /// The block of the session's own thread that it is in, perhaps inside a sub-agent.
    pub main_thread_block: usize,
    pub thread: ThreadId,
    pub block: usize,
    pub call: Option<CallId>,
}

impl Place {
    /// Returns `None` for a block of a sub-agent that no call of the session has started.
    fn new(
        session: &Session,
        thread: ThreadId,
        block: usize,
        call: Option<CallId>,
    ) -> Option<Self> {
        Some(Self {
            main_thread_block: session.main_thread_block(thread, block)?,
            thread,
            block,
            call,
        })
    }

    /// The entries that hold it, from the top down, each with the call that leads on to the next.
    pub fn way(self, session: &LoadedSession) -> Vec<(EntryId, Option<CallId>)> {
        viewer(session).way_to(self.thread, self.block)
    }
}

/// Places are the same in every language.
fn viewer(session: &LoadedSession) -> Viewer<'_> {
    session.viewer(Lang::En)
}

pub fn at(loaded: &LoadedSession, location: &Location) -> Option<Place> {
    let (thread, block) = viewer(loaded).block_at(location)?;
    let call = match location {
        Location::Call(id) => loaded.session().find_call(id),
        Location::Block { .. } => None,
    };
    Place::new(loaded.session(), thread, block, call)
}

pub fn of_call(loaded: &LoadedSession, id: CallId) -> Option<Place> {
    viewer(loaded).call(id)?;
    let session = loaded.session();
    Place::new(session, session.thread_of(id), session.call(id).block, Some(id))
}

/// The messages and calls that have a match, folded or not, in the order in which they are shown.
pub fn matches(loaded: &LoadedSession, pattern: &Regex) -> Vec<Place> {
    let viewer = viewer(loaded);
    let mut places = Vec::new();
    for (file, log) in loaded.session().logs() {
        let add_if_match = |passage: Passage<'_>| {
            if !pattern.is_match(passage.text) {
                return;
            }
            let call_index = log.find_call(passage.call).filter(|_| passage.origin == Origin::Call);
            let call = call_index.map(|index| CallId { file, index });
            let call_view = call.and_then(|id| viewer.call(id));
            if call_view.is_some_and(|view| viewer.is_told(view)) {
                return;
            }
            let thread = ThreadId { file, index: passage.thread };
            places.extend(Place::new(loaded.session(), thread, passage.block, call));
        };
        passage::visit(log, loaded.bodies(), add_if_match).or_debug("look through a transcript");
    }
    places.sort_by_key(|place| place.main_thread_block);
    places
}

/// The calls that have failed or hold a failed check, in the order in which they are shown.
pub fn failures(loaded: &LoadedSession) -> Vec<Place> {
    let session = loaded.session();
    let viewer = viewer(loaded);
    let mut places = Vec::new();
    for (file, log) in session.logs() {
        for (index, call) in log.calls.iter().enumerate() {
            let id = CallId { file, index };
            // Finding a call's view takes time, so most calls are ruled out first.
            let may_have_failed = call.ending() == Some(Ending::Error) || call.findings().is_some();
            let is_failure = |view| viewer.has_failed(view) && !viewer.is_told(view);
            if may_have_failed && viewer.call(id).is_some_and(is_failure) {
                places.extend(Place::new(session, session.thread_of(id), call.block, Some(id)));
            }
        }
    }
    places.sort_by_key(|place| place.main_thread_block);
    places
}

/// The start of each turn that has a number.
pub fn turns(loaded: &LoadedSession) -> Vec<Place> {
    let session = loaded.session();
    let viewer = viewer(loaded);
    let mut places = Vec::new();
    for (index, turn) in session.thread(ThreadId::MAIN).turns.iter().enumerate() {
        if viewer.is_numbered(index) {
            places.extend(Place::new(session, ThreadId::MAIN, turn.start, None));
        }
    }
    places
}
