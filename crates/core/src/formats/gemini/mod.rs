//! Gemini CLI: a log of changes to a list of messages, or in older versions the whole list as one document.
//!
//! A message is written again when it gains calls, which are written once they have ended. Nothing
//! marks a turn's end, so a reply with no calls is taken for it, and a later call opens the turn again.

mod calls;
mod parts;
mod tools;

use rustc_hash::FxHashMap;

use super::common::{emit_time, fail_turn, markup};
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::event::{BranchPoint, Emit, Event, Fact, Millis, Notice, Prompt, TitleRank, Tokens};
use crate::json::Json;
use crate::state::Ending;

/// The tags of the context that is added around a prompt, or sent in place of one.
const INJECTED_TAGS: &[&str] = &["session_context", "hook_context"];
/// In the injected context, this comes right before the session's folder.
const CWD_HEADING: &str = "Workspace Directories:**\n  - ";
/// The files that a prompt names are added to it under this heading.
const ATTACHMENTS_HEADING: &str = "\n--- Content from referenced files ---";

pub const FORMAT: Format = Format {
    name: "Gemini CLI",
    mark: "✦",
    icon: "M8 2c0 3 3 6 6 6-3 0-6 3-6 6 0-3-3-6-6-6 3 0 6-3 6-6z",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: tools::TOOLS,
    resume_command: |_| Some("gemini --resume"),
    asks_through_hooks: false,
    // Its file names have only the start of the id, and it leaves an empty file at each start.
    listing: ListingRules { id_comes_from_records: true, hides_empty: true, ..ListingRules::USUAL },
};

fn recognises(record: Json<'_>) -> bool {
    record.get("projectHash").is_string() && record.get("sessionId").is_string()
}

#[derive(Default)]
struct Reader {
    /// How much of each message has been emitted, by a hash of its id.
    emitted: FxHashMap<u64, Emitted>,
    has_prompt: bool,
}

#[derive(Clone, Copy, Default)]
struct Emitted {
    has_text: bool,
    thought_count: usize,
}

impl Emitted {
    const ALL: Self = Self { has_text: true, thought_count: usize::MAX };
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        if let Some(id) = record.get("$rewindTo").str() {
            emit(Event::Branch(BranchPoint::At(Some(body::hash(&id)))));
        } else if record.get("id").is_string() {
            self.read_message(record, emit);
        } else {
            self.read_session_fields(record.get("$set").or(record), emit);
        }
    }
}

impl Reader {
    fn read_session_fields(&mut self, fields: Json<'_>, emit: &mut Emit<'_>) {
        let id = fields.get("sessionId").text();
        emit_time(fields.get("startTime"), emit);
        emit(Event::Fact(Fact::Id(&id)));
        emit(Event::Fact(Fact::Title(TitleRank::Agent, &fields.get("summary").text())));
        if fields.get("kind").raw_str() == "subagent" {
            emit(Event::Fact(Fact::AgentKey(&id)));
        }
        // A list that comes after a prompt only repeats the history.
        let is_repeat = self.has_prompt;
        for message in fields.get("messages").items() {
            emit_time(message.get("timestamp"), emit);
            if is_repeat {
                self.read_repeated_message(message, emit);
            } else {
                self.read_message(message, emit);
            }
        }
    }

    /// A repeated history has new ids if it has been compacted. Only its summary is then shown.
    fn read_repeated_message(&mut self, message: Json<'_>, emit: &mut Emit<'_>) {
        let key = body::hash(message.get("id").raw_str());
        let is_new = self.emitted.insert(key, Emitted::ALL).is_none();
        let content = message.get("content");
        if is_new && message.kind() == "user" && content.raw().contains("<state_snapshot>") {
            emit(Event::Notice(Notice::compacted(content.body(parts::text))));
        }
    }

    /// Emits what a message has gained since it was last written.
    fn read_message(&mut self, message: Json<'_>, emit: &mut Emit<'_>) {
        let key = body::hash(message.get("id").raw_str());
        if !self.emitted.contains_key(&key) {
            emit(Event::Anchor(key));
        }
        let content = message.get("content");
        let emitted = self.emitted.entry(key).or_default();
        let mut text = String::new();
        if !emitted.has_text {
            text = parts::text(message.get("displayContent").or(content));
            emitted.has_text = !text.trim().is_empty();
        }
        let earlier_thoughts = emitted.thought_count;
        emitted.thought_count = earlier_thoughts.max(message.get("thoughts").items().count());
        match message.kind() {
            "gemini" => read_response(message, text, earlier_thoughts, emit),
            _ if text.trim().is_empty() => {}
            "user" => self.read_user_message(&text, content, emit),
            "error" => fail_turn(&text, emit),
            _ if text == "Request cancelled." => emit(Event::TurnEnded(Ending::Cancelled)),
            // Before the first prompt, such messages only greet the user and announce updates.
            _ if self.has_prompt => emit(Event::Notice(Notice::Info(text))),
            _ => {}
        }
    }

    fn read_user_message(&mut self, text: &str, content: Json<'_>, emit: &mut Emit<'_>) {
        if text.starts_with('<')
            && let Some((_, rest)) = text.split_once(CWD_HEADING)
            && let Some(cwd) = rest.lines().next()
        {
            emit(Event::Fact(Fact::Cwd(cwd)));
        }
        let without_files = text.split_once(ATTACHMENTS_HEADING).map_or(text, |(before, _)| before);
        let prompt = markup::trim(without_files, INJECTED_TAGS);
        let is_tool_result = content.items().any(|part| part.get("functionResponse").exists());
        if !prompt.is_empty() && !is_tool_result {
            self.has_prompt = true;
            emit(Event::Prompt(Prompt::new(prompt.to_owned(), parts::images(content))));
        }
    }
}

/// Reads a message of the model's, skipping the `earlier_thoughts` that have been emitted.
fn read_response(message: Json<'_>, text: String, earlier_thoughts: usize, emit: &mut Emit<'_>) {
    emit(Event::Fact(Fact::Model(&message.get("model").text())));
    for thought in message.get("thoughts").items().skip(earlier_thoughts) {
        emit(Event::Thinking(thought.body(thought_text)));
    }
    let calls = message.get("toolCalls");
    let ends_turn = !text.trim().is_empty() && !calls.has_items();
    emit(Event::Reply { text, may_end: false });
    for call in calls.items() {
        calls::read(call, emit);
    }
    let usage = message.get("tokens");
    if usage.is_object() {
        let input = usage.get("input").count();
        let tokens = Tokens {
            input,
            cache_read: usage.get("cached").count(),
            cache_write: 0,
            output: usage.get("output").count().saturating_add(usage.get("thoughts").count()),
        };
        let response = Some(body::hash(message.get("id").raw_str()));
        emit(Event::Usage { response, tokens: tokens.without_cached() });
        emit(Event::Fact(Fact::ContextUsed(input)));
    }
    if ends_turn {
        emit(Event::TurnEnded(Ending::Success));
    }
}

/// A thought as Markdown, with its subject in bold.
fn thought_text(thought: Json<'_>) -> String {
    let description = thought.get("description").text().replace("\\n", "\n");
    match thought.get("subject").non_blank() {
        Some(subject) => format!("**{subject}**\n\n{}", description.trim()),
        None => description.trim().to_owned(),
    }
}
