//! Tells the user's own words from all else that is sent to the model in the user's name.

use super::parts;
use crate::event::{Prompt, TypedCommand};
use crate::formats::common::markup;
use crate::json::Json;

/// The tags of the context that is added around a prompt, or sent in place of one.
const INJECTED_TAGS: &[&str] = &["session_context", "hook_context"];
/// How the messages that the agent writes by itself start.
const INJECTED_STARTS: &[&str] = &[
    "This is the Gemini CLI. We are setting up the context",
    "- **Workspace Directories:**",
    "Here is the user's editor context as a JSON object.",
    "Here is a summary of changes in the user's editor context",
    "User has manually exited Plan Mode.",
    "Background execution update:\n<background_output>",
    "System: Please continue.",
    "System: Potential loop detected.",
    "[System: You previously ",
];
/// How a message starts that wraps what the user typed while the agent worked.
const STEERING_STARTS: &[&str] = &["User steering update:\n", "User hints:\n"];
/// In the injected context, this comes right before the session's folder.
const CWD_HEADING: &str = "Workspace Directories:**\n  - ";
/// The files that a prompt names are added to it under a heading that starts like this.
const ATTACHMENTS_HEADING: &str = "\n--- Content from referenced ";
/// A built-in sub-agent's task is put in one of these tags, in a text that starts like this.
const TASK_TAGS: &[&str] = &["objective", "question"];
const TASK_STARTS: &[&str] = &[
    "Your task is to do a deep investigation of the codebase",
    "Your task is to answer the following question about Gemini CLI",
];
const COMMAND_START: &str = "I ran the following shell command:\n```sh\n";
const COMMAND_MIDDLE: &str = "\n```\n\nThis produced the following result:\n```\n";

pub enum UserMessage {
    Prompt(Prompt),
    /// A command that the user ran in the agent's shell mode.
    Command(TypedCommand),
    /// The context with which a session starts.
    Context {
        cwd: String,
    },
    Injected,
}

impl UserMessage {
    pub fn of(message: Json<'_>) -> Self {
        let content = message.get("content");
        let sent = parts::text(content);
        let typed = message.get("displayContent");
        if STEERING_STARTS.iter().any(|start| sent.starts_with(start))
            && let Some(hint) = markup::inside(&sent, "user_input")
        {
            let text = hint.trim().to_owned();
            return Self::Prompt(Prompt { text, steering: true, ..Prompt::default() });
        }
        if TASK_STARTS.iter().any(|start| sent.starts_with(start))
            && let Some(task) = TASK_TAGS.iter().find_map(|tag| markup::inside(&sent, tag))
        {
            return Self::Prompt(Prompt::new(task.trim().to_owned(), Vec::new()));
        }
        // When the agent asks the model to go on, the text for display is still the last prompt.
        let is_continuation = sent == "Please continue." && typed.exists();
        if is_continuation
            || parts::has(content, "functionResponse")
            || INJECTED_STARTS.iter().any(|start| sent.starts_with(start))
        {
            return Self::Injected;
        }
        if let Some((command, _)) = split_command(&sent) {
            let output = content.body(command_output);
            return Self::Command(TypedCommand { shell: true, command, output, exit: None });
        }

        let text = if typed.exists() { parts::text(typed) } else { sent };
        let without_files = text.split_once(ATTACHMENTS_HEADING).map_or(&*text, |(start, _)| start);
        let prompt = markup::trim(without_files, INJECTED_TAGS);
        let images = parts::images(content);
        if !prompt.is_empty() || !images.is_empty() {
            return Self::Prompt(Prompt::new(prompt.to_owned(), images));
        }
        match text.split_once(CWD_HEADING).and_then(|(_, rest)| rest.lines().next()) {
            Some(cwd) => Self::Context { cwd: cwd.to_owned() },
            None => Self::Injected,
        }
    }
}

/// The command and the output in the message that tells the model of a command that the user ran.
fn split_command(text: &str) -> Option<(String, String)> {
    let inside = text.strip_prefix(COMMAND_START)?.strip_suffix("\n```")?;
    let (command, output) = inside.split_once(COMMAND_MIDDLE)?;
    let output = if output == "(Command produced no output)" { "" } else { output };
    let unescape = |text: &str| text.replace("\\`", "`").replace("\\\\", "\\");
    Some((unescape(command), unescape(output)))
}

fn command_output(content: Json<'_>) -> String {
    split_command(&parts::text(content)).map(|(_, output)| output).unwrap_or_default()
}
