//! What an agent waits for.

use tooltrail_core::ask::AskContent;
use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::session::CallId;
use tooltrail_core::session::asks::PlacedAsk;
use tooltrail_core::state::Status;
use tooltrail_core::view::cards::Card;
use tooltrail_core::view::{CallView, Viewer};

/// It stays the same for as long as the agent waits for the same thing.
#[derive(Clone, PartialEq, Eq)]
pub enum SubjectId {
    /// An ask that has been published, by its id.
    Ask(String),
    /// A call that waits in the agent's own terminal, by the agent's id for it.
    Call(String),
    /// The agent says that it waits, but not for what.
    Unknown,
}

/// One thing that an agent waits for now. It is cheap to find, since no body is read for it.
pub struct Wait {
    pub id: SubjectId,
    call: Option<CallView>,
}

/// What is needed to show a [`Wait`].
pub struct Subject {
    pub id: SubjectId,
    /// The tool's name, or if the subject is unknown, the agent's.
    pub name: String,
    pub call: Option<CallId>,
    /// The card as it was when the agent last waited.
    pub card: Option<Card>,
    /// If the ask is for a plan, its Markdown.
    pub plan: Option<String>,
}

impl Wait {
    /// There are none while the session's machine is offline.
    pub fn all(viewer: &Viewer<'_>) -> Vec<Self> {
        if !viewer.is_connected() {
            return Vec::new();
        }
        let session = viewer.session();
        let mut waits = Vec::new();
        for call in viewer.waiting_on() {
            let id = match session.asks.of(call.id) {
                Some(placed) if placed.is_waiting => SubjectId::Ask(placed.ask.id.clone()),
                Some(_) | None => SubjectId::Call(session.call(call.id).id.clone()),
            };
            waits.push(Self { id, call: Some(call) });
        }
        if waits.is_empty() && viewer.status() == Some(Status::Blocked) {
            waits.push(Self { id: SubjectId::Unknown, call: None });
        }
        waits
    }
}

impl Subject {
    pub fn read(wait: Wait, viewer: &Viewer<'_>, bodies: &dyn BodyStore) -> Result<Self, Stale> {
        let Some(call) = wait.call else {
            let name = viewer.agent_name().unwrap_or_default().to_owned();
            return Ok(Self { id: wait.id, name, call: None, card: None, plan: None });
        };
        let plan = match viewer.session().asks.of(call.id).map(|placed| &placed.ask.content) {
            Some(AskContent::Plan { text, .. }) => Some(text.trim().to_owned()),
            Some(AskContent::Call { .. } | AskContent::Questions(_)) | None => None,
        };
        Ok(Self {
            plan,
            id: wait.id,
            name: viewer.session().call(call.id).name.clone(),
            call: Some(call.id),
            card: Some(viewer.card(call, bodies)?),
        })
    }

    /// False if it can be answered only in the agent's own terminal.
    pub fn is_answerable(&self) -> bool {
        self.card.as_ref().is_some_and(|card| card.controls().is_some())
    }

    /// The published ask as it stands now, if the session still has it.
    pub fn published_ask<'s>(&self, viewer: &Viewer<'s>) -> Option<&'s PlacedAsk> {
        let SubjectId::Ask(id) = &self.id else { return None };
        viewer.session().asks.all().find(|placed| placed.ask.id == *id)
    }
}
