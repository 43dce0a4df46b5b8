//! The result of a call, from the record `tool.execution_complete`.

use super::images::Assets;
use crate::event::{CommandState, Outcome};
use crate::json::Json;
use crate::state::Ending;

/// The codes of the errors of calls that the user or a rule refused.
const REFUSAL_CODES: &[&str] = &["denied", "rejected"];
/// How those errors start in the versions that give no code.
const REFUSALS: &[&str] =
    &["The user rejected this tool call", "Permission denied and could not request permission"];

/// The text that the model was given.
pub fn content(data: Json<'_>) -> Json<'_> {
    data.get("result").get("content").or(data.get("error").get("message"))
}

pub fn outcome(data: Json<'_>, assets: &Assets) -> Outcome {
    let content = content(data);
    let text = content.text();
    let (output, exit) = split_exit_code(&text);
    Outcome {
        ending: if data.get("success").is_true() { Ending::Success } else { Ending::Error },
        exit: data.get("shellExecution").get("exitCode").number().or(exit),
        // The result of a command that has exited always has its code.
        command: CommandState::Stopped,
        output: content.body(output_text),
        silent: output.is_empty(),
        images: assets.images_in_result(data.get("result")),
        ..Outcome::default()
    }
}

pub fn is_refusal(data: Json<'_>) -> bool {
    let error = data.get("error");
    REFUSAL_CODES.contains(&error.get("code").raw_str())
        || REFUSALS.iter().any(|start| error.get("message").raw_str().starts_with(start))
}

fn output_text(content: Json<'_>) -> String {
    let text = content.text();
    let (output, _) = split_exit_code(&text);
    output.to_owned()
}

/// A command's output without the `<exited with exit code 2>` that is added to it, and that code.
fn split_exit_code(text: &str) -> (&str, Option<i32>) {
    if let Some(rest) = text.trim_end().strip_suffix('>')
        && let Some((output, note)) = rest.rsplit_once('<')
        && let Some((_, code)) = note.rsplit_once("exit code ")
        && let Ok(code) = code.parse()
    {
        return (output.trim_end(), Some(code));
    }
    (text, None)
}
