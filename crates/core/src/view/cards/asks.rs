//! Cards for calls that ask the user something: plans and questions.

use serde::Serialize;

use super::todo::{self, TodoState};
use super::{Card, CardBody, CardSource, Head};
use crate::ask::{self, Answer, AskContent, QuestionOption};
use crate::json::{Document, Json};
use crate::state::CallState;
use crate::{paths, text};

#[derive(Clone, Debug)]
pub struct Plan {
    pub title: Option<String>,
    /// `2/3 complete`, `Awaiting review` or `Approved`.
    pub progress: Option<String>,
    /// Markdown.
    pub summary: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Question {
    /// `1 of 2`, if there are several.
    pub position: Option<String>,
    pub text: String,
    pub choices: Vec<Choice>,
    /// How many choices an answer needs, and may have.
    pub min: usize,
    pub max: usize,
    /// The user may type an answer.
    pub free_text: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Choice {
    pub letter: char,
    pub label: String,
    pub description: Option<String>,
    pub chosen: bool,
}

impl Question {
    pub fn is_single_choice(&self) -> bool {
        self.max == 1
    }
}

pub fn plan(source: &CardSource<'_>) -> Card {
    let (words, input) = (source.words, source.input);
    let given = input.get("plan");
    let (markdown, file) = match source.ask_content() {
        Some(AskContent::Plan { text, file }) => (text.clone(), file.clone()),
        _ => (
            source.detail.get("plan").filled().or_else(|| ask::plan_in(input)).unwrap_or_default(),
            input.get("planFilePath").or(source.detail.get("filePath")).filled(),
        ),
    };
    let heading = markdown
        .trim_start()
        .strip_prefix("# ")
        .map(|rest| rest.split_once('\n').unwrap_or((rest, "")));
    let summary = heading.map_or(&*markdown, |(_, rest)| rest).trim();
    let name = match file.map(|path| paths::name(&path).to_owned()).or(given.get("id").filled()) {
        Some(id) if id.ends_with(".md") => id,
        id => format!("plan-{}.md", id.as_deref().unwrap_or("working")),
    };
    let steps = todo::listed(given.get("steps"));
    let progress = if !steps.is_empty() {
        let done = steps.iter().filter(|step| step.state == TodoState::Completed).count();
        Some(words.with("plan-card.progress", &[("x", done.into()), ("y", steps.len().into())]))
    } else if source.succeeded()
        || matches!(
            (source.answer(), source.view.state),
            (Some(Answer::Approve { .. }), CallState::Running)
        )
    {
        Some(words.say("plan-card.approved"))
    } else {
        (source.view.state == CallState::Waiting).then(|| words.say("plan-card.awaiting"))
    };
    let plan = Plan {
        title: heading.map(|(title, _)| title.trim().to_owned()).or(given.get("title").filled()),
        progress,
        summary: if summary.is_empty() { words.say("plan-card.empty") } else { summary.to_owned() },
    };
    let row = if source.succeeded() || source.call.streaming {
        source.tense("plan-card")
    } else {
        words.say("plan-card.ready")
    };
    Card {
        row: Head::new(row, plan.title.clone()),
        ..source.card(Head::new(name, None), CardBody::Plan(plan))
    }
}

pub fn question(source: &CardSource<'_>) -> Card {
    let words = source.words;
    let output = Document::parse(source.result());
    let given = source
        .detail
        .get("answers")
        .or(output.root().get("answers"))
        .or(source.input.get("answers"));
    let asked = match source.ask_content() {
        Some(AskContent::Questions(questions)) => questions.clone(),
        _ => ask::questions_in(source.input),
    };
    let sent = match source.answer().filter(|_| source.view.state.is_open()) {
        Some(Answer::Replies { replies }) if replies.len() == asked.len() => Some(replies),
        _ => None,
    };
    let replies: Vec<Option<String>> = match sent {
        Some(sent) => {
            asked.iter().zip(sent).map(|(question, reply)| question.reply_text(reply)).collect()
        }
        None => {
            let mut recorded = source.input.get("questions").items();
            asked.iter().map(|_| answer(recorded.next()?, given, source)).collect()
        }
    };
    let view = |(index, (question, reply)): (usize, (&ask::Question, &Option<String>))| {
        let position = [("x", (index + 1).into()), ("y", asked.len().into())];
        Question {
            position: (asked.len() > 1).then(|| words.with("question-card.position", &position)),
            text: question.text.clone(),
            choices: choices(&question.options, reply.as_deref().unwrap_or_default()),
            min: question.min_choices,
            max: question.max_choices,
            free_text: question.allows_text,
        }
    };
    let questions: Vec<Question> = asked.iter().zip(&replies).enumerate().map(view).collect();
    let said = replies.iter().enumerate().map(|(index, reply)| {
        let reply = reply.clone().unwrap_or_else(|| words.say("question-card.skipped"));
        if asked.len() > 1 { format!("{}: {reply}", index + 1) } else { reply }
    });
    let answers =
        (source.succeeded() || sent.is_some()).then(|| said.collect::<Vec<_>>().join(" • "));
    let head = Head::new(words.say("question-card.title"), None);
    let row =
        Head::new(head.title.clone(), questions.first().map(|first| text::cut_to(&first.text, 50)));
    Card { row, ..source.card(head, CardBody::Question { questions, answers }) }
}

/// Claude Code keys answers by the question's text, and Codex by its id.
fn answer(question: Json<'_>, answers: Json<'_>, source: &CardSource<'_>) -> Option<String> {
    let (id, asked) = (question.get("id").str(), question.get("question").text());
    let find = |all: Json<'_>, read: fn(Json<'_>) -> Option<String>| {
        read(all.entries().find(|(key, _)| key.text() == asked || key.str() == id)?.1)
    };
    let listed = find(answers, |given| {
        let chosen = given.get("answers").items().map(|answer| answer.text().into_owned());
        given.filled().or(chosen.reduce(|list, next| format!("{list}, {next}")))
    });
    let quoted = || {
        Some(
            source.result().split_once(&format!("\"{asked}\"=\""))?.1.split('"').next()?.to_owned(),
        )
    };
    let reply = listed.or_else(quoted)?;
    Some(match find(source.detail.get("annotations"), |note| note.get("notes").filled()) {
        Some(note) => format!("{reply} ({note})"),
        None => reply,
    })
}

fn choices(options: &[QuestionOption], reply: &str) -> Vec<Choice> {
    let choice = |(option, letter): (&QuestionOption, char)| {
        let label = option.label.clone();
        let padded = format!(", {reply},");
        let chosen = !reply.is_empty()
            && [",", " ("].iter().any(|end| padded.contains(&format!(", {label}{end}")));
        Choice { letter, label, description: option.description.clone(), chosen }
    };
    options.iter().zip(('A'..='Z').cycle()).map(choice).collect()
}
