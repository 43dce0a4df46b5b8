//! The result of a call in a task, which says in words how the call ended.

use crate::event::{Amendment, CommandState, Emit, Event, Outcome};
use crate::formats::common::{exit_code_after, markup};
use crate::json::Document;
use crate::state::Ending;

/// The tool in a heading such as `[read_file for 'a.rs'] Result:`, and what follows the heading.
pub fn heading_of(text: &str) -> Option<(&str, &str)> {
    let (about, rest) = text.strip_prefix('[')?.split_once("] Result:")?;
    let tool = about.split(' ').next()?;
    tool.chars().all(|it| it.is_ascii_lowercase() || it == '_').then_some((tool, rest.trim_start()))
}

pub fn end(id: &str, tool: &str, output: &str, is_error: bool, emit: &mut Emit<'_>) {
    let as_json = Document::parse(output);
    // Another tool's own JSON may have a status too.
    let status = if tool == "use_mcp_tool" { "" } else { as_json.root().get("status").raw_str() };
    let mut outcome = Outcome::default();
    let mut output = output;
    if output.starts_with("The user denied this operation") || status == "denied" {
        emit(Event::CallAmended(id, Amendment::Rejected));
        outcome.ending = Ending::Cancelled;
    } else if output.starts_with("Task was interrupted") {
        outcome.ending = Ending::Interrupted;
    } else if is_error || status == "error" || output.starts_with("The tool execution failed") {
        outcome.ending = Ending::Error;
        outcome.command = CommandState::NotRun;
        output = markup::inside(output, "error").unwrap_or(output);
    } else if tool == "execute_command" {
        let (report, printed) = output.split_once("\nOutput:").unwrap_or((output, ""));
        outcome.exit = exit_code_in(report);
        outcome.silent = printed.trim().is_empty();
        if report.starts_with("Command is still running") {
            outcome.command = CommandState::Running;
        }
        output = printed;
    } else if tool == "ask_followup_question" {
        output = markup::inside(output, "answer").unwrap_or(output);
    }
    emit(Event::CallEnded(id, Outcome { output: output.trim().to_owned().into(), ..outcome }));
}

fn exit_code_in(report: &str) -> Option<i32> {
    let report = report.to_ascii_lowercase();
    let (_, rest) = report.rsplit_once("exit code")?;
    exit_code_after("", rest.trim_start_matches(':'))
}
