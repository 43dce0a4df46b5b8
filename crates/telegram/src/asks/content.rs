//! What the messages of an ask say.
//!
//! Invariant: every piece of an ask passes through [`CardWriter::shown`], and none is cut on the way.
//! So an ask is whole if masking changed no piece and all its messages fit, whatever the mask finds.

use std::cell::Cell;

use tooltrail_core::ask::AskKind;
use tooltrail_core::diff::{Hunk, Sign};
use tooltrail_core::text::revealed;
use tooltrail_core::view::cards::menu::Form;
use tooltrail_core::view::cards::{Card, CardBody, FileDiff, Question};
use tooltrail_core::words::Words;

use super::buttons::READABLE_LABEL_CHARS;
use super::subject::Subject;
use crate::markup::Text;
use crate::masking::masked;
use crate::messages::{self, Code, QuestionOption, one_line};

/// In UTF-16 units. It leaves room in the last message for the notes, and for how the ask ended.
const MAX_PART_UNITS: usize = 3100;
const MAX_PARTS: usize = 3;

/// An ask's text, cut into messages.
#[derive(PartialEq, Eq)]
pub struct Content {
    pub leading_parts: Vec<Text>,
    pub last_part: Text,
    is_masked: bool,
    /// True if the end of the text is missing.
    pub is_cut: bool,
}

impl Content {
    /// Of an ask with several questions, this is the content of the form's current one.
    pub fn of(subject: &Subject, form: &Form, words: &Words) -> Self {
        let (text, is_masked) = match &subject.card {
            Some(card) => {
                let writer = CardWriter { subject, card, words, is_masked: Cell::new(false) };
                let mut text = writer.text(form);
                // A secret that one piece gave away may also stand in an earlier piece.
                if writer.is_masked.get() {
                    text = writer.text(form);
                }
                (text, writer.is_masked.get())
            }
            None => {
                let agent = one_line(&masked(&subject.name), READABLE_LABEL_CHARS);
                (messages::waiting(&agent, words), false)
            }
        };

        let split =
            |text: &Text| text.split(MAX_PART_UNITS).take(MAX_PARTS + 1).collect::<Vec<_>>();
        let mut parts = split(&text);
        if parts.len() > MAX_PARTS {
            // A message holds only so many styles, and the whole text matters more than they do.
            let unstyled_parts = split(&text.unstyled());
            if unstyled_parts.len() <= MAX_PARTS {
                parts = unstyled_parts;
            }
        }
        let is_cut = parts.len() > MAX_PARTS;
        parts.truncate(MAX_PARTS);

        let mut last_part = parts.pop().unwrap_or_default();
        if is_masked {
            last_part.push_line(&Text::italic(&words.say("chat.masked")));
        }
        if is_cut {
            last_part.push_line(&Text::italic(&words.say("chat.cut")));
        }
        Self { leading_parts: parts, last_part, is_masked, is_cut }.with_advice(subject, words)
    }

    /// What stands for an ask whose own text Telegram keeps refusing.
    pub fn without_text(subject: &Subject, words: &Words) -> Self {
        let last_part = Text::new("⏳ ").plain(&words.say("chat.text-refused"));
        let content = Self { leading_parts: Vec::new(), last_part, is_masked: false, is_cut: true };
        content.with_advice(subject, words)
    }

    /// False if the user cannot see all that they would agree to.
    pub fn is_whole(&self) -> bool {
        !self.is_masked && !self.is_cut
    }

    fn with_advice(mut self, subject: &Subject, words: &Words) -> Self {
        if !self.is_whole() || !subject.is_answerable() {
            self.last_part.push_line(&Text::italic(&words.say(where_to_answer(subject))));
        }
        self
    }
}

/// The key of the words that say where to answer an ask that cannot be agreed to in the chat.
pub fn where_to_answer(subject: &Subject) -> &'static str {
    let Some(card) = &subject.card else { return "chat.observed" };
    match card.controls().map(|controls| controls.kind) {
        None => "chat.observed",
        Some(AskKind::Question) if has_fields(card) => "chat.reject-only",
        Some(AskKind::Question) => "chat.skip-only",
        Some(AskKind::Permission | AskKind::Plan) => "chat.reject-only",
    }
}

fn has_fields(card: &Card) -> bool {
    let CardBody::Question { questions, .. } = &card.body else { return false };
    questions.iter().any(|question| question.field.is_some())
}

struct CardWriter<'a> {
    subject: &'a Subject,
    card: &'a Card,
    words: &'a Words,
    is_masked: Cell<bool>,
}

impl CardWriter<'_> {
    /// Masks a piece of the ask, and notes whether that has changed it.
    fn shown(&self, text: &str) -> String {
        let shown = masked(text);
        if shown != text {
            self.is_masked.set(true);
        }
        shown
    }

    fn text(&self, form: &Form) -> Text {
        let mut details = Text::default();
        for detail in self.card.footer.iter().flat_map(|footer| &footer.details) {
            details.push_line(&Text::new(&self.shown(detail)));
        }
        // A form's own message is among the details, and says what its fields are for.
        let body = self.body(form);
        let mut text =
            if has_fields(self.card) { details.line(&body) } else { body.line(&details) };
        // The user must see all that a button does, so a label that may be cut is written out. A
        // question lists its options anyway.
        if form.question(self.card).is_none() {
            for item in form.chat_menu(self.card, self.words) {
                let label = self.shown(&item.label);
                if one_line(&label, READABLE_LABEL_CHARS) != label {
                    text.push_line(&Text::new("▸ ").plain(&label));
                }
            }
        }
        text
    }

    fn body(&self, form: &Form) -> Text {
        match &self.card.body {
            CardBody::Question { questions, .. } => match form.question(self.card) {
                Some(current) => self.question(current),
                // Questions that cannot be answered here are all shown at once.
                None => self.all_questions(questions),
            },
            CardBody::Plan(plan) => {
                let title = plan.title.as_ref().unwrap_or(&self.card.row.title);
                messages::plan(&self.shown(title), &self.shown(&plan.summary))
            }
            CardBody::Command { command, description, .. } => {
                self.permission(Code::unlabelled(command), &[], description.as_deref())
            }
            CardBody::Script { code, .. } => self.permission(Code::unlabelled(code), &[], None),
            CardBody::Cell(cell) => self.permission(Code::unlabelled(&cell.code), &[], None),
            CardBody::Diff(files) => {
                // Only the card's title says what becomes of a file that has no lines to show.
                let has_bare_file = files.iter().any(|file| file.hunks.is_empty());
                let title = has_bare_file.then_some(self.card.head.title.as_str());
                self.permission(Code { language: "diff", text: &self.diff(files) }, files, title)
            }
            // For these, the footer's details have the whole input.
            CardBody::Search { .. }
            | CardBody::Thinking(_)
            | CardBody::Todo(_)
            | CardBody::Mcp { .. }
            | CardBody::Agent { .. }
            | CardBody::Generic { .. } => self.permission(Code::unlabelled(""), &[], None),
        }
    }

    fn all_questions(&self, questions: &[Question]) -> Text {
        let mut text = Text::default();
        for question in questions {
            text.push_line(&self.question(question));
        }
        text
    }

    fn question(&self, question: &Question) -> Text {
        let mut asked = self.shown(&question.text);
        if let Some(position) = &question.position {
            asked += &format!(" ({position})");
        }
        let mut options = Vec::new();
        for choice in &question.choices {
            options.push(QuestionOption {
                label: self.shown(&choice.label),
                description: choice.description.as_deref().map(|text| self.shown(text)),
            });
        }
        let takes_text = question.free_text && self.subject.is_answerable();
        let mut text = messages::question(&asked, &options, takes_text, self.words);
        if let Some(field) = &question.field {
            if let Some(hint) = &field.hint {
                text.push_line(&Text::new(&self.shown(hint)));
            }
            if !field.default.text.is_empty() {
                let default = self.words.named("chat.default", &revealed(&field.default.text));
                text.push_line(&Text::new(&self.shown(&default)));
            }
        }
        text
    }

    fn permission(&self, code: Code<'_>, files: &[FileDiff], description: Option<&str>) -> Text {
        // A form that has no fields is about no tool.
        let name =
            if self.subject.name.is_empty() { &self.card.head.title } else { &self.subject.name };
        let name = self.shown(&revealed(name));
        let code = Code { language: code.language, text: &self.shown(code.text) };
        let paths: Vec<String> = files.iter().map(|file| self.shown(&file.path)).collect();
        let description = description.map(|text| self.shown(&revealed(text)));
        messages::permission(&name, code, &paths, description.as_slice(), self.words)
    }

    fn diff(&self, files: &[FileDiff]) -> String {
        let mut lines = Vec::new();
        for file in files {
            if files.len() > 1 {
                lines.push(format!("=== {}", file.path));
            }
            for (index, hunk) in file.hunks.iter().enumerate() {
                if index > 0 {
                    lines.push("@@".to_owned());
                }
                lines.extend(self.hunk_lines(hunk));
            }
        }
        lines.join("\n")
    }

    /// The lines are masked before they get their signs, with which a secret may not be recognised.
    fn hunk_lines(&self, hunk: &Hunk) -> Vec<String> {
        let texts: Vec<&str> = hunk.iter().map(|line| line.text.as_str()).collect();
        let mut lines = Vec::new();
        for (index, text) in self.shown(&texts.join("\n")).split('\n').enumerate() {
            let sign = match hunk.get(index).map(|line| line.sign) {
                Some(Sign::Added) => '+',
                Some(Sign::Removed) => '-',
                Some(Sign::Same) | None => ' ',
            };
            lines.push(format!("{sign}{text}"));
        }
        lines
    }
}
