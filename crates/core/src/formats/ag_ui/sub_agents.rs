//! Sub-agents, whose events are among their parent's.

use crate::event::{Amendment, Emit, Event, InlineAgent, Notice, ThreadName};
use crate::formats::common::stream::StreamState;
use crate::formats::common::{error_text, unknown};
use crate::json::Json;
use crate::state::Ending;

/// Those that have started and not ended.
#[derive(Default)]
pub struct SubAgents(Vec<InlineAgent>);

/// The sub-agent that an event or a message belongs to, if any.
pub fn owner_of(record: Json<'_>) -> Option<InlineAgent> {
    let key = record.get("subagentRunId").non_blank()?;
    Some(InlineAgent { key, call: record.get("parentToolCallId").non_blank() })
}

impl SubAgents {
    pub fn start(&mut self, record: Json<'_>, stream: &mut StreamState, emit: &mut Emit<'_>) {
        let Some(agent) = owner_of(record) else { return };
        let name = record.first_non_blank(&["name", "description"]);
        emit(Event::ThreadNamed(ThreadName::SubAgent(name.clone().unwrap_or(agent.key.clone()))));
        emit(Event::TurnPaused(false));
        if let Some(call) = &agent.call {
            stream.end_input(call, emit);
            emit(Event::AgentStarted { call, name });
        }
        if self.0.iter().all(|other| other.key != agent.key) {
            self.0.push(agent);
        }
    }

    pub fn end(&mut self, record: Json<'_>, stream: &mut StreamState, emit: &mut Emit<'_>) {
        // Without an owner, the event would end the parent's turn.
        let Some(owner) = owner_of(record) else { return };
        let ending = match record.get("outcome").kind() {
            _ if record.kind() == "SUBAGENT_ERROR" => {
                emit(Event::Notice(Notice::Error(error_text(&record.get("message").text()))));
                Ending::Error
            }
            "success" | "" => Ending::Success,
            "cancelled" => Ending::Cancelled,
            "suspended" => {
                emit(Event::TurnPaused(true));
                return;
            }
            kind => {
                unknown::record(&format!("SUBAGENT_FINISHED/{kind}"), record, emit);
                Ending::Interrupted
            }
        };
        let position = self.0.iter().position(|agent| agent.key == owner.key);
        let agent = position.map_or(owner, |position| self.0.remove(position));
        end_agent(agent, ending, stream, emit);
    }

    /// Ends those that were at work when their run was stopped or failed.
    pub fn end_all(&mut self, ending: Ending, stream: &mut StreamState, emit: &mut Emit<'_>) {
        for agent in self.0.drain(..) {
            end_agent(agent, ending, stream, emit);
        }
    }
}

fn end_agent(agent: InlineAgent, ending: Ending, stream: &mut StreamState, emit: &mut Emit<'_>) {
    if let Some(call) = &agent.call {
        // The call's own result, if one comes, has no mark of failure.
        if ending != Ending::Success {
            emit(Event::CallAmended(call, Amendment::Ended(ending)));
        }
        if !stream.has_ended(call) {
            stream.end_call(call, ending, Json::missing(), emit);
        }
    }
    emit(Event::ThreadSwitched(Some(agent)));
    emit(Event::TurnEnded(ending));
    emit(Event::ThreadSwitched(None));
}
