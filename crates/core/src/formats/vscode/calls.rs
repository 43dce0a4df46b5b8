//! The calls of one request.
//!
//! Each is recorded twice. A part of the response has its place and its state. Once the request has ended,
//! its result has the model's own call, often under another id and name, with the arguments and the output.

use serde_json::json;

use super::tools::{self, TOOLBOX};
use crate::body::Body;
use crate::event::{Amendment, CommandState, Emit, Event, Outcome};
use crate::json::{Document, Json};
use crate::state::Ending;

/// How the output starts if one of the editor's own tools has failed. No field says so.
const FAILURE_STARTS: &[&str] =
    &["ERROR while calling tool", "ERROR: ", "String replacement failed", "Applying patch failed"];
/// The values of `isConfirmed.type` for a call that was denied or skipped.
const REFUSALS: &[&str] = &["0", "5"];

pub struct Calls<'a> {
    /// The model's calls that no part has claimed yet.
    unclaimed: Vec<Json<'a>>,
    results: Json<'a>,
    /// True if there are as many of them as of the parts, so that they pair in order.
    pair_in_order: bool,
    waits_for_user: bool,
}

impl<'a> Calls<'a> {
    pub fn of(request: Json<'a>, waits_for_user: bool) -> Self {
        let metadata = request.get("result").get("metadata");
        let unclaimed: Vec<_> = metadata
            .get("toolCallRounds")
            .items()
            .flat_map(|it| it.get("toolCalls").items())
            .collect();
        let part_count = request.get("response").items().filter(|&part| is_call(part)).count();
        Self {
            pair_in_order: part_count == unclaimed.len(),
            unclaimed,
            results: metadata.get("toolCallResults"),
            waits_for_user,
        }
    }

    pub fn read(&mut self, part: Json<'_>, emit: &mut Emit<'_>) {
        if !is_call(part) {
            return;
        }
        let id = part.get("toolCallId").text();
        let name = tools::name_of(part);
        let own = self.claim(&id, tools::models_name(part.get("toolId").raw_str()));
        if own.exists() {
            TOOLBOX.start(&id, &name, own.get("arguments"), emit);
        } else {
            TOOLBOX.start(&id, &name, Document::parse(&input_shown_by(part)).root(), emit);
        }

        let confirmation = part.get("isConfirmed");
        if confirmation.is_false() || REFUSALS.contains(&confirmation.get("type").raw()) {
            emit(Event::CallAmended(&id, Amendment::Rejected));
            emit(Event::CallEnded(
                &id,
                Outcome { ending: Ending::Cancelled, ..Outcome::default() },
            ));
        } else if self.waits_for_user && !confirmation.exists() {
            emit(Event::CallAmended(&id, Amendment::Asking(true)));
        } else if part.get("isComplete").is_true() {
            emit(Event::CallEnded(&id, outcome(part, self.results.get(own.get("id").raw_str()))));
        }
    }

    fn claim(&mut self, id: &str, name: &str) -> Json<'a> {
        let position = |test: &dyn Fn(&Json<'_>) -> bool| self.unclaimed.iter().position(test);
        let found = position(&|call| {
            !id.is_empty() && call.get("id").raw_str().split("__vscode").next() == Some(id)
        })
        .or_else(|| position(&|call| call.get("name").raw_str() == name))
        .or_else(|| position(&|_| self.pair_in_order));
        found.map_or(Json::missing(), |index| self.unclaimed.remove(index))
    }
}

/// The editor makes internal calls of its own to carry out the model's.
fn is_call(part: Json<'_>) -> bool {
    part.get("kind").raw_str() == "toolInvocationSerialized"
        && !part.get("toolId").raw_str().ends_with("_internal")
}

/// What can be told of a call's input from its part alone.
fn input_shown_by(part: Json<'_>) -> String {
    if let Some(input) = part.get("resultDetails").get("input").non_blank() {
        return input;
    }
    let terminal = part.get("toolSpecificData");
    let line = terminal
        .get("commandLine")
        .first_of(&["userEdited", "original"])
        .or(terminal.get("command"));
    if line.is_string() {
        return json!({"command": line.text()}).to_string();
    }
    match part.get("invocationMessage").get("uris").entries().next() {
        Some((_, file)) => json!({"path": file.first_of(&["fsPath", "path"]).text()}).to_string(),
        None => "{}".to_owned(),
    }
}

fn outcome(part: Json<'_>, result: Json<'_>) -> Outcome {
    let (details, terminal) = (part.get("resultDetails"), part.get("toolSpecificData"));
    let exit = terminal.get("terminalCommandState").get("exitCode").number();
    let mut text = terminal.get("terminalCommandOutput").get("text").text().into_owned();
    if text.is_empty() {
        for piece in result.get("content").or(details.get("output")).items() {
            add_text(piece.get("value"), &mut text);
        }
    }
    if !result.exists()
        && !details.exists()
        && exit.is_none()
        && !part.get("pastTenseMessage").exists()
    {
        return Outcome { output: Body::from(text), ..Outcome::unrecorded() };
    }
    let is_own_failure =
        !terminal.exists() && FAILURE_STARTS.iter().any(|start| text.starts_with(start));
    let ending = if details.get("isError").is_true() || is_own_failure {
        Ending::Error
    } else {
        Ending::Success
    };
    let command = if terminal.get("isBackground").is_true() {
        CommandState::Running
    } else {
        CommandState::Unstated
    };
    Outcome {
        ending,
        exit,
        command,
        silent: text.is_empty(),
        output: Body::from(text),
        ..Outcome::default()
    }
}

/// A value is a string, or a tree whose leaves have the text.
fn add_text(value: Json<'_>, text: &mut String) {
    let node = value.get("node").or(value);
    if node.get("lineBreakBefore").is_true() && !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text.push_str(&node.get("text").or(node).text());
    for child in node.get("children").items() {
        add_text(child, text);
    }
}
