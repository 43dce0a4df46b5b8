//! Gemini CLI's calls, each of which is written together with its result.

use super::parts;
use crate::classify::change::{Change, Op};
use crate::classify::tools::Tool;
use crate::event::{Amendment, CallStart, Emit, Event, Outcome};
use crate::formats::common::{emit_time, markup};
use crate::json::Json;
use crate::state::Ending;

/// The labels of the lines that are added after a command's output.
const SHELL_FOOTER_LABELS: &[&str] =
    &["Exit Code", "Signal", "Background PIDs", "Process Group PGID"];

pub fn read(call: Json<'_>, emit: &mut Emit<'_>) {
    let id = call.get("id").text();
    let name = call.get("name").text();
    let sub_agent = call.get("agentId").non_blank();
    // In older versions, each sub-agent is a tool with a name of its own.
    let tool = if sub_agent.is_some() { Some(Tool::Agent) } else { None };
    emit(Event::CallStarted(CallStart { tool, ..CallStart::new(&id, &name, call.get("args")) }));
    if let Some(sub_agent) = sub_agent {
        emit(Event::CallAmended(&id, Amendment::AgentKey(sub_agent)));
    }
    let ending = match call.get("status").raw_str() {
        "success" => Ending::Success,
        "error" => Ending::Error,
        "cancelled" => Ending::Cancelled,
        _ => return,
    };
    let display = call.get("resultDisplay");
    if display.get("fileDiff").is_string() && ending == Ending::Success {
        let op = if display.get("isNewFile").is_true() { Op::Create } else { Op::Edit };
        let change = Change { op, ..Change::reported_diff(None, display.get("fileDiff")) };
        emit(Event::CallAmended(&id, Amendment::Changes(vec![change])));
    }
    let result = call.get("result");
    let mut outcome = Outcome { ending, images: parts::images(result), ..Outcome::default() };
    if name == "run_shell_command" {
        let shell = ShellResult::of(result);
        outcome.output = result.body(|result| ShellResult::of(result).output);
        outcome.silent = shell.output.is_empty();
        outcome.exit = shell.exit;
    } else {
        outcome.output = result.body(result_text);
    }
    emit_time(call.get("timestamp"), emit);
    emit(Event::CallEnded(&id, outcome));
}

fn result_text(result: Json<'_>) -> String {
    let mut texts = Vec::new();
    for part in result.items() {
        let response = part.get("functionResponse").get("response");
        texts.extend(response.first_of(&["output", "error"]).or(part.get("text")).str());
    }
    texts.join("\n")
}

struct ShellResult {
    output: String,
    exit: Option<i32>,
}

impl ShellResult {
    fn of(result: Json<'_>) -> Self {
        let text = result_text(result);
        let mut rest = markup::inside(&text, "untrusted_context").unwrap_or(&text).trim();
        let mut exit = None;
        while let Some((before, last_line)) = rest.rsplit_once('\n')
            && let Some((label, value)) = last_line.split_once(": ")
            && SHELL_FOOTER_LABELS.contains(&label)
        {
            if label == "Exit Code" && exit.is_none() {
                exit = value.parse().ok();
            }
            rest = before;
        }
        let output = match rest.strip_prefix("Output: ").unwrap_or(rest) {
            "(empty)" => "",
            output => output,
        };
        Self { output: output.to_owned(), exit }
    }
}
