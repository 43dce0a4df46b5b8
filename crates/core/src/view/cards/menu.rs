//! An ask's controls as a list, for a surface that has keys or plain buttons.

use super::{Card, CardBody, Question};
use crate::ask::{Answer, AskKind, Reply};
use crate::words::Words;

/// How far the user has come through an ask's questions.
#[derive(Clone, Debug, Default)]
pub struct Form {
    pub at: usize,
    replies: Vec<Reply>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pick {
    Answer(Answer),
    /// The surface takes a text, and gives it to [`Form::write`].
    Write,
    Toggle(usize),
    Back,
    Skip,
    Next,
}

#[derive(Clone, Debug)]
pub struct MenuItem {
    pub label: String,
    pub description: Option<String>,
    /// For an option of a question, whether it is chosen.
    pub chosen: Option<bool>,
    pub pick: Pick,
}

/// The questions of a card whose controls are for questions.
fn questions(card: &Card) -> &[Question] {
    match (&card.body, card.controls()) {
        (CardBody::Question { questions, .. }, Some(controls))
            if controls.kind == AskKind::Question =>
        {
            questions
        }
        _ => &[],
    }
}

impl Form {
    pub fn question<'c>(&self, card: &'c Card) -> Option<&'c Question> {
        questions(card).get(self.at)
    }

    fn reply(&mut self) -> &mut Reply {
        self.replies.resize(self.replies.len().max(self.at + 1), Reply::default());
        &mut self.replies[self.at]
    }

    /// The form at the same question, with replies that were given elsewhere.
    pub fn with(&self, replies: Vec<Reply>) -> Self {
        Self { at: self.at, replies }
    }

    /// What is answered to the current question so far.
    pub fn worded(&self, card: &Card) -> Option<String> {
        let (question, reply) = (self.question(card)?, self.replies.get(self.at)?);
        let labels = reply
            .choices
            .iter()
            .filter_map(|&index| Some(question.choices.get(index)?.label.clone()));
        reply.to_text(&labels.collect::<Vec<_>>())
    }

    /// It is empty if the card cannot be answered.
    pub fn menu(&self, card: &Card, words: &Words) -> Vec<MenuItem> {
        let Some(controls) = card.controls() else { return Vec::new() };
        let item =
            |label: String, pick: Pick| MenuItem { label, description: None, chosen: None, pick };
        let said = |word: &str, pick: Pick| item(words.say(word), pick);
        let Some(question) = self.question(card) else {
            let approve = |label: &String, option: Option<usize>| {
                item(label.clone(), Pick::Answer(Answer::Approve { option }))
            };
            let ways =
                controls.options.iter().enumerate().map(|(index, way)| approve(way, Some(index)));
            let reject = item(
                controls.reject.clone(),
                Pick::Answer(Answer::Reject { reason: String::new() }),
            );
            let write = if controls.kind == AskKind::Plan {
                "page.refine"
            } else {
                "page.reject-with-reason"
            };
            return [approve(&controls.approve, None), reject, said(write, Pick::Write)]
                .into_iter()
                .chain(ways)
                .collect();
        };
        let reply = self.replies.get(self.at).cloned().unwrap_or_default();
        let choices = question.choices.iter().enumerate().map(|(index, choice)| MenuItem {
            description: choice.description.clone(),
            chosen: Some(reply.choices.contains(&index)),
            ..item(choice.label.clone(), Pick::Toggle(index))
        });
        let is_ready = match reply.choices.len() {
            0 => !reply.text.is_empty() || question.min == 0,
            count => (question.min..=question.max).contains(&count),
        };
        let text = Some(reply.text.clone()).filter(|text| !text.is_empty());
        let next = if self.at + 1 == questions(card).len() { "page.send" } else { "page.next" };
        let rest = [
            question
                .free_text
                .then(|| MenuItem { description: text, ..said("page.type-answer", Pick::Write) }),
            Some(said("page.skip", Pick::Skip)),
            (self.at > 0).then(|| said("page.previous-question", Pick::Back)),
            is_ready.then(|| said(next, Pick::Next)),
        ];
        choices.chain(rest.into_iter().flatten()).collect()
    }

    /// Returns the answer, once there is one.
    pub fn take(&mut self, pick: Pick, card: &Card) -> Option<Answer> {
        match pick {
            Pick::Answer(answer) => return Some(answer),
            Pick::Write => {}
            Pick::Toggle(index) => {
                let (is_single, choices) =
                    (self.question(card)?.max == 1, &mut self.reply().choices);
                let was_chosen = choices.contains(&index);
                choices.retain(|&other| other != index && !is_single);
                choices.extend((!was_chosen).then_some(index));
                choices.sort_unstable();
            }
            Pick::Back => self.at = self.at.saturating_sub(1),
            Pick::Skip => {
                *self.reply() = Reply::default();
                return self.take(Pick::Next, card);
            }
            Pick::Next if self.at + 1 < questions(card).len() => self.at += 1,
            Pick::Next => {
                self.reply();
                return Some(Answer::Replies { replies: self.replies.clone() });
            }
        }
        None
    }

    /// Takes a typed answer to the current question, or else the reason for a rejection.
    pub fn write(&mut self, text: &str, card: &Card) -> Option<Answer> {
        if self.question(card).is_none() {
            return Some(Answer::Reject { reason: text.trim().to_owned() });
        }
        text.trim().clone_into(&mut self.reply().text);
        None
    }
}
