//! The text that a search looks in: one passage for each message and each call.
//!
//! Invariant: finding in a session and searching all of them go by the same text.

use serde::{Deserialize, Serialize};

use crate::ansi;
use crate::body::{Body, BodyStore, Stale};
use crate::classify::change::{Basis, Op};
use crate::classify::tools::Tool;
use crate::classify::{Act, Bucket, shell};
use crate::event::{Millis, Notice};
use crate::json::{Document, Json};
use crate::model::call::Call;
use crate::model::log::Log;
use crate::model::thread::Block;
use crate::state::Ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Prompt,
    Reply,
    Thinking,
    Notice,
    Call,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passage<'a> {
    pub origin: Origin,
    /// Its thread in the file, and its block there.
    pub thread: usize,
    pub block: usize,
    pub time: Option<Millis>,
    /// A call's id and its tool's name. They are empty for a message.
    pub call: &'a str,
    pub tool: &'a str,
    pub failed: bool,
    /// It is a script, and the passages of its calls come next.
    pub has_calls: bool,
    /// The files that a call read or changed, one on each line.
    pub files: &'a str,
    pub text: &'a str,
}

impl Origin {
    /// Its name among the words.
    pub fn key(self) -> &'static str {
        match self {
            Self::Prompt => "prompt",
            Self::Reply => "reply",
            Self::Thinking => "thinking",
            Self::Notice => "notice",
            Self::Call => "call",
        }
    }
}

/// Visits a file's passages, thread by thread and in the order in which they were written.
pub fn visit(
    log: &Log,
    store: &dyn BodyStore,
    mut take: impl FnMut(Passage<'_>),
) -> Result<(), Stale> {
    for (thread, blocks) in log.threads.iter().enumerate() {
        for (block, (content, &time)) in blocks.blocks.iter().zip(&blocks.times).enumerate() {
            let blank = Passage {
                origin: Origin::Call,
                thread,
                block,
                time,
                call: "",
                tool: "",
                failed: false,
                has_calls: false,
                files: "",
                text: "",
            };
            let mut message = |origin: Origin, text: &str| {
                if !text.is_empty() {
                    take(Passage { origin, text, ..blank });
                }
            };
            match content {
                Block::Prompt(prompt) => message(Origin::Prompt, &prompt.text),
                Block::Reply { text, .. } => message(Origin::Reply, text),
                Block::Thinking(text) => message(Origin::Thinking, &text.text(store)?),
                Block::Notice(notice) => message(Origin::Notice, &of_notice(notice, store)?),
                Block::Call(index) => {
                    for call in [index]
                        .into_iter()
                        .chain(&log.calls[*index].nested)
                        .map(|&index| &log.calls[index])
                    {
                        let is_file = |act: &&Act| {
                            act.change().is_some()
                                || matches!(act.bucket(), Bucket::Read | Bucket::ImageView)
                        };
                        let files: Vec<&str> =
                            call.acts.iter().filter(is_file).filter_map(Act::target).collect();
                        take(Passage {
                            call: &call.id,
                            tool: call.full_name(),
                            failed: call.ending() == Some(Ending::Error),
                            has_calls: !call.nested.is_empty(),
                            files: &files.join("\n"),
                            text: &of_call(call, store)?,
                            ..blank
                        });
                    }
                }
            }
        }
    }
    Ok(())
}

/// What a call was given, what it changed and what it printed.
pub fn of_call(call: &Call, store: &dyn BodyStore) -> Result<String, Stale> {
    let mut text = String::new();
    let input = call.input.text(store)?;
    match Document::parse(&input).root() {
        json if json.exists() => add_strings(json, &mut text),
        _ => add(&input, &mut text),
    }
    let has_input = !text.is_empty();
    for change in call.changes() {
        if let Some(path) = change.path.as_ref().filter(|path| !text.contains(*path)) {
            add(path, &mut text);
        }
        // Any other diff only says again what the input has.
        if matches!(change.basis, Basis::Reported(_)) && !(has_input && change.op == Op::Create) {
            add(&change.diff.text(store)?, &mut text);
        }
    }
    add(&of_output(call.output(), store)?, &mut text);
    Ok(text)
}

/// A call's input as a person would want it: a command as it is, and JSON with its indents.
pub fn readable_input(call: &Call, store: &dyn BodyStore) -> Result<String, Stale> {
    match call.tool {
        Tool::Command => Ok(shell::command_text(Document::parse(&call.input.text(store)?).root())),
        _ => indented_input(call, store),
    }
}

/// All of a call's input, with indents if it is JSON.
pub fn indented_input(call: &Call, store: &dyn BodyStore) -> Result<String, Stale> {
    let given = call.input.text(store)?;
    Ok(serde_json::from_str::<serde_json::Value>(&given).map_or(given, |json| format!("{json:#}")))
}

/// Output without its colours.
pub fn of_output(output: &Body, store: &dyn BodyStore) -> Result<String, Stale> {
    let text = output.text(store)?;
    Ok(if memchr::memchr(0x1b, text.as_bytes()).is_some() { ansi::plain(&text) } else { text })
}

pub fn of_notice(notice: &Notice, store: &dyn BodyStore) -> Result<String, Stale> {
    Ok(match notice {
        Notice::Typed(typed) => format!("{}\n{}", typed.command, of_output(&typed.output, store)?),
        Notice::Compacted { summary } | Notice::BranchSummary { summary } => summary.text(store)?,
        Notice::Error(text)
        | Notice::Info(text)
        | Notice::Recap(text)
        | Notice::Message { text, .. }
        | Notice::PullRequest(text) => text.clone(),
        Notice::Continues(_) | Notice::Unknown(_) => String::new(),
    })
}

fn add(more: &str, text: &mut String) {
    if !text.is_empty() && !more.is_empty() {
        text.push('\n');
    }
    text.push_str(more);
}

fn add_strings(value: Json<'_>, text: &mut String) {
    add(&value.text(), text);
    value
        .items()
        .chain(value.entries().map(|(_, field)| field))
        .for_each(|inner| add_strings(inner, text));
}
