//! Claude Code: session files, sub-agent files and `--output-format stream-json`.
//!
//! `parentUuid` makes a tree, but parallel calls fork it too. So records are
//! read in file order, and only a prompt's parent can mean a rewind.

mod result;
mod user;

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::common::error_text;
use super::format::{self, Format, ListingRules};
use crate::body::{self, Body};
use crate::classify::tools::Tool;
use crate::event::{Amendment, CallStart, Emit, Event, Fact, Lane, Notice, TitleRank, Tokens};
use crate::json::Json;
use crate::state::Ending;

const USAGE_KEYS: [&str; 4] =
    ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"];

pub const FORMAT: Format = Format {
    name: "Claude Code",
    mark: "*",
    icon: "M8 2v12M2 8h12M3.8 3.8l8.4 8.4M12.2 3.8l-8.4 8.4",
    recognises,
    new_reader: || Box::new(Reader::default()),
    tools: &[
        ("Monitor", Tool::Command),
        ("BashOutput", Tool::ShellOutput),
        ("BashOutputTool", Tool::ShellOutput),
        ("TaskOutput", Tool::ShellOutput),
        ("AgentOutputTool", Tool::ShellOutput),
        ("KillShell", Tool::ShellKill),
        ("KillBash", Tool::ShellKill),
        ("TaskStop", Tool::ShellKill),
        ("REPL", Tool::Script),
        ("NotebookRead", Tool::Read),
        ("NotebookEdit", Tool::Edit),
        ("Agent", Tool::Agent),
        ("Workflow", Tool::Agent),
        ("TaskCreate", Tool::TodoAdd),
        ("TaskUpdate", Tool::TodoUpdate),
        ("TaskList", Tool::TodoCheck),
        ("TaskGet", Tool::TodoCheck),
        ("AskUserQuestion", Tool::Ask),
        ("SlashCommand", Tool::Skill),
        ("Artifact", Tool::Publish),
    ],
    resume_command: |_| Some("claude --resume"),
    asks_through_hooks: true,
    listing: ListingRules { has_unmarked_forks: true, ..ListingRules::USUAL },
};

fn recognises(record: Json<'_>) -> bool {
    let has = |key: &str| !record.get(key).raw().is_empty();
    match record.kind() {
        "" => false,
        "user" | "assistant" => {
            has("message") && (has("uuid") || has("sessionId") || has("parent_tool_use_id"))
        }
        "system" => {
            has("subtype") && (has("uuid") || has("claude_code_version") || has("mcp_servers"))
        }
        "result" => has("session_id") && has("num_turns"),
        "summary" => has("leafUuid"),
        "file-history-snapshot" => has("snapshot"),
        "queue-operation" | "custom-title" | "ai-title" | "permission-mode" | "mode" => {
            has("sessionId")
        }
        _ => has("parentUuid"),
    }
}

#[derive(Default)]
pub struct Reader {
    /// Whether the whole file is a sub-agent's, which its first message tells.
    is_sub_agent: Option<bool>,
    seen: FxHashSet<u64>,
    /// The inline sub-agent of each record, where only `parentUuid` ties them together.
    lanes: FxHashMap<u64, String>,
    session_ids: Vec<String>,
    /// Titles for records not seen yet, which may be another session's.
    summaries: Vec<(u64, String)>,
    cwd: String,
    is_chained: bool,
    is_inheriting: bool,
    user: user::Reader,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<crate::event::Millis>, emit: &mut Emit<'_>) {
        let uuid = Some(record.get("uuid").tag()).filter(|uuid| !uuid.is_empty()).map(body::hash);
        if uuid.is_some_and(|uuid| !self.seen.insert(uuid)) {
            return;
        }
        let parent = record.get("parentUuid");
        let is_saved = !parent.raw().is_empty();
        let lane = self.lane(record, uuid);
        let is_main = lane.is_none();
        emit(Event::Lane(lane));
        if is_main && (is_saved || self.session_ids.is_empty()) {
            self.read_session(record, emit);
        }
        let title = |key: &str, rank: TitleRank, emit: &mut Emit<'_>| {
            emit(Event::Fact(Fact::Title(rank, &record.get(key).text())));
        };
        match record.kind() {
            "user" => {
                let from = parent.str().map(|uuid| body::hash(&uuid));
                let can_rewind = is_main && is_saved && (from.is_some() || self.is_chained);
                self.user.read(record, can_rewind.then_some(from), emit);
            }
            "assistant" => {
                read_assistant(record, emit);
                // A stream's messages hold counts from before they ended. Its result has the true ones.
                let is_stream = !is_saved && record.get("session_id").exists();
                read_usage(record.get("message"), !is_stream, emit);
            }
            "system" => read_system(record, emit),
            "attachment" => self.user.read_attachment(record.get("attachment"), emit),
            "queue-operation" => user::read_queued(&record.get("content").text(), emit),
            "progress" => self.read_progress(record, emit),
            "stream_event" => read_partial(record.get("event"), emit),
            "result" => read_result(record, emit),
            "custom-title" => title("customTitle", TitleRank::User, emit),
            "ai-title" => title("aiTitle", TitleRank::Agent, emit),
            "summary" if self.seen.contains(&body::hash(record.get("leafUuid").tag())) => {
                title("summary", TitleRank::Agent, emit);
            }
            "summary" => self.summaries.push((
                body::hash(record.get("leafUuid").tag()),
                record.get("summary").text().into(),
            )),
            "pr-link" => self.user.read_pull_request(record, emit),
            _ => {}
        }
        if let Some(uuid) = uuid.filter(|_| is_main && is_saved) {
            self.is_chained |= parent.exists();
            emit(Event::Anchor(uuid));
            for (_, summary) in self.summaries.iter().filter(|(leaf, _)| *leaf == uuid) {
                emit(Event::Fact(Fact::Title(TitleRank::Agent, summary)));
            }
        }
    }
}

impl Reader {
    fn lane(&mut self, record: Json<'_>, uuid: Option<u64>) -> Option<Lane> {
        let sidechain = record.get("isSidechain");
        if !sidechain.exists() {
            let call = record.get("parent_tool_use_id").filled()?;
            return Some(Lane { key: call.clone(), call: Some(call) });
        }
        // Some versions start a session's own file by warming up a sub-agent inline.
        let is_warm_up = || {
            !record.get("agentId").exists()
                && body::content(record.get("message").get("content")) == "Warmup"
        };
        if *self.is_sub_agent.get_or_insert_with(|| sidechain.is_true() && !is_warm_up())
            || !sidechain.is_true()
        {
            return None;
        }
        let key = record.get("agentId").filled().unwrap_or_else(|| {
            let inherited = self.lanes.get(&body::hash(record.get("parentUuid").tag())).cloned();
            let key = inherited.unwrap_or_else(|| record.get("uuid").text().into_owned());
            self.lanes.extend(uuid.map(|uuid| (uuid, key.clone())));
            key
        });
        Some(Lane { key, call: None })
    }

    fn read_session(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        let cwd = record.get("cwd");
        if cwd.raw() != self.cwd {
            cwd.raw().clone_into(&mut self.cwd);
            emit(Event::Fact(Fact::Cwd(&cwd.text())));
        }
        emit(Event::Fact(Fact::Branch(&record.get("gitBranch").text())));
        if record.get("forkedFrom").exists() != self.is_inheriting {
            self.is_inheriting = !self.is_inheriting;
            emit(Event::Inheriting(self.is_inheriting));
        }
        let id = record.any(&["sessionId", "session_id"]).tag();
        if id.is_empty() || self.session_ids.iter().any(|known| known == id) {
            return;
        }
        if self.is_sub_agent == Some(true) {
            let agent = record.get("agentId").tag();
            emit(Event::Fact(Fact::Id(&format!("agent-{agent}"))));
            emit(Event::Fact(Fact::Handle(agent)));
            emit(Event::Fact(Fact::Parent(id)));
        } else {
            emit(Event::Fact(Fact::Id(id)));
        }
        // Bookkeeping may carry the new id before the copied records that carry the old one.
        if record.get("uuid").exists() {
            if let Some(earlier) = self.session_ids.last() {
                emit(Event::Inherited(earlier));
            }
            self.session_ids.push(id.to_owned());
        }
    }

    fn read_progress(&mut self, record: Json<'_>, emit: &mut Emit<'_>) {
        let (data, call) = (record.get("data"), record.get("parentToolUseID").text());
        match data.kind() {
            "bash_progress" => {
                let output = data.any(&["fullOutput", "output"]).body(body::plain);
                emit(Event::CallAmended(&call, Amendment::Progress(output)));
            }
            "agent_progress" => {
                let (inner, agent) = (data.get("message"), data.get("agentId").filled());
                if let Some(agent) = agent {
                    emit(Event::CallAmended(&call, Amendment::Handle(agent)));
                }
                emit(Event::Lane(Some(Lane {
                    key: call.to_string(),
                    call: Some(call.into_owned()),
                })));
                match inner.kind() {
                    "assistant" => read_assistant(inner, emit),
                    "user" => self.user.read(inner, None, emit),
                    _ => {}
                }
                emit(Event::Lane(None));
            }
            _ => {}
        }
    }
}

fn read_assistant(record: Json<'_>, emit: &mut Emit<'_>) {
    let message = record.get("message");
    let (content, model, stop) =
        (message.get("content"), message.get("model").tag(), message.get("stop_reason").tag());
    if model == "<synthetic>" || record.get("isApiErrorMessage").is_true() {
        let text = body::content(content);
        if record.get("isApiErrorMessage").is_true()
            || record.get("error").exists()
            || text.starts_with("API Error")
        {
            emit(Event::Notice(Notice::Error(error_text(&text))));
            return emit(Event::TurnEnded(Ending::Error));
        }
        if text == "No response requested." {
            return;
        }
    } else {
        emit(Event::Fact(Fact::Model(model)));
    }
    let reply =
        |text: Cow<'_, str>| Event::Reply { text: text.into_owned(), may_end: stop != "tool_use" };
    if let Some(text) = content.str() {
        emit(reply(text));
    }
    for block in content.items() {
        match block.kind() {
            "text" if block.get("text").tag() == "(no content)" => {}
            "text" => emit(reply(block.get("text").text())),
            "thinking" | "redacted_thinking" => {
                emit(Event::Thinking(block.get("thinking").body(body::plain)))
            }
            "tool_use" | "server_tool_use" | "mcp_tool_use" => {
                let (id, name) = (block.get("id").text(), block.get("name").text());
                // A toolset is to its tools what an MCP server is.
                let full_name =
                    block.get("toolset_name").str().map(|set| format!("mcp__{set}__{name}"));
                let start = CallStart::new(&id, &name, block.get("input"));
                emit(Event::CallStarted(CallStart {
                    full_name: full_name.as_deref().unwrap_or(&name),
                    ..start
                }));
            }
            kind if kind.ends_with("tool_result") => result::read(block, Json::missing(), emit),
            kind => emit(Event::Notice(Notice::Unknown(kind.to_owned()))),
        }
    }
    match stop {
        "end_turn" | "stop_sequence" if content.items_of("tool_use").next().is_none() => {
            emit(Event::TurnEnded(Ending::Success));
        }
        "refusal" => emit(Event::TurnEnded(Ending::Error)),
        _ => {}
    }
}

/// One response is written as several records, each of which repeats its usage.
fn read_usage(message: Json<'_>, is_final: bool, emit: &mut Emit<'_>) {
    let usage = message.get("usage");
    let tokens = Tokens::read(usage, USAGE_KEYS);
    if tokens.input_total() > 0 {
        emit(Event::Fact(Fact::ContextUsed(tokens.input_total())));
    }
    if is_final && usage.is_object() {
        emit(Event::Usage(message.get("id").str().map(|id| body::hash(&id)), tokens));
    }
}

fn read_system(record: Json<'_>, emit: &mut Emit<'_>) {
    let content = record.get("content");
    match record.get("subtype").tag() {
        "init" => {
            emit(Event::Fact(Fact::Cwd(&record.get("cwd").text())));
            emit(Event::Fact(Fact::Model(&record.get("model").text())));
        }
        "turn_duration" | "stop_hook_summary" => emit(Event::TurnEnded(Ending::Success)),
        "compact_boundary" => emit(Event::Notice(Notice::Compacted { summary: Body::Empty })),
        "local_command" => _ = user::read_command(content, emit),
        "away_summary" => {
            let text = content.text();
            emit(Event::Notice(Notice::Recap(
                text.trim_end_matches("(disable recaps in /config)").trim().to_owned(),
            )));
        }
        "task_started" => {
            let handle = Amendment::Handle(record.get("task_id").text().into_owned());
            emit(Event::CallAmended(record.get("tool_use_id").tag(), handle));
        }
        "task_notification" => {
            let duration = record.get("usage").get("duration_ms").number();
            result::end_task(
                record.get("task_id").tag(),
                record.get("status").tag(),
                duration,
                emit,
            );
        }
        _ => {}
    }
}

/// With `--include-partial-messages`, a call is announced before its input is written.
fn read_partial(event: Json<'_>, emit: &mut Emit<'_>) {
    let block = event.get("content_block");
    if event.kind() == "content_block_start" && block.kind() == "tool_use" {
        let start = CallStart::new(block.get("id").tag(), block.get("name").tag(), Json::missing());
        emit(Event::CallStarted(CallStart { streaming: true, ..start }));
    }
}

fn read_result(record: Json<'_>, emit: &mut Emit<'_>) {
    if record.get("usage").is_object() {
        emit(Event::Usage(None, Tokens::read(record.get("usage"), USAGE_KEYS)));
    }
    let subtype = record.get("subtype").tag();
    if !record.get("is_error").is_true() && !subtype.starts_with("error") {
        return emit(Event::TurnEnded(Ending::Success));
    }
    let said = body::content(record.any(&["result", "errors"]));
    emit(Event::Notice(Notice::Error(if said.is_empty() {
        subtype.to_owned()
    } else {
        error_text(&said)
    })));
    emit(Event::TurnEnded(Ending::Error));
}
