//! The responses of both sides.

use super::requests::{Purpose, Request};
use super::turn;
use super::{HostRemark, Reader};
use crate::event::{Emit, Event, Fact, Notice};
use crate::formats::common::unknown;
use crate::json::Json;
use crate::state::Ending;

/// The error code with which an agent asks the client to log in.
const AUTH_REQUIRED: i64 = -32000;

impl Reader {
    pub(super) fn read_response(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        let result = record.get("result");
        let error = record.get("error");
        if !result.is_present() && !error.is_present() {
            if !record.get("tooltrail").exists() {
                unknown::record(record.kind(), record, emit);
            }
            return;
        }
        let Some(Request { session, purpose, .. }) = self.requests.take(record) else {
            self.read_response_without_request(record, emit);
            return;
        };
        let remark = HostRemark::read(record);
        match purpose {
            Purpose::Ask(ask) => {
                self.sessions.enter(&session, emit).read_answer(&ask, result, &remark, emit)
            }
            Purpose::Form { card } => {
                self.sessions.enter(&session, emit).read_form_result(&card, result, &remark, emit)
            }
            Purpose::NewTerminal { command } => {
                let id = result.get("terminalId").text();
                self.sessions.find(&session, emit).calls.terminals.set_command(&id, command);
            }
            Purpose::Terminal { id } => {
                let calls = &mut self.sessions.enter(&session, emit).calls;
                calls.terminals.read_clients_report(&id, result);
                calls.terminal_changed(&id, emit);
            }
            Purpose::OtherOfAgent => {}
            Purpose::Prompt { message } => {
                self.sessions.is_v2 |= result.get("messageId").exists();
                self.sessions.enter(&session, emit).read_prompt_response(message, record, emit);
            }
            Purpose::Load => {
                if self.sessions.find(&session, emit).has_content {
                    self.sessions.enter(&session, emit).end_replay(emit);
                }
                self.read_setup(&session, record, emit);
            }
            Purpose::NewSession { cwd } => {
                let id = result.get("sessionId").text();
                if !error.exists() {
                    self.sessions.set_cwd(&id, &cwd, emit);
                }
                self.read_setup(&id, record, emit);
            }
            Purpose::Configure { model: Some(model) } if !error.exists() => {
                self.sessions.set_model(&session, model, emit);
            }
            Purpose::Configure { .. } | Purpose::OtherOfClient => {
                self.read_setup(&session, record, emit)
            }
        }
    }

    /// The record has only the agent's side, or starts after the request.
    fn read_response_without_request(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        let result = record.get("result");
        let id = result.get("sessionId").text();
        if result.get("stopReason").exists() || record.get("error").exists() {
            self.sessions.enter_busiest(emit).end_turn_as_told(result.or(record), emit);
            return;
        }
        if !id.is_empty() {
            self.sessions.find(&id, emit);
        } else if result.first_of(&["configOptions", "modes", "models"]).exists()
            || result.entries().next().is_none()
        {
            // This may answer a load, and nothing else says where a replay ends.
            self.sessions.end_replays(emit);
        }
        self.read_setup(&id, record, emit);
    }

    /// Reads a response that describes the agent or a session.
    fn read_setup(&mut self, session: &str, record: Json<'_>, emit: &mut Emit<'_>) {
        let error = record.get("error");
        if error.exists() {
            self.read_setup_error(session, error, emit);
            return;
        }
        let result = record.get("result");
        self.sessions.is_v2 |= result.get("protocolVersion").count() >= 2;
        let agent = result.first_of(&["agentInfo", "info"]);
        emit(Event::ThreadSwitched(None));
        emit(Event::Fact(Fact::AgentName(
            &agent.first_non_blank(&["title", "name"]).unwrap_or_default(),
        )));
        emit(Event::Fact(Fact::Version(&agent.get("version").text())));
        self.sessions.read_model(session, result, emit);
    }

    /// A request that fails during a turn does not end the turn.
    fn read_setup_error(&mut self, session: &str, error: Json<'_>, emit: &mut Emit<'_>) {
        let is_in_turn = self.sessions.enter_for_notice(session, emit);
        self.awaits_login = !is_in_turn && error.get("code").number() == Some(AUTH_REQUIRED);
        emit(Event::Checkpoint);
        emit(Event::Notice(Notice::Error(turn::error_message(error))));
        if !is_in_turn {
            emit(Event::TurnEnded(Ending::Error));
        }
    }
}
