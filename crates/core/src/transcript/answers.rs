//! The methods by which the element tells a transcript of the answers that were given in it.

use super::Transcript;
use crate::ask::AskKind;
use crate::event::{Amendment, Event, Outcome};
use crate::formats::GivenAnswer;
use crate::json::Document;
use crate::state::Ending;

/// For tooltrail's own element.
#[doc(hidden)]
impl Transcript {
    /// Has the stream's next run read as one that was sent `answer`. Returns false if there is no stream.
    pub fn hold_answer(&mut self, answer: &GivenAnswer) -> bool {
        let Some(stream) = self.stream() else { return false };
        stream.hold_answer(answer.clone());
        true
    }

    /// True until a run has started since `answer` was given.
    pub fn holds_answer(&mut self, answer: &GivenAnswer) -> bool {
        self.stream().is_some_and(|stream| stream.held_answer(&answer.id, &answer.call).is_some())
    }

    pub fn drop_answer(&mut self, answer: &GivenAnswer) {
        if let Some(stream) = self.stream() {
            stream.drop_answer(&answer.id, &answer.call);
        }
    }

    /// Adds to a call's result what its app had no way to say of `answer`, where that result agrees.
    pub fn add_answer_to_result(&mut self, answer: &GivenAnswer) {
        let Some(id) = self.session.find_call(&answer.call) else { return };
        let call = self.session.call(id);
        let Some(outcome) = &call.outcome else { return };
        let amendment = if !answer.is_approved {
            (outcome.ending == Ending::Cancelled && !call.is_rejected)
                .then_some(Amendment::Rejected)
        } else if answer.kind == AskKind::Question && !self.has_replies(outcome) {
            // The card would otherwise say that the questions were skipped.
            Some(Amendment::Detail(answer.detail()))
        } else {
            None
        };
        if let Some(amendment) = amendment {
            self.log().apply(Event::CallAmended(&answer.call, amendment));
        }
    }

    /// True if a result has replies in the form that a question's card reads.
    fn has_replies(&self, outcome: &Outcome) -> bool {
        [&outcome.detail, &outcome.output].into_iter().any(|body| {
            let text = body.text(&self.bytes);
            text.is_ok_and(|text| Document::parse(&text).root().get("answers").is_object())
        })
    }
}
