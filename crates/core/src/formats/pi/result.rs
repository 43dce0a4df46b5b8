//! Reads a pi `toolResult` message.

use super::changes::changes;
use super::images::images;
use crate::event::{Amendment, CallStart, CommandState, Emit, Event, Outcome};
use crate::json::Json;
use crate::state::Ending;
use crate::{ask, body};

/// An error that ends in one of these means that the call was stopped.
const CANCELLED_ENDS: &[&str] =
    &["Command aborted", "Operation aborted", "Skipped due to queued user message."];
/// The error of a call that an extension refused without giving a reason.
const BLOCKED: &str = "Tool execution was blocked";

pub fn read(message: Json<'_>, emit: &mut Emit<'_>) {
    let id = message.get("toolCallId").text();
    let content = message.get("content");
    let details = message.get("details");
    for call in message.get("nestedCalls").get("calls").items() {
        read_nested_call(call, &id, emit);
    }
    emit(Event::CallAmended(&id, Amendment::Changes(changes(details))));
    let is_error = message.get("isError").is_true();
    // Only an error has an exit code or a reason in its text, so no other output is decoded.
    let error = if is_error { body::content(content) } else { String::new() };
    let (error_output, exit) = split_exit_code(&error);
    let is_rejected = error.ends_with(BLOCKED) || error.starts_with(ask::REJECTED);
    if is_rejected {
        emit(Event::CallAmended(&id, Amendment::Rejected));
    }
    let is_cancelled = details.get("status").raw_str() == "aborted"
        || CANCELLED_ENDS.iter().any(|end| error.ends_with(end))
        || is_rejected;
    let ending = if is_cancelled {
        Ending::Cancelled
    } else if is_error {
        Ending::Error
    } else {
        Ending::Success
    };
    let outcome = Outcome {
        ending,
        exit,
        command: command_state(ending),
        output: content.body(output_text),
        silent: error_output.is_empty(),
        detail: details.body(body::plain),
        images: images(content),
        duration: message.get("durationMs").or(details.get("durationMs")).number(),
        ..Outcome::default()
    };
    emit(Event::CallEnded(&id, outcome));
}

/// Reads a call that a script made. Its output is not saved.
fn read_nested_call(call: Json<'_>, script: &str, emit: &mut Emit<'_>) {
    let id = call.get("id").text();
    let name = call.get("name").text();
    let start = CallStart::new(&id, &name, call.get("arguments"));
    emit(Event::CallStarted(CallStart { parent: Some(script), ..start }));
    let ending = match call.get("status").raw_str() {
        "ok" => Ending::Success,
        "error" => Ending::Error,
        _ => Ending::Interrupted,
    };
    let error = call.get("error");
    let (_, exit) = split_exit_code(&error.text());
    let outcome = Outcome {
        ending,
        exit,
        command: command_state(ending),
        output: error.body(body::plain),
        duration: call.get("durationMs").number(),
        ..Outcome::default()
    };
    emit(Event::CallEnded(&id, outcome));
}

/// A command that exits with any code but 0 gives an error that names the code. Any other error is a
/// timeout, or one of the tool itself.
fn command_state(ending: Ending) -> CommandState {
    if ending == Ending::Success { CommandState::Exited } else { CommandState::Stopped }
}

fn output_text(content: Json<'_>) -> String {
    let text = body::content(content);
    let (output, _) = split_exit_code(&text);
    output.to_owned()
}

/// A command's output without the words that pi adds to it, and the exit code in those.
fn split_exit_code(text: &str) -> (&str, Option<i32>) {
    let mut output = text;
    let mut exit = None;
    if let Some((before, code)) = text.rsplit_once("Command exited with code ")
        && let Ok(code) = code.parse()
    {
        output = before;
        exit = Some(code);
    }
    match output.trim_end() {
        "(no output)" => ("", exit),
        output => (output, exit),
    }
}
