//! Sorts Claude Code's user records, most of which the user did not write.

use rustc_hash::FxHashSet;

use super::result;
use crate::body::{self, Body};
use crate::event::{Emit, Event, Image, Notice, Prompt, Typed};
use crate::formats::common::markup;
use crate::json::Json;
use crate::state::Ending;

/// Context that is added around a prompt, or sent in place of one.
const INJECTED: &[&str] = &[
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
const INJECTED_STARTS: &[&str] =
    &["Caveat: The messages below were generated", "Stop hook feedback:"];
const COMPACTION_START: &str = "This session is being continued from a previous conversation";
pub const INTERRUPT: &str = "[Request interrupted by user";

#[derive(Default)]
pub struct Reader {
    /// News that has been shown. The agent writes the same news more than once.
    told: FxHashSet<u64>,
}

impl Reader {
    /// `rewind` is the record's parent, if it can tell of a rewind.
    pub fn read(&mut self, record: Json<'_>, rewind: Option<Option<u64>>, emit: &mut Emit<'_>) {
        let content = record.get("message").get("content");
        let mut has_results = false;
        for block in content.items_of("tool_result") {
            has_results = true;
            result::read(block, record, emit);
        }
        if has_results && content.items_of("text").next().is_none() {
            return;
        }
        let first = content.items_of("text").next().map_or(content, |block| block.get("text"));
        if record.get("isCompactSummary").is_true() || first.head(80).starts_with(COMPACTION_START)
        {
            return emit(Event::Notice(Notice::Compacted { summary: content.body(body::content) }));
        }
        let origin = record.get("origin").get("kind").tag();
        let is_meta =
            record.any(&["isMeta", "isSynthetic"]).is_true() || !matches!(origin, "" | "human");
        if let Some(prompt) = self.read_content(content, is_meta, emit) {
            if let Some(from) = rewind.filter(|_| !has_results) {
                emit(Event::Branch { from, exact: false });
            }
            emit(Event::Prompt(Prompt { steering: has_results, ..prompt }));
        }
    }

    /// What arrives while the agent works is attached to its next request.
    pub fn read_attachment(&mut self, attachment: Json<'_>, emit: &mut Emit<'_>) {
        if attachment.kind() != "queued_command" {
            return;
        }
        let is_meta = attachment.get("isMeta").is_true()
            || !matches!(attachment.get("commandMode").tag(), "" | "prompt");
        if let Some(prompt) = self.read_content(attachment.get("prompt"), is_meta, emit) {
            emit(Event::Prompt(Prompt { steering: true, ..prompt }));
        }
    }

    pub fn read_pull_request(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        if let Some(url) =
            record.get("prUrl").filled().filter(|url| self.told.insert(body::hash(url)))
        {
            emit(Event::Notice(Notice::PullRequest(url)));
        }
    }

    /// Emits what the content reports, and returns what is left for a prompt.
    fn read_content(
        &mut self,
        content: Json<'_>,
        is_meta: bool,
        emit: &mut Emit<'_>,
    ) -> Option<Prompt> {
        let texts = content.items_of("text").map(|block| block.get("text"));
        let mut said = Vec::new();
        for value in texts.chain(content.is_string().then_some(content)) {
            let whole = value.text();
            if let Some(prompt) = follow_up(&whole) {
                said.push(prompt.to_owned());
                continue;
            }
            let text = markup::trim(&whole, INJECTED);
            let notice = match markup::leading_tag(text) {
                Some("task-notification") => {
                    read_queued(text, emit);
                    let is_news = self.told.insert(body::hash(text));
                    let summary = markup::inside(text, "summary").filter(|_| is_news);
                    summary.map(|summary| Notice::Info(markup::unescape(summary.trim())))
                }
                Some(tag @ ("teammate-message" | "cross-session-message" | "channel")) => {
                    let from = ["teammate_id", "from", "source"]
                        .iter()
                        .find_map(|key| markup::attribute(text, key));
                    let text = markup::inside(text, tag).unwrap_or(text).trim().to_owned();
                    Some(Notice::Message { from: from.unwrap_or(tag).to_owned(), text })
                }
                _ if text.starts_with(INTERRUPT) => {
                    emit(Event::TurnEnded(Ending::Cancelled));
                    None
                }
                _ if is_meta || read_command(value, emit) => None,
                _ if text.is_empty() || text == "Tool loaded." => None,
                _ if INJECTED_STARTS.iter().any(|start| text.starts_with(start)) => None,
                _ => {
                    said.push(text.to_owned());
                    None
                }
            };
            if let Some(notice) = notice {
                emit(Event::Notice(notice));
            }
        }
        let images: Vec<Image> = if is_meta { Vec::new() } else { result::images(content) };
        (!said.is_empty() || !images.is_empty()).then(|| Prompt {
            text: said.join("\n\n"),
            images,
            ..Prompt::default()
        })
    }
}

/// The prompt in what tooltrail's hook woke the agent with.
fn follow_up(text: &str) -> Option<&str> {
    let (_, _, rest) =
        markup::split(text, "task-notification").filter(|(before, ..)| before.is_empty())?;
    let reminder =
        rest.trim().strip_prefix("<system-reminder>")?.strip_suffix("</system-reminder>")?;
    Some(reminder.trim_start().strip_prefix(crate::ask::FOLLOW_UP)?.trim())
}

/// Reads the end of a background task, which is queued as soon as it happens.
pub fn read_queued(text: &str, emit: &mut Emit<'_>) {
    if markup::leading_tag(text) == Some("task-notification") {
        let field = |tag: &str| markup::inside(text, tag).unwrap_or_default().trim();
        for key in [field("task-id"), field("tool-use-id")] {
            result::end_task(key, field("status"), field("duration_ms").parse().ok(), emit);
        }
    }
}

/// Reads a command that the user typed, or its output. Returns false for any other text.
pub fn read_command(value: Json<'_>, emit: &mut Emit<'_>) -> bool {
    let whole = value.text();
    let text = markup::trim(&whole, INJECTED);
    let field = |tag: &str| markup::inside(text, tag).unwrap_or_default().trim();
    let typed =
        |shell: bool, command: String| Typed { shell, command, output: Body::Empty, exit: None };
    emit(Event::Notice(Notice::Typed(match markup::leading_tag(text) {
        Some("bash-input") => typed(true, field("bash-input").to_owned()),
        Some("user-memory-input") => typed(false, format!("# {}", field("user-memory-input"))),
        Some("command-name" | "command-message") => {
            let name = field("command-name").trim_start_matches('/');
            typed(false, format!("/{name} {}", field("command-args")).trim_end().to_owned())
        }
        Some("bash-stdout" | "bash-stderr" | "local-command-stdout" | "local-command-stderr") => {
            Typed {
                output: value.body(command_output),
                exit: field("bash-exit-code").parse().ok(),
                ..Typed::default()
            }
        }
        _ => return false,
    })));
    true
}

fn command_output(value: Json<'_>) -> String {
    let text = value.text();
    let tags = ["bash-stdout", "bash-stderr", "local-command-stdout", "local-command-stderr"];
    let parts = tags.iter().filter_map(|tag| markup::inside(&text, tag)).map(str::trim_end);
    markup::unescape(
        &parts.filter(|part| !matches!(*part, "" | "(no content)")).collect::<Vec<_>>().join("\n"),
    )
}
