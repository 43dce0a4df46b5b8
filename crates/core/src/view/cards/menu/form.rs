//! The menu of an ask, and the replies that the user has given so far.
//!
//! Invariant: it never goes past a field of a form whose reply does not fit.

use crate::ask::{Answer, AskKind, Reply};
use crate::form::{self, Misfit};
use crate::view::cards::{Card, CardBody, Controls, Question};
use crate::words::Words;

/// How far the user has come through an ask's questions.
#[derive(Clone, Debug, Default)]
pub struct Form {
    /// The index of the current question.
    pub at: usize,
    /// It is `None` for a question that the user has not touched, which has its default reply.
    replies: Vec<Option<Reply>>,
    /// Why the last thing that the user did was not enough to go on.
    misfit: Option<Misfit>,
}

/// What choosing an item of the menu does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pick {
    Answer(Answer),
    /// The surface lets the user type, and gives the text to [`Form::write`].
    Write,
    /// Chooses the option with this index, or takes that choice back.
    Toggle(usize),
    Back,
    Skip,
    /// Goes on to the next question, or after the last one sends the replies.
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

impl MenuItem {
    fn new(label: String, pick: Pick) -> Self {
        Self { label, description: None, chosen: None, pick }
    }
}

impl Form {
    /// The current question. A permission or a plan has none.
    pub fn question<'c>(&self, card: &'c Card) -> Option<&'c Question> {
        open_questions(card).get(self.at)
    }

    /// The form at the same question, with replies that were given elsewhere.
    pub fn with(&self, replies: Vec<Reply>) -> Self {
        Self { at: self.at, replies: replies.into_iter().map(Some).collect(), misfit: None }
    }

    /// The reply to the current question so far, as text. Returns `None` if there is none yet.
    pub fn worded(&self, card: &Card) -> Option<String> {
        let question = self.question(card)?;
        let reply = self.reply(card);
        let chosen = reply.choices.iter().filter_map(|&index| question.choices.get(index));
        let labels: Vec<String> = chosen.map(|choice| choice.label.clone()).collect();
        reply.to_text(&labels)
    }

    /// The reply to the current question so far.
    pub fn reply(&self, card: &Card) -> Reply {
        self.reply_to(self.at, card)
    }

    /// Says which question's reply does not fit and why, if the last call of [`take`](Self::take)
    /// or [`write`](Self::write) found that. The form then stays at that question, and keeps the reply.
    pub fn problem(&self, words: &Words) -> Option<String> {
        self.misfit.as_ref().map(|misfit| misfit.text(words))
    }

    /// What the user can do next. It is empty if the card cannot be answered.
    pub fn menu(&self, card: &Card, words: &Words) -> Vec<MenuItem> {
        match (card.controls(), self.question(card)) {
            (None, _) => Vec::new(),
            (Some(controls), None) => approval_menu(controls, words),
            (Some(_), Some(question)) => self.question_menu(question, card, words),
        }
    }

    fn question_menu(&self, question: &Question, card: &Card, words: &Words) -> Vec<MenuItem> {
        let reply = self.reply(card);
        let mut items = Vec::new();
        for (index, choice) in question.choices.iter().enumerate() {
            items.push(MenuItem {
                description: choice.description.clone(),
                chosen: Some(reply.choices.contains(&index)),
                ..MenuItem::new(choice.label.clone(), Pick::Toggle(index))
            });
        }
        if question.free_text {
            items.push(MenuItem {
                description: self.describe_text(&reply.text, question, words),
                ..MenuItem::new(words.say("page.type-answer"), Pick::Write)
            });
        }
        if !question.is_required() {
            items.push(MenuItem::new(words.say("page.skip"), Pick::Skip));
        }
        if self.at > 0 {
            items.push(MenuItem::new(words.say("page.previous-question"), Pick::Back));
        }
        // A field always offers to go on, and then says what its reply lacks.
        if question.field.is_some() || is_complete(&reply, question) {
            let key = if self.has_next_question(card) { "page.next" } else { "page.send" };
            items.push(MenuItem::new(words.say(key), Pick::Next));
        }
        if let Some(field) = &question.field {
            items.push(MenuItem::new(field.reject.clone(), Pick::Answer(Answer::rejection(""))));
        }
        items
    }

    /// The typed text and what is wrong with it, or until there is one, what the field takes.
    fn describe_text(&self, text: &str, question: &Question, words: &Words) -> Option<String> {
        if text.is_empty() {
            return question.field.as_ref()?.hint.clone();
        }
        Some(match &self.misfit {
            Some(misfit) => format!("{text} ✗ {}", misfit.reason(words)),
            None => text.to_owned(),
        })
    }

    /// Applies what the user has picked. Returns the answer to the ask, once there is one.
    pub fn take(&mut self, pick: Pick, card: &Card) -> Option<Answer> {
        self.misfit = None;
        match pick {
            Pick::Answer(answer) => Some(answer),
            Pick::Write => None,
            Pick::Toggle(index) => {
                self.toggle(index, self.question(card)?, card);
                None
            }
            Pick::Back => {
                self.at = self.at.saturating_sub(1);
                None
            }
            Pick::Skip => {
                self.set_reply(Reply::default());
                self.advance(card)
            }
            Pick::Next => self.advance(card),
        }
    }

    /// Takes a typed reply to the current question, or else the reason for a rejection.
    pub fn write(&mut self, text: &str, card: &Card) -> Option<Answer> {
        let text = text.trim().to_owned();
        if self.question(card).is_none() {
            return Some(Answer::rejection(&text));
        }
        self.set_reply(Reply { text, ..self.reply(card) });
        self.check_reply(card);
        None
    }

    fn toggle(&mut self, index: usize, question: &Question, card: &Card) {
        let mut reply = self.reply(card);
        // Picking the one option that is chosen by default confirms it.
        let is_touched = matches!(self.replies.get(self.at), Some(Some(_)));
        let takes_back =
            reply.choices.contains(&index) && (is_touched || !question.is_single_choice());
        if question.is_single_choice() {
            reply.choices.clear();
        }
        if takes_back {
            reply.choices.retain(|&other| other != index);
        } else {
            reply.choices.push(index);
            reply.choices.sort_unstable();
        }
        self.set_reply(reply);
    }

    fn advance(&mut self, card: &Card) -> Option<Answer> {
        self.check_reply(card);
        if self.misfit.is_some() {
            return None;
        }
        if self.has_next_question(card) {
            self.at += 1;
            return None;
        }
        let replies = (0..=self.at).map(|index| self.reply_to(index, card)).collect();
        Some(Answer::Replies { replies })
    }

    fn check_reply(&mut self, card: &Card) {
        let field = self.question(card).and_then(|question| question.field.as_ref());
        self.misfit =
            field.and_then(|field| form::check_reply(self.at, &field.asked, &self.reply(card)));
    }

    fn has_next_question(&self, card: &Card) -> bool {
        self.at + 1 < open_questions(card).len()
    }

    fn reply_to(&self, index: usize, card: &Card) -> Reply {
        if let Some(Some(reply)) = self.replies.get(index) {
            return reply.clone();
        }
        let field = open_questions(card).get(index).and_then(|question| question.field.as_ref());
        field.map(|field| field.default.clone()).unwrap_or_default()
    }

    fn set_reply(&mut self, reply: Reply) {
        if self.replies.len() <= self.at {
            self.replies.resize(self.at + 1, None);
        }
        self.replies[self.at] = Some(reply);
    }
}

/// The card's questions, if its controls are for answering them.
fn open_questions(card: &Card) -> &[Question] {
    match (&card.body, card.controls()) {
        (CardBody::Question { questions, .. }, Some(controls))
            if controls.kind == AskKind::Question =>
        {
            questions
        }
        _ => &[],
    }
}

fn is_complete(reply: &Reply, question: &Question) -> bool {
    match reply.choices.len() {
        0 => !reply.text.is_empty() || question.min == 0,
        count => (question.min..=question.max).contains(&count),
    }
}

/// The menu of a permission or a plan.
fn approval_menu(controls: &Controls, words: &Words) -> Vec<MenuItem> {
    let approve = Pick::Answer(Answer::Approve { option: None });
    let reject = Pick::Answer(Answer::rejection(""));
    let write_key =
        if controls.kind == AskKind::Plan { "page.refine" } else { "page.reject-with-reason" };
    let mut items = Vec::new();
    if controls.has_plain_approval {
        items.push(MenuItem::new(controls.approve.clone(), approve));
    }
    items.push(MenuItem::new(controls.reject.clone(), reject));
    items.push(MenuItem::new(words.say(write_key), Pick::Write));
    for (index, label) in controls.options.iter().enumerate() {
        let pick = Pick::Answer(Answer::Approve { option: Some(index) });
        items.push(MenuItem::new(label.clone(), pick));
    }
    for (index, label) in controls.rejection_options.iter().enumerate() {
        let pick = Pick::Answer(Answer::Reject { reason: String::new(), option: Some(index) });
        items.push(MenuItem::new(label.clone(), pick));
    }
    items
}
