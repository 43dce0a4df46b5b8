//! What the messages of an ask say.

use tooltrail_core::diff::Sign;
use tooltrail_core::view::cards::menu::Form;
use tooltrail_core::view::cards::{Card, CardBody, FileDiff, Question};
use tooltrail_core::words::Words;
use tooltrail_redact::Mask;

use super::buttons::MAX_LABEL_CHARS;
use super::subject::Subject;
use crate::markup::Text;
use crate::messages::{self, Code, QuestionOption, one_line};

/// In UTF-16 units. It leaves room in the last message for the notes, and for how the ask ended.
const MAX_PART_UNITS: usize = 3300;
const MAX_PARTS: usize = 3;

/// An ask's text, cut into messages.
pub struct Content {
    pub leading_parts: Vec<Text>,
    pub last_part: Text,
    /// False if the end of the text did not fit.
    pub is_whole: bool,
}

/// Of an ask with several questions, this is the content of the form's current one.
pub fn of(subject: &Subject, form: &Form, signature: &Text, words: &Words) -> Content {
    // One mask is used throughout, since it counts the secrets that it hides.
    let mask = Mask::default();
    let text = match &subject.card {
        Some(card) => CardWriter { subject, card, mask: &mask, words }.text(form),
        None => messages::waiting(&one_line(&subject.name, MAX_LABEL_CHARS), words),
    };

    let mut parts: Vec<Text> = text.split(MAX_PART_UNITS).take(MAX_PARTS + 1).collect();
    let is_whole = parts.len() <= MAX_PARTS;
    parts.truncate(MAX_PARTS);

    let mut last_part = parts.pop().unwrap_or_default();
    if mask.secrets() > 0 {
        last_part.push_line(&Text::italic(&words.say("chat.masked")));
    }
    if !is_whole {
        last_part.push_line(&Text::italic(&words.say("chat.cut")));
    }
    if !subject.is_answerable() {
        last_part.push_line(&Text::italic(&words.say("chat.observed")));
    }
    last_part.push_line(signature);
    Content { leading_parts: parts, last_part, is_whole }
}

struct CardWriter<'a> {
    subject: &'a Subject,
    card: &'a Card,
    mask: &'a Mask,
    words: &'a Words,
}

impl CardWriter<'_> {
    fn text(&self, form: &Form) -> Text {
        match &self.card.body {
            CardBody::Question { questions, .. } => match form.question(self.card) {
                Some(current) => self.question(current),
                // Questions that cannot be answered here are all shown at once.
                None => self.all_questions(questions),
            },
            CardBody::Plan(plan) => {
                let title = plan.title.as_ref().unwrap_or(&self.card.row.title);
                messages::plan(&self.mask.text(title), &self.mask.text(&plan.summary))
            }
            CardBody::Command { command, description, .. } => {
                self.permission(Code::unlabelled(command), &[], description.as_deref())
            }
            CardBody::Script { code, .. } => self.permission(Code::unlabelled(code), &[], None),
            CardBody::Cell(cell) => self.permission(Code::unlabelled(&cell.code), &[], None),
            CardBody::Diff(files) => {
                self.permission(Code { language: "diff", text: &diff_text(files) }, files, None)
            }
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
        let mut asked = self.mask.text(&question.text);
        if let Some(position) = &question.position {
            asked += &format!(" ({position})");
        }
        let mut options = Vec::new();
        for choice in &question.choices {
            options.push(QuestionOption {
                label: self.mask.text(&choice.label),
                description: choice.description.as_deref().map(|text| self.mask.text(text)),
            });
        }
        let takes_text = question.free_text && self.subject.is_answerable();
        messages::question(&asked, &options, takes_text, self.words)
    }

    fn permission(&self, code: Code<'_>, files: &[FileDiff], description: Option<&str>) -> Text {
        let masked_code = self.mask.text(code.text);
        let code = Code { language: code.language, text: &masked_code };
        let paths: Vec<String> = files.iter().map(|file| self.mask.text(&file.path)).collect();

        let mut notes = Vec::new();
        if let Some(footer) = &self.card.footer {
            notes.extend(footer.details.iter().map(|detail| self.mask.text(detail)));
        }
        if let Some(description) = description {
            notes.push(self.mask.text(description));
        }
        if let Some(controls) = self.card.controls() {
            // The user must see all that an option allows, so one that its button cuts is written out.
            for option in &controls.options {
                if one_line(option, MAX_LABEL_CHARS) != *option {
                    notes.push(self.mask.text(option));
                }
            }
        }
        messages::permission(&self.subject.name, code, &paths, &notes, self.words)
    }
}

fn diff_text(files: &[FileDiff]) -> String {
    let mut lines = Vec::new();
    for file in files {
        if files.len() > 1 {
            lines.push(format!("=== {}", file.path));
        }
        for (index, hunk) in file.hunks.iter().enumerate() {
            if index > 0 {
                lines.push("@@".to_owned());
            }
            for line in hunk {
                let sign = match line.sign {
                    Sign::Added => '+',
                    Sign::Removed => '-',
                    Sign::Same => ' ',
                };
                lines.push(format!("{sign}{}", line.text));
            }
        }
    }
    lines.join("\n")
}
