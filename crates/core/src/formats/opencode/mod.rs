//! OpenCode: a session's `info` with its `messages`, each of which is an `info` with its `parts`.
//!
//! An export is one such document. A host that follows the database gives a message as a record of
//! its own, and again with the parts that have changed.

mod calls;
mod tools;

use rustc_hash::FxHashSet;

use super::common::{emit_time, fail_turn};
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::event::{
    BranchPoint, Emit, Event, Fact, Image, Millis, Notice, Prompt, TitleRank, Tokens,
};
use crate::json::Json;
use crate::state::Ending;

/// Until the model has named a session, its title is this and the time.
const PLACEHOLDER_TITLE_START: &str = "New session - ";

pub const FORMAT: Format = Format {
    name: "OpenCode",
    mark: "□",
    icon: "M3.5 2.5h9v11h-9zM6.5 7h3v3.5h-3z",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: tools::TOOLS,
    resume_command: |_| Some("opencode --session"),
    asks_through_hooks: false,
    // It exports and imports a sub-agent's session by itself.
    listing: ListingRules { lists_orphans: true, ..ListingRules::USUAL },
};

fn recognises(record: Json<'_>) -> bool {
    record.get("info").get("id").raw_str().starts_with("ses") && record.get("messages").is_array()
}

#[derive(Default)]
struct Reader {
    /// Hashes of the ids of the messages, texts and images that have been emitted.
    emitted: FxHashSet<u64>,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        if record.get("messages").is_array() {
            self.read_session(record, emit);
        } else {
            self.read_message(record, emit);
        }
    }
}

impl Reader {
    /// Notes that a message or a part is emitted. Returns false if it was before.
    fn mark_emitted(&mut self, item: Json<'_>) -> bool {
        self.emitted.insert(body::hash(item.get("id").raw_str()))
    }

    fn read_session(&mut self, session: Json<'_>, emit: &mut Emit<'_>) {
        let info = session.get("info");
        let id = info.get("id").text();
        emit(Event::Fact(Fact::Id(&id)));
        emit(Event::Fact(Fact::Cwd(&info.get("directory").text())));
        let title = info.get("title").text();
        if !title.starts_with(PLACEHOLDER_TITLE_START) {
            emit(Event::Fact(Fact::Title(TitleRank::Agent, &title)));
        }
        if let Some(parent) = info.get("parentID").non_blank() {
            emit(Event::Fact(Fact::Parent(&parent)));
            emit(Event::Fact(Fact::AgentKey(&id)));
        }
        for message in session.get("messages").items() {
            self.read_message(message, emit);
        }
        // Messages that were undone stay in the list until the next prompt.
        if let Some(first_undone) = info.get("revert").get("messageID").str() {
            emit(Event::Branch(BranchPoint::At(Some(body::hash(&first_undone)))));
        }
    }

    fn read_message(&mut self, message: Json<'_>, emit: &mut Emit<'_>) {
        let info = message.get("info");
        let parts = message.get("parts");
        emit_time(info.get("time").get("created"), emit);
        if self.mark_emitted(info) {
            emit(Event::Anchor(body::hash(info.get("id").raw_str())));
        }
        if info.get("role").raw_str() == "user" {
            self.read_prompt(parts, emit);
        } else {
            self.read_response(info, parts, emit);
        }
    }

    fn read_prompt(&mut self, parts: Json<'_>, emit: &mut Emit<'_>) {
        let mut texts = Vec::new();
        for part in parts.items_of("text") {
            if !part.get("synthetic").is_true() && self.mark_emitted(part) {
                texts.push(part.get("text").text());
            }
        }
        let mut images = Vec::new();
        for file in parts.items_of("file") {
            if calls::is_image(file) && self.mark_emitted(file) {
                images.push(Image::data_url(file.get("url")));
            }
        }
        let text = texts.join("\n");
        if !text.is_empty() || !images.is_empty() {
            emit(Event::Prompt(Prompt::new(text, images)));
        }
    }

    fn read_response(&mut self, info: Json<'_>, parts: Json<'_>, emit: &mut Emit<'_>) {
        emit(Event::Fact(Fact::Model(&info.get("modelID").text())));
        for part in parts.items() {
            emit_time(part.get("time").get("start"), emit);
            match part.kind() {
                "tool" => calls::read(part, emit),
                "text" | "reasoning" => self.read_text(part, info, emit),
                _ => {}
            }
        }
        read_usage(info, emit);
        emit_time(info.get("time").get("completed"), emit);
        read_ending(info, emit);
    }

    fn read_text(&mut self, part: Json<'_>, info: Json<'_>, emit: &mut Emit<'_>) {
        let text = part.get("text");
        if text.raw_str().is_empty() || !self.mark_emitted(part) {
            return;
        }
        if part.kind() == "reasoning" {
            emit(Event::Thinking(text.body(body::plain)));
        } else if info.get("summary").is_true() {
            emit(Event::Notice(Notice::compacted(text.body(body::plain))));
        } else {
            emit(Event::Reply { text: text.text().into_owned(), may_end: false });
        }
    }
}

fn read_usage(info: Json<'_>, emit: &mut Emit<'_>) {
    let usage = info.get("tokens");
    let tokens = Tokens {
        input: usage.get("input").count(),
        cache_read: usage.get("cache").get("read").count(),
        cache_write: usage.get("cache").get("write").count(),
        output: usage.get("output").count().saturating_add(usage.get("reasoning").count()),
    };
    emit(Event::Usage { response: Some(body::hash(info.get("id").raw_str())), tokens });
    if tokens.input_total() > 0 {
        emit(Event::Fact(Fact::ContextUsed(tokens.input_total())));
    }
}

/// Ends the turn, if this response is its last.
fn read_ending(info: Json<'_>, emit: &mut Emit<'_>) {
    let error = info.get("error");
    match error.get("name").raw_str() {
        "" if matches!(info.get("finish").raw_str(), "" | "tool-calls" | "unknown") => {}
        "" => emit(Event::TurnEnded(Ending::Success)),
        "MessageAbortedError" => emit(Event::TurnEnded(Ending::Cancelled)),
        name => {
            let message = error.get("data").get("message").str();
            fail_turn(message.as_deref().unwrap_or(name), emit);
        }
    }
}
