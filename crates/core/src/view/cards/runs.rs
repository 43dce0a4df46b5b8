//! Cards for code that ran: commands, notebook cells and scripts.

use super::{Card, CardBody, CardSource, FileDiff, Head, edits};
use crate::body::{self, Stale};
use crate::classify::shell;
use crate::classify::tools::Tool;
use crate::state::CallState;
use crate::text;

#[derive(Clone, Debug)]
pub struct Cell {
    /// It counts the session's cells from 1.
    pub number: usize,
    /// `python` or `shell`.
    pub language: &'static str,
    pub code: String,
    pub output: String,
    /// The traceback, or the error's name and value.
    pub error: Option<String>,
    pub error_name: Option<String>,
    /// `↑ 3 ↓ 12 lines`.
    pub size: String,
    /// What to say in place of output that is not there.
    pub placeholder: Option<String>,
    pub diffs: Vec<FileDiff>,
}

impl Cell {
    /// The name that a highlighter knows its language by.
    pub fn grammar(&self) -> &'static str {
        if self.language == "shell" { "sh" } else { self.language }
    }
}

/// A command that failed still ran.
fn tense(source: &CardSource<'_>) -> &'static str {
    if matches!(source.view.state, CallState::Success | CallState::Error) { "done" } else { "now" }
}

fn preview(code: &str) -> Option<String> {
    Some(text::cut_to(text::first_line(code), 50))
}

pub fn command(source: &CardSource<'_>) -> Card {
    let (words, tense) = (source.words, tense(source));
    let command = shell::command_text(source.input);
    let plain = words.say(&format!("command-card.{tense}-any"));
    let title =
        source.input.get("description").filled().unwrap_or_else(|| {
            match shell::stage_names(&command) {
                names if names.is_empty() => plain.clone(),
                names => words
                    .named(&format!("command-card.{tense}"), &text::cut_to(&names.join(", "), 80)),
            }
        });
    let row = Head::new(plain, preview(&command));
    let head = Head::new(title, Some(text::first_line(&command).to_owned()));
    let status = source.call.in_background().then(|| words.say("command-card.background"));
    Card { row, status, ..Card::new(source.view.state, head, command_body(source, command)) }
}

fn command_body(source: &CardSource<'_>, command: String) -> CardBody {
    let description = source.input.get("description").filled();
    CardBody::Command { command, description, output: source.output.clone() }
}

/// A call to a command that is already running.
pub fn shell_control(source: &CardSource<'_>) -> Card {
    let typed = source.input.get("chars").str().filter(|chars| !chars.is_empty());
    let message = match source.call.tool {
        Tool::ShellKill => "kill-card",
        _ if typed.is_some() => "input-card",
        _ => "output-card",
    };
    let title = source.words.say(&format!("{message}.{}", tense(source)));
    let body = command_body(source, String::new());
    Card::new(source.view.state, Head::new(title, typed.and_then(|chars| preview(&chars))), body)
}

fn title(source: &CardSource<'_>, message: &str) -> String {
    if source.view.state == CallState::Error {
        source.words.say(&format!("{message}.failed"))
    } else {
        source.tense(message)
    }
}

pub fn cell(source: &CardSource<'_>) -> Result<Card, Stale> {
    let (words, detail, state) = (source.words, source.detail, source.view.state);
    let code = source.input.get("code").text().into_owned();
    let (failure, failed) = (detail.get("error"), state == CallState::Error);
    let error_name = failure.get("ename").filled();
    let described =
        error_name.as_ref().map(|name| format!("{name}: {}", failure.get("evalue").text()));
    let traceback = Some(body::content(failure.get("traceback"))).filter(|text| !text.is_empty());
    let output = detail
        .first_filled(&["result", "stdout", "stderr"])
        .unwrap_or_else(|| source.result().to_owned());
    let error = traceback
        .or(described)
        .or_else(|| failed.then(|| source.output.clone()).filter(|text| *text != output));
    let placeholder = if state.is_open() { "card.awaiting-output" } else { "card.no-output" };
    let mut title = title(source, "cell-card");
    if detail.get("kernelRestarted").is_true() {
        title = format!("{title} · {}", words.say("cell-card.restarted"));
    }
    let cell = Cell {
        number: source.viewer.cell_number(source.view.id),
        language: if code.trim_start().starts_with("%%bash") { "shell" } else { "python" },
        size: words.with(
            "cell-card.lines",
            &[("x", code.lines().count().into()), ("y", output.lines().count().into())],
        ),
        placeholder: (output.trim().is_empty() && error.is_none()).then(|| words.say(placeholder)),
        diffs: edits::diffs(source)?,
        code,
        output,
        error,
        error_name,
    };
    Ok(Card::new(state, Head::new(title, preview(&cell.code)), CardBody::Cell(cell)))
}

pub fn script(source: &CardSource<'_>) -> Card {
    let code = source.input.get("code").filled().unwrap_or_else(|| source.input_text.to_owned());
    let head = Head::new(title(source, "script-card"), preview(&code));
    source.card(head, CardBody::Script { code, output: source.result().to_owned() })
}
