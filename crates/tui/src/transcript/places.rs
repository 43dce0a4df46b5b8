//! The places in a session that keys jump between, and the text that a stop stands for.

use regex::Regex;
use tooltrail_core::body::Stale;
use tooltrail_core::model::session::{CallId, ThreadId};
use tooltrail_core::model::thread::Block;
use tooltrail_core::passage::{self, Origin};
use tooltrail_core::state::Ending;
use tooltrail_core::view::{Location, Viewer};
use tooltrail_core::{Lang, ansi};
use tooltrail_service::LoadedSession;
use tooltrail_terminal::folds::FocusTarget;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    /// The block of the session's own thread that it is in.
    pub top: usize,
    pub thread: ThreadId,
    pub block: usize,
    pub call: Option<CallId>,
}

impl Place {
    fn new(
        viewer: &Viewer<'_>,
        thread: ThreadId,
        block: usize,
        call: Option<CallId>,
    ) -> Option<Self> {
        Some(Self { top: viewer.session().top_block(thread, block)?, thread, block, call })
    }

    pub fn of(viewer: &Viewer<'_>, spot: &Location) -> Option<Self> {
        let (thread, block) = viewer.block_at(spot)?;
        Self::new(
            viewer,
            thread,
            block,
            if let Location::Call(id) = spot { viewer.session().find_call(id) } else { None },
        )
    }
}

fn in_order(mut places: Vec<Place>) -> Vec<Place> {
    places.sort_by_key(|place| place.top);
    places
}

pub fn matches(tracked: &LoadedSession, pattern: &Regex) -> Vec<Place> {
    let (viewer, mut places) = (tracked.viewer(Lang::En), Vec::new());
    for (file, log) in tracked.session().logs() {
        _ = passage::visit(log, tracked.bodies(), |found| {
            let call = log
                .find_call(found.call)
                .filter(|_| found.origin == Origin::Call)
                .map(|index| CallId { file, index });
            let is_shown =
                || call.and_then(|id| viewer.call(id)).is_none_or(|view| !viewer.is_told(view));
            if pattern.is_match(found.text) && is_shown() {
                places.extend(Place::new(
                    &viewer,
                    ThreadId { file, index: found.thread },
                    found.block,
                    call,
                ));
            }
        });
    }
    in_order(places)
}

pub fn failures(tracked: &LoadedSession) -> Vec<Place> {
    let (session, viewer) = (tracked.session(), tracked.viewer(Lang::En));
    let calls = session
        .logs()
        .flat_map(|(file, log)| (0..log.calls.len()).map(move |index| CallId { file, index }));
    let failed = calls.filter(|&id| {
        session.call(id).ending() == Some(Ending::Error)
            && viewer.call(id).is_some_and(|view| !viewer.is_told(view))
    });
    in_order(
        failed
            .filter_map(|id| {
                Place::new(&viewer, session.thread_of(id), session.call(id).block, Some(id))
            })
            .collect(),
    )
}

pub fn turns(tracked: &LoadedSession) -> Vec<Place> {
    let (viewer, turns) =
        (tracked.viewer(Lang::En), &tracked.session().thread(ThreadId::MAIN).turns);
    let numbered = (0..turns.len()).filter(|&turn| viewer.is_numbered(turn));
    numbered
        .filter_map(|turn| Place::new(&viewer, ThreadId::MAIN, turns[turn].start, None))
        .collect()
}

/// A message's text, or a call's input and output.
pub fn texts(tracked: &LoadedSession, stop: FocusTarget) -> Result<[String; 2], Stale> {
    let (session, store) = (tracked.session(), tracked.bodies());
    let of_block = |thread: ThreadId, block: usize| {
        let thread =
            session.feeds().get(thread.file).and_then(|feed| feed.log.threads.get(thread.index));
        let text = match thread.and_then(|thread| thread.blocks.get(block)) {
            Some(Block::Prompt(prompt)) => prompt.text.clone(),
            Some(Block::Reply { text, .. }) => text.clone(),
            Some(Block::Thinking(text)) => text.text(store)?,
            Some(Block::Notice(notice)) => passage::of_notice(notice, store)?,
            Some(Block::Call(_)) | None => String::new(),
        };
        Ok([String::new(), text])
    };
    match stop {
        FocusTarget::Entry(id) if id.rank == 0 => of_block(id.thread, id.block),
        FocusTarget::Thinking(thread, block) => of_block(thread, block),
        FocusTarget::Call(id) | FocusTarget::Step(id, _) | FocusTarget::Choice(id, _)
            if tracked.viewer(Lang::En).call(id).is_some() =>
        {
            let call = session.call(id);
            Ok([passage::readable_input(call, store)?, ansi::plain(&call.output().text(store)?)])
        }
        FocusTarget::Entry(_)
        | FocusTarget::Call(_)
        | FocusTarget::Choice(..)
        | FocusTarget::Step(..)
        | FocusTarget::Footnote(_)
        | FocusTarget::File(..) => Ok(Default::default()),
    }
}
