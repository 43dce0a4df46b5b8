//! The agent's plans: to-do lists, or Markdown.

use super::calls::CallIds;
use crate::body;
use crate::classify::tools::Tool;
use crate::event::{CallStart, Emit, Event, MessageEdit, MessageKind, MessageUpdate, Outcome};
use crate::formats::common::unknown;
use crate::json::{Document, Json};

#[derive(Default)]
pub struct Plans {
    /// How many different to-do lists there have been.
    todo_list_count: usize,
    last_todo_list_hash: u64,
}

impl Plans {
    pub fn read(
        &mut self,
        session: &str,
        update: Json<'_>,
        call_ids: &mut CallIds,
        emit: &mut Emit<'_>,
    ) {
        let plan = update.get("plan").or(update);
        match plan.kind() {
            _ if plan.get("entries").is_array() => {
                self.read_todos(session, plan.get("entries"), call_ids, emit)
            }
            // Nobody is asked to approve it, so it is a reply. A removal has no content, and withdraws it.
            "markdown" | "" => {
                let id = body::hash(&format!("{session} plan {}", plan.get("planId").text()));
                let text = plan.get("content").text();
                emit(Event::Message(MessageUpdate::new(
                    id,
                    MessageKind::Reply,
                    MessageEdit::Replace,
                    &text,
                )));
            }
            kind => unknown::block(kind, plan, emit),
        }
    }

    /// Shows each new to-do list as a call that set it.
    fn read_todos(
        &mut self,
        session: &str,
        entries: Json<'_>,
        call_ids: &mut CallIds,
        emit: &mut Emit<'_>,
    ) {
        let input = format!(r#"{{"todos":{}}}"#, entries.raw());
        let hash = body::hash(&input);
        if hash == self.last_todo_list_hash {
            return;
        }
        self.last_todo_list_hash = hash;
        self.todo_list_count += 1;
        let id = call_ids.unique(session, &format!("plan#{}", self.todo_list_count));
        let input = Document::parse(&input);
        // The name is only for JSON, where every call has one.
        let start = CallStart::new(&id, "update_plan", input.root());
        emit(Event::CallStarted(CallStart { tool: Some(Tool::Todo), is_implied: true, ..start }));
        emit(Event::CallEnded(&id, Outcome::default()));
    }
}
