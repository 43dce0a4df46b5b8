//! Finds the call that a hook was asked about in the agent's transcript, and sees it end.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tooltrail_core::model::session::{CallId, ProcessStatus};

use crate::tracked::Tracked;

/// An agent writes a call down a moment after it asks about it.
const WRITING: Duration = Duration::from_millis(800);

pub struct Asked {
    tracked: Option<Tracked>,
    /// The calls without a result that have just that name and input. Nothing tells several apart.
    alike: Vec<CallId>,
}

impl Asked {
    pub fn find(transcript: &Path, name: &str, input: &Value) -> Self {
        let (began, mut asked) = (Instant::now(), Self { tracked: None, alike: Vec::new() });
        while asked.alike.is_empty() && began.elapsed() < WRITING {
            thread::sleep(Duration::from_millis(40));
            asked.refresh();
            asked.tracked = asked.tracked.or_else(|| Some(Tracked::open(transcript).ok()?.0));
            asked.alike =
                asked.tracked.iter().flat_map(|tracked| alike(tracked, name, input)).collect();
        }
        asked
    }

    pub fn ids(&self) -> Vec<&str> {
        let calls = self
            .tracked
            .iter()
            .flat_map(|tracked| self.alike.iter().map(|id| tracked.session().call(*id)));
        calls.map(|call| &*call.id).collect()
    }

    pub fn refresh(&mut self) {
        if self
            .tracked
            .as_mut()
            .is_some_and(|tracked| matches!(tracked.refresh(), Ok(crate::Progress::Replaced)))
        {
            self.alike.clear();
        }
    }

    pub fn has_ended(&self) -> bool {
        let has_ended = |tracked: &Tracked| {
            self.alike.iter().all(|id| tracked.session().call(*id).outcome.is_some())
        };
        !self.alike.is_empty() && self.tracked.as_ref().is_some_and(has_ended)
    }

    /// Whether the agent's process says that its own prompt is open.
    pub fn is_prompting(&self) -> bool {
        self.tracked
            .as_ref()
            .is_some_and(|tracked| tracked.session().report() == ProcessStatus::Waiting)
    }

    /// Whether the agent's own turn waits for the call, which it does not for a background sub-agent's.
    pub fn is_in_foreground(&self) -> bool {
        let Some(session) = self.tracked.as_ref().map(Tracked::session) else { return false };
        let holds_turn = |&id: &CallId| {
            let parents =
                std::iter::successors(Some(id), |&id| session.parent(session.thread_of(id)));
            let open = parents.take(64).take_while(|&id| session.call(id).outcome.is_none());
            open.last().is_some_and(|top| top.file == 0 && session.call(top).thread == 0)
        };
        !self.alike.is_empty() && self.alike.iter().all(holds_turn)
    }
}

fn alike(tracked: &Tracked, name: &str, input: &Value) -> Vec<CallId> {
    let (session, viewer) = (tracked.session(), tracked.viewer(tooltrail_core::Lang::En));
    let all = session
        .logs()
        .flat_map(|(file, log)| (0..log.calls.len()).map(move |index| CallId { file, index }));
    let is_alike = |&id: &CallId| {
        let call = session.call(id);
        let given = || {
            serde_json::from_str::<Value>(&call.input.unconcealed().text(tracked.store()).ok()?)
                .ok()
        };
        call.name == name
            && call.outcome.is_none()
            && viewer.call(id).is_none_or(|view| view.state.is_open())
            && given().as_ref() == Some(input)
    };
    all.filter(is_alike).collect()
}
