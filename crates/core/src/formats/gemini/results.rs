//! The result of a call, which is a list of parts.

use super::parts;
use crate::body::Body;
use crate::event::{CommandState, Outcome};
use crate::formats::common::markup;
use crate::json::{Document, Json};
use crate::state::Ending;

/// The labels of the lines that are added after a command's output.
const SHELL_FOOTER_LABELS: &[&str] =
    &["Exit Code", "Signal", "Background PIDs", "Process Group PGID"];
/// How the result starts if a command was stopped, or was left running.
const UNFINISHED_STARTS: &[&str] = &[
    "Command was automatically cancelled",
    "Command was cancelled",
    "Command moved to background",
    "Command is running in background",
];
/// How the error starts when the user, a policy or a hook refused a call.
const REFUSALS: &[&str] = &[
    "[Operation Cancelled] Reason: User denied",
    "[Operation Cancelled] Reason: User did not allow",
    "Tool execution denied by policy",
    "Tool execution blocked",
];

/// The outcome of a call to the tool `name`. `result` is a list of parts, or one part.
pub fn outcome(name: &str, ending: Ending, result: Json<'_>) -> Outcome {
    let mut outcome = Outcome { ending, images: parts::images(result), ..Outcome::default() };
    if name == "run_shell_command" {
        let shell = ShellResult::of(result);
        outcome.output = result.body(|result| ShellResult::of(result).output);
        outcome.silent = shell.output.is_empty();
        outcome.exit = shell.exit;
        outcome.command = shell.state;
    } else {
        outcome.output = result.body(text);
    }
    outcome
}

pub fn is_refusal(name: &str, ending: Ending, result: Json<'_>) -> bool {
    if ending == Ending::Success {
        return name == "exit_plan_mode" && text(result).starts_with("Plan rejected");
    }
    let text = text(result);
    REFUSALS.iter().any(|start| text.starts_with(start))
        || (text.starts_with("Tool execution for ") && text.contains("denied by policy"))
        // An editor that hosts the agent has asked the user, who said no.
        || text == format!("Tool \"{name}\" was canceled by the user.")
}

/// The answers to `ask_user`, keyed by each question's text. The result keys them by its number.
pub fn answers(input: Json<'_>, result: Json<'_>) -> Body {
    let text = text(result);
    let document = Document::parse(&text);
    let mut answers = serde_json::Map::new();
    for (index, question) in input.get("questions").items().enumerate() {
        if let Some(answer) = document.root().get("answers").get(&index.to_string()).non_blank() {
            answers.insert(question.get("question").text().into_owned(), answer.into());
        }
    }
    serde_json::json!({ "answers": answers }).to_string().into()
}

fn text(result: Json<'_>) -> String {
    let single_part = result.is_object().then_some(result);
    let mut texts = Vec::new();
    for part in result.items().chain(single_part) {
        let response = part.get("functionResponse").get("response");
        texts.extend(response.first_of(&["output", "error"]).or(part.get("text")).str());
    }
    texts.join("\n")
}

struct ShellResult {
    output: String,
    exit: Option<i32>,
    state: CommandState,
}

impl ShellResult {
    fn of(result: Json<'_>) -> Self {
        let text = text(result);
        let mut rest = markup::inside(&text, "untrusted_context").unwrap_or(&text).trim();
        let mut exit = None;
        // The call succeeds whatever the command does. A footer shows that the command ran to its end,
        // and it has an exit code unless that is 0.
        let mut has_footer = false;
        let mut has_signal = false;
        while let Some((before, last_line)) = rest.rsplit_once('\n')
            && let Some((label, value)) = last_line.split_once(": ")
            && SHELL_FOOTER_LABELS.contains(&label)
        {
            if label == "Exit Code" && exit.is_none() {
                exit = value.parse().ok();
            }
            has_footer = true;
            has_signal |= label == "Signal" && value != "(none)";
            rest = before;
        }
        let output = match rest.strip_prefix("Output: ").unwrap_or(rest) {
            "(empty)" => "",
            output => output,
        };
        let state = if has_footer && !has_signal {
            CommandState::Exited
        } else if UNFINISHED_STARTS.iter().any(|start| output.starts_with(start)) || has_signal {
            CommandState::Stopped
        } else {
            CommandState::Unstated
        };
        Self { output: output.to_owned(), exit, state }
    }
}
