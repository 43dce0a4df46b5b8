//! Codex rollouts, in the bare layout of early versions and the wrapped one since.
//!
//! A rollout tells most things twice: as the items that the model saw, and as
//! events for the user's screen. Calls come from the items, and the events add
//! what the items leave out.

mod agents;
mod calls;
mod messages;
mod output;
mod processes;
mod reports;
mod scripts;

use super::common::error_text;
use super::format::{self, Format, ListingRules};
use crate::body::{self, Body};
use crate::classify::tools::Tool;
use crate::event::{Emit, Event, Fact, Notice, TitleRank, Tokens, Typed};
use crate::json::Json;
use crate::state::Ending;

pub const FORMAT: Format = Format {
    name: "Codex",
    mark: "◇",
    icon: "M8 1.8l5.4 3.1v6.2L8 14.2l-5.4-3.1V4.9zM5.5 6.5 7 8 5.5 9.5M8.5 9.5h2",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: &[
        ("exec_command", Tool::Command),
        ("shell_command", Tool::Command),
        ("local_shell", Tool::Command),
        ("container.exec", Tool::Command),
        ("unified_exec", Tool::Command),
        ("write_stdin", Tool::ShellInput),
        ("exec", Tool::Script),
        ("js_repl", Tool::Script),
        ("list_dir", Tool::List),
        ("grep_files", Tool::Grep),
        ("web__run", Tool::WebSearch),
        ("spawn_agent", Tool::Agent),
        ("wait_agent", Tool::AgentWait),
        ("send_input", Tool::AgentMessage),
        ("followup_task", Tool::AgentMessage),
        ("assign_task", Tool::AgentMessage),
        ("resume_agent", Tool::AgentMessage),
        ("close_agent", Tool::AgentClose),
        ("interrupt_agent", Tool::AgentClose),
        ("update_plan", Tool::Todo),
        ("request_user_input", Tool::Ask),
        ("image_generation", Tool::ImageMake),
        ("image_gen", Tool::ImageMake),
        ("image_gen__imagegen", Tool::ImageMake),
        ("view_image", Tool::ImageView),
        ("wait", Tool::Wait),
    ],
    resume_command: |_| Some("codex resume"),
    asks_through_hooks: false,
    listing: ListingRules::USUAL,
};

fn recognises(record: Json<'_>) -> bool {
    match record.kind() {
        "session_meta" | "response_item" | "event_msg" | "turn_context" => {
            record.get("payload").is_object()
        }
        "" => {
            ["id", "timestamp", "instructions"].iter().all(|key| !record.get(key).raw().is_empty())
        }
        _ => false,
    }
}

#[derive(Default)]
pub struct Reader {
    /// The number of records before this one.
    index: usize,
    id: String,
    /// A fork replays its parent, until its first own turn.
    fork: Option<Fork>,
    /// Its first token total includes history that is kept in another file.
    continues: bool,
    messages: messages::Messages,
    calls: calls::Calls,
}

struct Fork {
    parent: String,
    first_own_ordinal: Option<u64>,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<crate::event::Millis>, emit: &mut Emit<'_>) {
        let payload = record.get("payload");
        let ordinal = record.get("ordinal").number::<u64>();
        self.end_replay(
            |fork| fork.first_own_ordinal.is_some_and(|first| ordinal >= Some(first)),
            emit,
        );
        match record.kind() {
            // A fork also replays its parent's header. The first one is the file's own.
            "session_meta" | "" if self.id.is_empty() => self.read_header(payload.or(record), emit),
            "turn_context" => {
                emit(Event::Fact(Fact::Model(&payload.get("model").text())));
                emit(Event::Fact(Fact::Cwd(&payload.get("cwd").text())));
            }
            "compacted" => {
                let summary = payload.get("message");
                let summary =
                    if summary.tag().is_empty() { Body::Empty } else { summary.body(body::plain) };
                emit(Event::Notice(Notice::Compacted { summary }));
            }
            "event_msg" => self.read_event(payload, emit),
            "response_item" => self.read_item(payload, false, emit),
            _ if !payload.exists() => self.read_item(record, true, emit),
            _ => {}
        }
        self.index += 1;
    }
}

impl Reader {
    fn read_header(&mut self, header: Json<'_>, emit: &mut Emit<'_>) {
        self.id = header.get("id").text().into_owned();
        emit(Event::Fact(Fact::Id(&self.id)));
        emit(Event::Fact(Fact::Cwd(&header.get("cwd").text())));
        emit(Event::Fact(Fact::Branch(&header.get("git").get("branch").text())));
        let source = header.get("source").get("subagent");
        if source.exists() {
            let spawn = source.get("thread_spawn");
            emit(Event::Fact(Fact::Parent(
                &spawn.get("parent_thread_id").or(header.get("parent_thread_id")).text(),
            )));
            emit(Event::Fact(Fact::Handle(&self.id)));
            emit(Event::Fact(Fact::Handle(&spawn.get("agent_path").text())));
        }
        if let Some(base) = header.get("history_base").get("thread_id").filled() {
            self.continues = true;
            emit(Event::Notice(Notice::Continues(base)));
        }
        let first_own_ordinal = header.get("subagent_history_start_ordinal").number();
        self.fork =
            header.get("forked_from_id").filled().map(|parent| Fork { parent, first_own_ordinal });
    }

    fn end_replay(&mut self, has_ended: impl FnOnce(&mut Fork) -> bool, emit: &mut Emit<'_>) {
        if let Some(fork) = self.fork.take_if(has_ended).filter(|_| !self.continues) {
            emit(Event::Inherited(&fork.parent));
        }
    }

    fn read_item(&mut self, item: Json<'_>, is_bare: bool, emit: &mut Emit<'_>) {
        let kind = item.kind();
        if kind == "message" && item.get("role").tag() != "assistant" {
            return self.messages.read_input(item, is_bare, emit);
        }
        self.messages.flush(emit);
        match kind {
            "message" => self.messages.read_reply(item, emit),
            "agent_message" => agents::read_message(item, emit),
            "reasoning" => {
                let text = if item.get("summary").items().next().is_some() {
                    "summary"
                } else {
                    "content"
                };
                emit(Event::Thinking(item.get(text).body(body::content)));
            }
            _ if kind.ends_with("_call") => self.calls.start(item, self.index, emit),
            _ if kind.ends_with("_output") => self.calls.end(item, emit),
            _ => {}
        }
    }

    fn read_event(&mut self, event: Json<'_>, emit: &mut Emit<'_>) {
        match event.kind() {
            "task_started" | "turn_started" => {
                // Both ids are UUIDv7, so they sort by time.
                let turn = event.get("turn_id").tag();
                let is_own = turn.get(14..15) == Some("7") && *turn > *self.id;
                self.end_replay(|_| is_own, emit);
                self.messages.start_turn();
                emit(Event::TurnStarted);
                if let Some(window) = event.get("model_context_window").number() {
                    emit(Event::Fact(Fact::ContextWindow(window)));
                }
            }
            "task_complete" | "turn_complete" if !event.get("error").exists() => {
                self.end_turn(Ending::Success, emit)
            }
            "task_complete" | "turn_complete" | "error" => {
                self.messages.flush(emit);
                let error = event.get("error").or(event);
                emit(Event::Notice(Notice::Error(error_text(
                    &error.get("message").or(error).text(),
                ))));
                self.end_turn(Ending::Error, emit);
            }
            "turn_aborted" => self.end_turn(Ending::Cancelled, emit),
            "token_count" => self.read_usage(event.get("info"), emit),
            "thread_rolled_back" => {
                emit(Event::RolledBack(event.get("num_turns").number().unwrap_or(0)))
            }
            "thread_name_updated" => {
                emit(Event::Fact(Fact::Title(TitleRank::User, &event.get("thread_name").text())))
            }
            "item_completed" => self.read_event(event.get("item"), emit),
            "user_message" | "UserMessage" => self.messages.read_prompt(event, emit),
            "agent_message" | "AgentMessage" | "Plan" => {
                self.messages.read_shown_reply(event, emit)
            }
            "entered_review_mode" | "EnteredReviewMode" => {
                let command = format!("/review {}", event.get("user_facing_hint").text())
                    .trim_end()
                    .to_owned();
                emit(Event::Notice(Notice::Typed(Typed { command, ..Typed::default() })));
            }
            _ => {
                agents::read_event(event, emit);
                self.calls.read_report(event, emit);
            }
        }
    }

    fn end_turn(&mut self, ending: Ending, emit: &mut Emit<'_>) {
        self.messages.flush(emit);
        emit(Event::TurnEnded(ending));
    }

    fn read_usage(&mut self, info: Json<'_>, emit: &mut Emit<'_>) {
        let read = |key: &str| {
            let given = Tokens::read(
                info.get(key),
                ["input_tokens", "cached_input_tokens", "", "output_tokens"],
            );
            Tokens { input: given.input.saturating_sub(given.cache_read), ..given }
        };
        if !info.get("total_token_usage").is_object() {
            return;
        }
        let (total, last) = (read("total_token_usage"), read("last_token_usage"));
        if std::mem::take(&mut self.continues) {
            self.fork = None;
            emit(Event::UsageInherited(total.combine(last, u64::saturating_sub)));
        }
        emit(Event::UsageTotal(total));
        emit(Event::Fact(Fact::ContextUsed(last.input_total())));
    }
}
