//! The commands that the user types, and their output. Each is a text wrapped in tags.

use super::wrappers;
use crate::event::{Notice, TypedCommand};
use crate::formats::common::markup;
use crate::json::Json;

/// The tags of the context that is added around what the user typed, or sent in place of it.
const INJECTED_TAGS: &[&str] = &[
    "system-reminder",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "local-command-caveat",
    "user-prompt-submit-hook",
    "session-start-hook",
    "post-tool-use-hook",
    "system_instruction",
    "tick",
];
const OUTPUT_TAGS: &[&str] =
    &["bash-stdout", "bash-stderr", "local-command-stdout", "local-command-stderr"];

pub fn without_injected_context(text: &str) -> &str {
    markup::trim(text, INJECTED_TAGS)
}

/// The notice for a command that the user typed, or for its output. Returns `None` for any other text.
pub fn notice(value: Json<'_>) -> Option<Notice> {
    let whole = value.text();
    let text = without_injected_context(&whole);
    let field = |tag: &str| markup::inside(text, tag).unwrap_or_default().trim();
    let mut typed = TypedCommand::default();
    match markup::leading_tag(text)? {
        "bash-input" => {
            typed.shell = true;
            typed.command = field("bash-input").to_owned();
        }
        "user-memory-input" => typed.command = format!("# {}", field("user-memory-input")),
        "command-name" | "command-message" => {
            let name = field("command-name").trim_start_matches('/');
            typed.command = format!("/{name} {}", field("command-args")).trim_end().to_owned();
        }
        tag if OUTPUT_TAGS.contains(&tag) => {
            typed.output = value.body(output_text);
            typed.exit = field("bash-exit-code").parse().ok();
        }
        _ => return None,
    }
    typed.command = wrappers::without_paste_tags(&typed.command);
    Some(Notice::TypedCommand(typed))
}

fn output_text(value: Json<'_>) -> String {
    let text = value.text();
    let mut outputs = Vec::new();
    for tag in OUTPUT_TAGS {
        let output = markup::inside(&text, tag).unwrap_or_default().trim_end();
        if !matches!(output, "" | "(no content)") {
            outputs.push(output);
        }
    }
    markup::unescape(&outputs.join("\n"))
}
