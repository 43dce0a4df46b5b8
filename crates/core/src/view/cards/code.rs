//! The cards of notebook cells and of scripts.

use super::commands::preview;
use super::source::CardSource;
use super::{Card, CardBody, Cell, Head, edits};
use crate::body::{self, Stale};
use crate::state::CallState;

pub fn cell_card(source: &CardSource<'_>) -> Result<Card, Stale> {
    let words = source.words;
    let state = source.view.state;
    let code = source.input.get("code").text().into_owned();
    let output = source
        .detail
        .first_non_blank(&["result", "stdout", "stderr"])
        .unwrap_or_else(|| source.result().to_owned());
    let error = cell_error(source, &output);
    let has_nothing_to_show = output.trim().is_empty() && error.is_none();
    let placeholder_key = if state.is_open() { "card.awaiting-output" } else { "card.no-output" };
    let line_counts = [("x", code.lines().count().into()), ("y", output.lines().count().into())];

    let mut title = title(source, "cell-card");
    if source.detail.get("kernelRestarted").is_true() {
        title = format!("{title} · {}", words.say("cell-card.restarted"));
    }
    let head = Head::new(title, Some(preview(&code)));
    let cell = Cell {
        number: source.viewer.cell_number(source.view.id),
        language: if code.trim_start().starts_with("%%bash") { "shell" } else { "python" },
        size: words.with("cell-card.lines", &line_counts),
        placeholder: has_nothing_to_show.then(|| words.say(placeholder_key)),
        diffs: edits::diffs(source)?,
        code,
        output,
        error,
        error_name: source.detail.get("error").get("ename").non_blank(),
    };
    Ok(Card::new(state, head, CardBody::Cell(cell)))
}

/// The traceback, or the error's name and value, or else any output of a failure that is not shown yet.
fn cell_error(source: &CardSource<'_>, shown_output: &str) -> Option<String> {
    let error = source.detail.get("error");
    let traceback = body::content(error.get("traceback"));
    if !traceback.is_empty() {
        return Some(traceback);
    }
    if let Some(name) = error.get("ename").non_blank() {
        return Some(format!("{name}: {}", error.get("evalue").text()));
    }
    if source.view.state == CallState::Error && source.output != shown_output {
        return Some(source.output.clone());
    }
    None
}

pub fn script_card(source: &CardSource<'_>) -> Card {
    let code = source.input.get("code").non_blank().unwrap_or_else(|| source.input_text.to_owned());
    let head = Head::new(title(source, "script-card"), Some(preview(&code)));
    source.card(head, CardBody::Script { code, output: source.result().to_owned() })
}

fn title(source: &CardSource<'_>, message: &str) -> String {
    if source.view.state == CallState::Error {
        source.words.say(&format!("{message}.failed"))
    } else {
        source.in_tense(message)
    }
}
