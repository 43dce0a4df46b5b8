//! An answer that the user gave in the app that shows a stream.
//!
//! The app sends it with its next request, and few servers repeat their requests in the stream. So
//! without this, a call that was rejected could not be told from one that ran.

use serde_json::{Map, json};

use crate::ask::AskKind;
use crate::body::Body;
use crate::event::{Amendment, Emit, Event, Outcome};
use crate::state::Ending;

#[derive(Clone)]
pub struct GivenAnswer {
    /// The id by which the app knows the request.
    pub id: String,
    pub call: String,
    pub kind: AskKind,
    pub is_approved: bool,
    /// The reason for a rejection. It may be empty.
    pub reason: String,
    /// The text of each question, and its reply unless it was skipped.
    pub replies: Vec<(String, Option<String>)>,
}

impl GivenAnswer {
    pub(super) fn is_for(&self, id: &str, call: &str) -> bool {
        self.id == id && self.call == call
    }

    /// The detail of a result, from which a question's card reads these replies.
    pub fn detail(&self) -> Body {
        let mut answers = Map::new();
        for (question, reply) in &self.replies {
            answers.insert(question.clone(), json!(reply));
        }
        json!({"answers": answers}).to_string().into()
    }

    /// Ends the call, with this answer for its result.
    pub(crate) fn end_call(&self, emit: &mut Emit<'_>) {
        let mut outcome = Outcome::default();
        if self.is_approved {
            let replies: Vec<_> =
                self.replies.iter().filter_map(|(_, reply)| reply.as_deref()).collect();
            outcome.output = replies.join("\n").into();
            outcome.detail = self.detail();
        } else {
            emit(Event::CallAmended(&self.call, Amendment::Rejected));
            outcome.ending = Ending::Cancelled;
            outcome.output = self.reason.clone().into();
        }
        emit(Event::CallEnded(&self.call, outcome));
    }
}
