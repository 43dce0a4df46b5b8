//! The card of a call that asks the user some questions.

use super::source::CardSource;
use super::{Card, CardBody, Choice, FormField, Head, Question};
use crate::ask::{self, Answer, AskContent, QuestionOption};
use crate::json::{Document, Json};
use crate::state::CallState;
use crate::words::Words;
use crate::{form, text};

const MAX_SUBTITLE_CHARS: usize = 50;

/// The text of the reply to each question. A question that has no reply has `None`.
type Replies = Vec<Option<String>>;

pub fn card(source: &CardSource<'_>) -> Card {
    let words = source.words;
    let title = words.say("question-card.title");
    let asked = match source.ask_content() {
        // A form that has no fields is approved like a call. Its message is in the card's footer.
        Some(AskContent::Questions(questions)) if questions.is_empty() => {
            let body = CardBody::Generic { output: String::new(), is_telling: false };
            return source.card(Head::new(title, None), body);
        }
        Some(AskContent::Questions(questions)) => questions.clone(),
        _ => ask::questions_in(source.input),
    };
    let replies_on_their_way = replies_on_their_way(source, &asked);
    let is_answered =
        (source.succeeded() && !is_only_acknowledged(source)) || replies_on_their_way.is_some();
    let mut replies = replies_on_their_way.unwrap_or_else(|| recorded_replies(source, asked.len()));

    let mut questions = Vec::new();
    for (index, (question, reply)) in asked.iter().zip(&mut replies).enumerate() {
        let mut options = question.options.clone();
        let is_field = question.rules.is_some() || source.call.is_implied;
        if is_field && form::is_yes_or_no(question) {
            let labels = options.iter_mut().map(|option| &mut option.label);
            for label in labels.chain(reply.as_mut()) {
                *label = form::yes_or_no_label(label, words);
            }
        }
        let position = [("x", (index + 1).into()), ("y", asked.len().into())];
        questions.push(Question {
            position: (asked.len() > 1).then(|| words.with("question-card.position", &position)),
            text: question.text.clone(),
            choices: choices(&options, reply.as_deref().unwrap_or_default()),
            min: question.min_choices,
            max: question.max_choices,
            free_text: question.allows_text,
            field: if source.view.state == CallState::Waiting {
                field(question, words)
            } else {
                None
            },
        });
    }
    let answers = match source.detail.get(form::WHOLE_FORM_KEY) {
        is_approved if is_approved.is_true() => Some(words.say("form.approved")),
        is_approved if is_approved.is_false() => Some(words.say("form.rejected")),
        _ => is_answered.then(|| replies_line(replies, words)),
    };
    let first_question = asked.first().map(|first| text::cut_to(&first.text, MAX_SUBTITLE_CHARS));
    let row = Head::new(title.clone(), first_question);
    Card { row, ..source.card(Head::new(title, None), CardBody::Question { questions, answers }) }
}

fn field(question: &ask::Question, words: &Words) -> Option<FormField> {
    let rules = question.rules.as_ref()?;
    Some(FormField {
        required: rules.is_required,
        default: rules.default.clone(),
        hint: form::hint(question, words),
        reject: words.say("approval.reject"),
        asked: question.clone(),
    })
}

/// An agent may go on while its question is open. The result then only says that it was asked.
fn is_only_acknowledged(source: &CardSource<'_>) -> bool {
    Document::parse(source.result()).root().get("accepted").is_true()
        && !source.detail.get("answers").exists()
}

/// The replies that were given in tooltrail, until the transcript has the call's result.
fn replies_on_their_way(source: &CardSource<'_>, asked: &[ask::Question]) -> Option<Replies> {
    let Answer::Replies { replies } = source.answer()? else { return None };
    if !source.view.state.is_open() || replies.len() != asked.len() {
        return None;
    }
    Some(asked.iter().zip(replies).map(|(question, reply)| question.reply_text(reply)).collect())
}

/// The replies to `count` questions, as the transcript has them.
fn recorded_replies(source: &CardSource<'_>, count: usize) -> Replies {
    let output = Document::parse(source.result());
    let answers = source
        .detail
        .get("answers")
        .or(output.root().get("answers"))
        .or(source.input.get("answers"));
    // A tool that takes one question has the reply for its whole result.
    if source.input.get("question").is_string() && !answers.exists() {
        let reply = source.result().trim();
        return vec![(!reply.is_empty()).then(|| reply.to_owned())];
    }
    let questions = ask::given_questions(source.input).take(count);
    let mut replies: Replies =
        questions.map(|question| recorded_reply(source, question, answers)).collect();
    replies.resize(count, None);
    replies
}

fn recorded_reply(
    source: &CardSource<'_>,
    question: Json<'_>,
    answers: Json<'_>,
) -> Option<String> {
    let reply = value_for(question, answers)
        .and_then(reply_text)
        .or_else(|| reply_in_prose(source.result(), &ask::question_text(question)))?;
    let annotation = value_for(question, source.detail.get("annotations"));
    match annotation.and_then(|annotation| annotation.get("notes").non_blank()) {
        Some(note) => Some(format!("{reply} ({note})")),
        None => Some(reply),
    }
}

/// Claude Code keys such a map by the question's text, and Codex by its id.
fn value_for<'a>(question: Json<'_>, map: Json<'a>) -> Option<Json<'a>> {
    let id = question.get("id").str();
    let text = ask::question_text(question);
    let (_key, value) = map.entries().find(|(key, _)| key.text() == text || key.str() == id)?;
    Some(value)
}

/// A reply is a string, or an object with a list of the chosen labels.
fn reply_text(reply: Json<'_>) -> Option<String> {
    if let Some(text) = reply.non_blank() {
        return Some(text);
    }
    let labels: Vec<_> = reply.get("answers").items().map(|label| label.text()).collect();
    (!labels.is_empty()).then(|| labels.join(", "))
}

/// Finds `"question"="reply"` in a result that has no structured form.
fn reply_in_prose(result: &str, question: &str) -> Option<String> {
    let (_, after_question) = result.split_once(&format!("\"{question}\"=\""))?;
    after_question.split('"').next().map(str::to_owned)
}

/// `1: Red • 2: Skipped`, or for a single question just `Red`.
fn replies_line(replies: Replies, words: &Words) -> String {
    let is_numbered = replies.len() > 1;
    let mut parts = Vec::new();
    for (number, reply) in (1..).zip(replies) {
        let reply = reply.unwrap_or_else(|| words.say("question-card.skipped"));
        parts.push(if is_numbered { format!("{number}: {reply}") } else { reply });
    }
    parts.join(" • ")
}

fn choices(options: &[QuestionOption], reply: &str) -> Vec<Choice> {
    let mut choices = Vec::new();
    for (option, letter) in options.iter().zip(('A'..='Z').cycle()) {
        choices.push(Choice {
            letter,
            label: option.label.clone(),
            description: option.description.clone(),
            chosen: has_label(reply, &option.label),
        });
    }
    choices
}

/// True if a reply such as `Red, Blue (a note)` has the whole label as one of its items.
fn has_label(reply: &str, label: &str) -> bool {
    let list = format!(", {reply},");
    !reply.is_empty()
        && (list.contains(&format!(", {label},")) || list.contains(&format!(", {label} (")))
}
