//! OpenCode: a session's `info` with its `messages`.
//!
//! In OpenCode 1 a message is an `info` with its `parts`. In OpenCode 2 it has a `type`, and a
//! response holds its own `content`.
//!
//! An export is one such document. A host that follows the database gives a message as a record of
//! its own, and again when it has changed. It describes the tables that it does not know in a record
//! with the key `opencodeTables`.

mod calls;
mod conversation;
mod images;
mod injected;
mod report;
mod results;
mod tool_call;
mod tools;
mod version1;
mod version2;

use super::common::unknown;
use super::format::{self, Format, ListingRules};
use crate::event::{Emit, Event, Fact, Millis, UnknownKind};
use crate::json::Json;
use conversation::Conversation;

pub const FORMAT: Format = Format {
    name: "OpenCode",
    mark: "□",
    icon: "M3.5 2.5h9v11h-9zM6.5 7h3v3.5h-3z",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: tools::TOOLS,
    resume_command: |_| Some("opencode --session"),
    asks_through_hooks: false,
    has_own_prompt: true,
    // It exports and imports a sub-agent's session by itself.
    listing: ListingRules { lists_orphans: true, ..ListingRules::USUAL },
};

fn recognises(record: Json<'_>) -> bool {
    let is_session = record.get("info").get("id").raw_str().starts_with("ses")
        && record.get("messages").is_array();
    is_session || record.get("opencodeTables").is_object()
}

#[derive(Default)]
struct Reader {
    conversation: Conversation,
    version1: version1::Reader,
    version2: version2::Reader,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        if record.get("messages").is_array() {
            self.read_session(record, emit);
        } else if record.get("opencodeTables").is_object() {
            read_unknown_tables(record, emit);
        } else {
            self.read_message(record, emit);
        }
    }
}

impl Reader {
    fn read_session(&mut self, session: Json<'_>, emit: &mut Emit<'_>) {
        let info = session.get("info");
        self.conversation.read_info(info, emit);
        for message in session.get("messages").items() {
            self.read_message(message, emit);
        }
        self.version2.read_last_outcome(info, emit);
        self.conversation.mark_undone(info.get("revert"), emit);
    }

    fn read_message(&mut self, message: Json<'_>, emit: &mut Emit<'_>) {
        if message.get("info").is_object() {
            self.version1.read(message, &mut self.conversation, emit);
        } else if message.get("type").is_string() {
            self.version2.read(message, &mut self.conversation, emit);
        } else {
            unknown::record("", message, emit);
        }
    }
}

/// Each table comes as a made-up row, which has its columns and their types.
fn read_unknown_tables(record: Json<'_>, emit: &mut Emit<'_>) {
    emit(Event::Fact(Fact::Version(&record.get("version").text())));
    for (name, row) in record.get("opencodeTables").entries() {
        emit(Event::Unknown { kind: UnknownKind::Table, name: &name.text(), sample: row });
    }
}
