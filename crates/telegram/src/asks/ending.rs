//! The line that an ask's message gains once the ask no longer waits.

use tooltrail_core::session::asks::PlacedAsk;
use tooltrail_core::state::Ending;
use tooltrail_core::view::cards::menu::Form;
use tooltrail_core::view::{Decision, Verdict, Viewer};
use tooltrail_protocol::{Answer, AskStage, Surface};

use super::subject::Subject;
use crate::markup::Text;
use crate::masking::masked;
use crate::messages::one_line;

const MAX_ANSWER_CHARS: usize = 120;
const MAX_PLACE_CHARS: usize = 60;

enum Outcome {
    Decided(Verdict),
    /// It was rejected on this surface, but the call's result has not confirmed that yet.
    RejectionOnItsWay(Surface),
    /// It is not known what was decided, if anything was.
    Closed,
}

/// For example, `✅ Approved · on the page`.
pub fn line(subject: &Subject, form: &Form, viewer: &Viewer<'_>) -> Text {
    let words = viewer.words;
    let placed = subject.published_ask(viewer);
    match outcome(subject, placed, viewer) {
        Outcome::Decided(Verdict { decision, place }) => {
            let text = match decision {
                Decision::Approved => answered(&words.say("chat.approved")),
                Decision::Rejected => Text::new("🚫 ").plain(&words.say("chat.rejected")),
                Decision::Answered => match reply_to_current_question(subject, placed, form) {
                    Some(reply) => answered(&reply),
                    // The answer may have been a rejection, so it gets no tick.
                    None => Text::new(&words.say("chat.answered")),
                },
            };
            with_place(text, place, viewer)
        }
        Outcome::RejectionOnItsWay(surface) => {
            let text = Text::new("🚫 ").plain(&words.say("chat.rejection-sent"));
            with_place(text, Some(surface), viewer)
        }
        Outcome::Closed => match viewer.other_machine().filter(|_| !viewer.is_connected()) {
            Some(machine) => Text::italic(&words.named("machine.ask-withdrawn", machine)),
            None => Text::italic(&words.say("approval.closed")),
        },
    }
}

pub fn answered(answer: &str) -> Text {
    Text::new("✅ ").plain(&one_line(&masked(answer), MAX_ANSWER_CHARS))
}

fn outcome(subject: &Subject, placed: Option<&PlacedAsk>, viewer: &Viewer<'_>) -> Outcome {
    let Some(placed) = placed else { return outcome_in_agents_terminal(subject, viewer) };
    if let Some(verdict) = viewer.verdict(placed) {
        return Outcome::Decided(verdict);
    }
    if let AskStage::Answered(Answer::Reject { .. }, surface) = placed.ask.stage {
        return Outcome::RejectionOnItsWay(surface);
    }
    Outcome::Closed
}

/// With no published ask, only the call's result shows that it was answered.
fn outcome_in_agents_terminal(subject: &Subject, viewer: &Viewer<'_>) -> Outcome {
    // The call is gone if the transcript has been cut short.
    let call = subject.call.filter(|&id| viewer.call(id).is_some());
    match call.and_then(|id| viewer.session().call(id).ending()) {
        None | Some(Ending::Interrupted) => Outcome::Closed,
        Some(Ending::Success | Ending::Error | Ending::Cancelled) => {
            Outcome::Decided(Verdict { decision: Decision::Answered, place: None })
        }
    }
}

fn reply_to_current_question(
    subject: &Subject,
    placed: Option<&PlacedAsk>,
    form: &Form,
) -> Option<String> {
    let AskStage::Answered(Answer::Replies { replies }, _) = &placed?.ask.stage else {
        return None;
    };
    form.with(replies.clone()).worded(subject.card.as_ref()?)
}

/// Adds where the ask was answered, unless that was in this chat.
fn with_place(text: Text, place: Option<Surface>, viewer: &Viewer<'_>) -> Text {
    if place == Some(Surface::Telegram) {
        return text;
    }
    text.plain(" · ").plain(&one_line(&masked(&viewer.place_words(place)), MAX_PLACE_CHARS))
}
