//! How a form is answered in a chat, where the user taps a button or types a message.

use super::form::{Form, MenuItem, Pick};
use crate::ask::{Answer, AskKind};
use crate::form::typed_yes_or_no;
use crate::view::cards::{Card, CardBody, Controls, Question};
use crate::words::Words;

/// What a tap on a button has done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TapOutcome {
    /// It was a second tap on the option that had answered the question, so there is nothing to send.
    Repeated,
    Applied {
        /// The reply to the question that was current, as text. It is `None` if the question was
        /// skipped, and for a permission or a plan.
        reply: Option<String>,
        /// The answer to the whole ask, once there is one.
        answer: Option<Answer>,
    },
}

/// What a typed message means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypedReply {
    /// It means the same as a tap with this pick.
    Pick(Pick),
    /// It replies to the question in the user's own words. Give it to [`Form::tap_with_text`].
    FreeText,
    /// Only a button can say what is meant: the question takes no free text, or there is no plain
    /// approval for a yes to stand for.
    NeedsOption,
    /// A permission takes only a yes, or a no with an optional reason.
    NeedsYesOrNo,
}

impl Pick {
    /// True if it agrees to nothing and settles no later ask, so it is safe to offer even if the ask was
    /// not shown whole.
    pub fn only_declines(&self) -> bool {
        matches!(self, Self::Answer(Answer::Reject { option: None, .. }) | Self::Skip)
    }
}

impl Form {
    /// The [menu](Self::menu) without what a chat has no use for.
    pub fn chat_menu(&self, card: &Card, words: &Words) -> Vec<MenuItem> {
        let is_single_choice = self.is_single_choice(card);
        let field = self.question(card).and_then(|question| question.field.as_ref());
        let has_default_text = field.is_some_and(|field| !field.default.text.is_empty());
        let mut items = self.menu(card, words);
        items.retain(|item| match item.pick {
            Pick::Answer(_) | Pick::Toggle(_) | Pick::Skip => true,
            // The user can type at any time. Only a plan has a button that invites them to.
            Pick::Write => matches!(card.body, CardBody::Plan(_)),
            // A question's message is closed once it is answered.
            Pick::Back => false,
            // A default that is text has no button of its own, so going on is how it is accepted.
            Pick::Next => !is_single_choice || has_default_text,
        });
        if is_single_choice {
            // A tap answers at once, so no option is ever shown as ticked or unticked.
            for item in &mut items {
                item.chosen = None;
            }
        }
        items
    }

    /// As [`take`](Self::take), except that one tap answers a question that takes a single choice.
    pub fn tap(&mut self, mut pick: Pick, card: &Card) -> TapOutcome {
        if matches!(pick, Pick::Toggle(_)) && self.is_single_choice(card) {
            self.take(pick, card);
            if self.worded(card).is_none() {
                return TapOutcome::Repeated;
            }
            pick = Pick::Next;
        }
        let reply = if pick == Pick::Skip { None } else { self.worded(card) };
        TapOutcome::Applied { reply, answer: self.take(pick, card) }
    }

    /// Replies to the current question with a message that is [`TypedReply::FreeText`], and goes on.
    pub fn tap_with_text(&mut self, text: &str, card: &Card) -> TapOutcome {
        match self.write(text, card) {
            Some(rejection) => TapOutcome::Applied { reply: None, answer: Some(rejection) },
            None => self.tap(Pick::Next, card),
        }
    }

    /// What a typed message means. Returns `None` if the card cannot be answered.
    pub fn interpret(&self, text: &str, card: &Card) -> Option<TypedReply> {
        let controls = card.controls()?;
        Some(match self.question(card) {
            Some(question) => reply_to_question(text.trim(), question),
            None => reply_to_approval(text.trim(), controls),
        })
    }

    fn is_single_choice(&self, card: &Card) -> bool {
        self.question(card).is_some_and(Question::is_single_choice)
    }
}

fn reply_to_question(text: &str, question: &Question) -> TypedReply {
    let named = question.choices.iter().position(|choice| choice.label.eq_ignore_ascii_case(text));
    match named.or_else(|| typed_yes_or_no(text, &question.field.as_ref()?.asked)) {
        Some(index) => TypedReply::Pick(Pick::Toggle(index)),
        None if question.free_text => TypedReply::FreeText,
        None => TypedReply::NeedsOption,
    }
}

/// Only a bare yes approves, since "yes, but…" asks for something else. Neither a yes nor a no ever
/// picks an option that covers later asks.
fn reply_to_approval(text: &str, controls: &Controls) -> TypedReply {
    let (first_word, rest) = text.split_once([' ', ',', ':', '.', '\n']).unwrap_or((text, ""));
    let reject = |reason: &str| Answer::rejection(reason.trim());
    let answer = match first_word.to_lowercase().as_str() {
        "y" | "yes" if rest.is_empty() && !controls.has_plain_approval => {
            return TypedReply::NeedsOption;
        }
        "y" | "yes" if rest.is_empty() => Answer::Approve { option: None },
        "n" | "no" if rest.is_empty() => reject(""),
        // Any other message is feedback on the plan, even one that starts with "no".
        _ if controls.kind == AskKind::Plan => reject(text),
        "n" | "no" => reject(rest),
        _ => return TypedReply::NeedsYesOrNo,
    };
    TypedReply::Pick(Pick::Answer(answer))
}
