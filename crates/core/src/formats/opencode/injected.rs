//! The texts that OpenCode puts in the user's place, and the wrappers around what the user wrote.

use super::conversation::Conversation;
use super::report::Report;
use crate::event::{CommandEnd, CommandUpdate, Emit, Event, LaterOutput, Notice};
use crate::formats::common::markup;
use crate::state::Ending;

const SUB_AGENT_PREAMBLE: &str = "You are a subagent spawned by another session.\n";
const TYPED_COMMAND_PREAMBLE: &str = "The following tool was executed by the user";

/// A prompt without what OpenCode adds to that of a sub-agent.
pub fn without_preamble(prompt: &str) -> &str {
    prompt.strip_prefix(SUB_AGENT_PREAMBLE).unwrap_or(prompt)
}

/// The goal that the user set, out of the instructions around it.
pub fn objective(text: &str) -> Option<String> {
    Some(markup::unescape(markup::inside(text, "untrusted_objective")?.trim()))
}

/// Reads a text that OpenCode wrote for the model. `description` is its own line for people, and
/// `exit` the exit code of a command that the text reports on. Reminders are not shown.
pub fn read(
    text: &str,
    description: Option<String>,
    exit: Option<i32>,
    conversation: &mut Conversation,
    emit: &mut Emit<'_>,
) {
    if text == TYPED_COMMAND_PREAMBLE {
        conversation.expect_typed_command();
    } else if let Some(report) = Report::parse(text) {
        read_report(&report, description, exit, emit);
    } else if let Some(description) = description {
        emit(Event::Notice(Notice::Info(description)));
    }
}

fn read_report(
    report: &Report<'_>,
    description: Option<String>,
    exit: Option<i32>,
    emit: &mut Emit<'_>,
) {
    if let (Some(key), Some(ending)) = (report.key(), report.ending()) {
        let has_failed = ending == Ending::Success && exit.is_some_and(|code| code != 0);
        let ending = if has_failed { Ending::Error } else { ending };
        emit(Event::AgentEnded { key, ending, duration: None });
        let output = LaterOutput::All(report.content().to_owned().into());
        let end = Some(CommandEnd::of_exit(exit));
        emit(Event::CommandUpdated(key, CommandUpdate { output, end }));
    }
    let from = description.unwrap_or_else(|| report.name().to_owned());
    emit(Event::Notice(Notice::Message { from, text: report.content().to_owned() }));
}
