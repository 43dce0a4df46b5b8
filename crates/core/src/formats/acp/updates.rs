//! Sends each of a session's updates to the code that reads it.

use super::calls::CallIds;
use super::session::Session;
use crate::event::{Emit, Event, MessageKind, Notice};
use crate::formats::common::unknown;
use crate::json::Json;

impl Session {
    pub fn read_update(&mut self, update: Json<'_>, call_ids: &mut CallIds, emit: &mut Emit<'_>) {
        let kind = update.get("sessionUpdate").raw_str();
        match kind {
            "user_message" | "user_message_chunk" => return self.read_user_message(update, emit),
            "replay_complete" => return self.end_replay(emit),
            _ => {}
        }
        self.end_user_message(emit);
        match kind {
            "state_update" => self.read_state(update, emit),
            _ if self.messages.is_repeating() => {}
            "agent_message" | "agent_message_chunk" => {
                self.start_work(emit);
                self.read_agents_message(MessageKind::Reply, update, emit);
            }
            "agent_thought" | "agent_thought_chunk" => {
                self.start_work(emit);
                self.read_agents_message(MessageKind::Thinking, update, emit);
            }
            "session_message" | "session_message_chunk" => self.read_session_message(update, emit),
            "tool_call" | "tool_call_update" | "tool_call_content_chunk" => {
                let id = call_ids.unique(&self.id, &update.get("toolCallId").text());
                // Version 2 starts a call with an update. A known call may end after its turn.
                if kind == "tool_call" || !self.calls.has(&id) {
                    self.start_work(emit);
                }
                self.calls.read_update(&id, update, emit);
            }
            "terminal_update" | "terminal_output_chunk" => {
                let id = update.get("terminalId").text();
                if self.calls.terminals.read_update(&id, update) {
                    self.calls.terminal_changed(&id, emit);
                }
            }
            "plan" | "plan_update" | "plan_removed" => {
                self.plans.read(&self.id, update, call_ids, emit)
            }
            "compaction_update" | "compaction_summary_chunk" => self.compactions.read(update, emit),
            "notice" => self.read_notice(update, emit),
            _ => unknown::record(&format!("session/update/{kind}"), update, emit),
        }
    }

    fn read_notice(&self, notice: Json<'_>, emit: &mut Emit<'_>) {
        let mut text = notice.get("title").text().into_owned();
        if let Some(description) = notice.get("description").non_blank() {
            text = format!("{text}: {description}");
        }
        // Between turns, an error would pass for a turn that was cut off.
        let is_error = notice.get("severity").raw_str() == "error" && self.turn.is_open;
        emit(Event::Notice(if is_error { Notice::Error(text) } else { Notice::Info(text) }));
    }
}
