//! Sorts Claude Code's user records, most of which the user did not write.

use rustc_hash::FxHashSet;

use super::content::{INTERRUPTED, first_text, images};
use super::{commands, result, tasks, wrappers};
use crate::body;
use crate::event::{BranchPoint, Emit, Event, Notice, Prompt};
use crate::formats::common::pairs::Unpaired;
use crate::formats::common::{markup, unknown};
use crate::json::{Document, Json};
use crate::state::Ending;

/// The text before a follow-up prompt, which Claude Code stores as a task's notification.
pub const FOLLOW_UP: &str = "The user sent a follow-up:";
/// The prompt of a sub-agent that is started only to fill the model's cache.
pub const WARM_UP_PROMPT: &str = "Warmup";
/// The starts of the texts without a tag that are sent in place of a prompt.
const INJECTED_STARTS: &[&str] =
    &["Caveat: The messages below were generated", "Stop hook feedback:"];
const COMPACTION_START: &str = "This session is being continued from a previous conversation";
/// How much of a text is decoded to look for `COMPACTION_START`.
const COMPACTION_HEAD_BYTES: usize = 80;

#[derive(Default)]
pub struct UserRecords {
    /// Hashes of the notifications and pull requests that have been shown. Claude Code writes each
    /// of them more than once.
    shown_notices: FxHashSet<u64>,
    queued_prompts: Unpaired<QueueRecord>,
    /// The JSON of each text that left the queue, and is shown only if no attachment has it.
    awaiting_attachment: Vec<String>,
}

/// The two records that can hold a prompt which was sent while the agent worked.
#[derive(PartialEq)]
enum QueueRecord {
    Attachment,
    Removal,
}

impl UserRecords {
    /// Reads a record of the type `user`. If it is a prompt, it goes on from `parent`.
    pub fn read(&mut self, record: Json<'_>, parent: Option<BranchPoint>, emit: &mut Emit<'_>) {
        let content = record.get("message").get("content");
        let mut has_results = false;
        for block in content.items_of("tool_result") {
            has_results = true;
            result::read(block, record, emit);
        }
        if has_results && !content.has_item_of("text") {
            return;
        }
        if record.get("isCompactSummary").is_true()
            || first_text(content).head(COMPACTION_HEAD_BYTES).starts_with(COMPACTION_START)
        {
            emit(Event::Notice(Notice::compacted(content.body(body::content))));
            return;
        }
        let origin = record.get("origin");
        let is_synthetic =
            record.first_of(&["isMeta", "isSynthetic"]).is_true() || !is_from_user(origin);
        if let Some(message) = peer_message(origin) {
            emit(Event::Notice(message));
            return;
        }
        let Some(prompt) = self.read_content(content, is_synthetic, emit) else { return };
        if !has_results && let Some(parent) = parent {
            emit(Event::Branch(parent));
        }
        self.queued_prompts.clear();
        emit(Event::Prompt(Prompt { steering: has_results, ..prompt }));
    }

    /// Reads what arrived while the agent worked, which is attached to its next request.
    pub fn read_attachment(&mut self, attachment: Json<'_>, emit: &mut Emit<'_>) {
        if attachment.kind() != "queued_command" {
            return;
        }
        let is_synthetic = attachment.get("isMeta").is_true()
            || !matches!(attachment.get("commandMode").raw_str(), "" | "prompt");
        let is_synthetic = is_synthetic || !is_from_user(attachment.get("origin"));
        self.read_queued(attachment.get("prompt"), QueueRecord::Attachment, is_synthetic, emit);
    }

    /// Reads a change to the queue of what waits for the agent's next request.
    pub fn read_queue_operation(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        let content = record.get("content");
        let text = content.text();
        tasks::read_notification(&text, emit);
        if record.get("reason").raw_str() != "absorbed_mid_turn" {
            return;
        }
        // Only the attachment has a prompt's images, and says whether the user wrote a text in tags.
        let needs_attachment = text.contains("[Image #")
            || markup::leading_tag(&wrappers::unwrap_prompt(&text)).is_some();
        if needs_attachment {
            self.awaiting_attachment.push(content.raw().to_owned());
        } else {
            self.read_queued(content, QueueRecord::Removal, false, emit);
        }
    }

    /// Once the model responds, every attachment of its request has been written.
    pub fn end_request(&mut self, emit: &mut Emit<'_>) {
        for content in std::mem::take(&mut self.awaiting_attachment) {
            self.read_queued(Document::parse(&content).root(), QueueRecord::Removal, false, emit);
        }
    }

    fn read_queued(
        &mut self,
        content: Json<'_>,
        record: QueueRecord,
        is_synthetic: bool,
        emit: &mut Emit<'_>,
    ) {
        let text = wrappers::unwrap_prompt(&body::content(content));
        if self.queued_prompts.is_first_copy(&text, record)
            && let Some(prompt) = self.read_content(content, is_synthetic, emit)
        {
            emit(Event::Prompt(Prompt { steering: true, ..prompt }));
        }
    }

    pub fn read_pull_request(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        if let Some(url) = record.get("prUrl").non_blank()
            && self.shown_notices.insert(body::hash(&url))
        {
            emit(Event::Notice(Notice::PullRequest(url)));
        }
    }

    /// Emits what the content reports, and returns what is left for a prompt. `is_synthetic` is
    /// true if the record says that the user did not write it.
    fn read_content(
        &mut self,
        content: Json<'_>,
        is_synthetic: bool,
        emit: &mut Emit<'_>,
    ) -> Option<Prompt> {
        let mut texts = Vec::new();
        if content.is_string() {
            texts.extend(self.read_text(content, is_synthetic, emit));
        }
        for block in content.items() {
            match block.kind() {
                "text" => texts.extend(self.read_text(block.get("text"), is_synthetic, emit)),
                "image" | "document" | "tool_result" => {}
                kind => unknown::block(kind, block, emit),
            }
        }
        let images = if is_synthetic { Vec::new() } else { images(content) };
        if texts.is_empty() && images.is_empty() {
            return None;
        }
        let text = texts.join("\n\n");
        Some(Prompt { is_warm_up: text == WARM_UP_PROMPT, ..Prompt::new(text, images) })
    }

    /// Emits what one text reports, or returns it if the user wrote it as a prompt.
    fn read_text(
        &mut self,
        value: Json<'_>,
        is_synthetic: bool,
        emit: &mut Emit<'_>,
    ) -> Option<String> {
        let whole = value.text();
        if let Some(prompt) = follow_up(&whole) {
            return Some(prompt.to_owned());
        }
        let text = commands::without_injected_context(&whole);
        let messages = wrappers::messages(text);
        match markup::leading_tag(text) {
            Some(tasks::NOTIFICATION_TAG) => self.read_task_notification(text, emit),
            _ if !messages.is_empty() => {
                for message in messages {
                    emit(Event::Notice(message));
                }
            }
            _ if text.starts_with(INTERRUPTED) => emit(Event::TurnEnded(Ending::Cancelled)),
            _ if is_synthetic => {}
            _ => match commands::notice(value) {
                Some(notice) => emit(Event::Notice(notice)),
                None if is_prompt(text) => return Some(wrappers::unwrap_prompt(text)),
                None => {}
            },
        }
        None
    }

    fn read_task_notification(&mut self, text: &str, emit: &mut Emit<'_>) {
        tasks::read_notification(text, emit);
        let is_new = self.shown_notices.insert(body::hash(text));
        if is_new && let Some(summary) = markup::inside(text, "summary") {
            emit(Event::Notice(Notice::Info(markup::unescape(summary.trim()))));
        }
    }
}

fn is_from_user(origin: Json<'_>) -> bool {
    matches!(origin.get("kind").raw_str(), "" | "human")
}

/// Newer versions give another session's message in the record's `origin`, without its wrapping.
fn peer_message(origin: Json<'_>) -> Option<Notice> {
    let from = origin.first_non_blank(&["name", "from"])?;
    Some(Notice::Message { from, text: origin.get("body").non_blank()? })
}

fn is_prompt(text: &str) -> bool {
    !text.is_empty()
        && text != "Tool loaded."
        && !INJECTED_STARTS.iter().any(|start| text.starts_with(start))
}

/// The prompt that tooltrail's hook woke the agent with. It is stored as a task's notification,
/// followed by a reminder.
fn follow_up(text: &str) -> Option<&str> {
    let notification = markup::split(text, tasks::NOTIFICATION_TAG)?;
    if !notification.before.is_empty() {
        return None;
    }
    let rest = notification.after.trim();
    let reminder = rest.strip_prefix("<system-reminder>")?.strip_suffix("</system-reminder>")?;
    Some(reminder.trim_start().strip_prefix(FOLLOW_UP)?.trim())
}
