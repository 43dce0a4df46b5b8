//! The messages of Codex's app-server protocol, as far as the driver uses them.
//!
//! Codex adds fields and values often. Unknown fields are ignored, each enum that is read has a
//! case for unknown values, and a field is required only if the driver can do nothing without it.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, from_value};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(untagged)]
pub enum RequestId {
    Number(i64),
    Text(String),
}

/// The parameters of a request that the driver sends.
pub trait Call: Serialize {
    const METHOD: &'static str;
    type Result: DeserializeOwned;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Initialize {
    pub client_info: ClientInfo,
    pub capabilities: ClientCapabilities,
}

#[derive(Serialize)]
pub struct ClientInfo {
    pub name: &'static str,
    pub version: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClientCapabilities {
    pub experimental_api: bool,
}

impl Call for Initialize {
    const METHOD: &'static str = "initialize";
    type Result = IgnoredAny;
}

#[derive(Serialize)]
pub struct ListLoadedThreads {}

impl Call for ListLoadedThreads {
    const METHOD: &'static str = "thread/loaded/list";
    type Result = List<String>;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadThread<'a> {
    pub thread_id: &'a str,
}

impl Call for ReadThread<'_> {
    const METHOD: &'static str = "thread/read";
    type Result = WithThread<Thread>;
}

/// Subscribes to a thread's items and requests. The daemon then sends its open requests again.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ResumeThread<'a> {
    pub thread_id: &'a str,
    pub exclude_turns: bool,
}

impl Call for ResumeThread<'_> {
    const METHOD: &'static str = "thread/resume";
    type Result = IgnoredAny;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Unsubscribe<'a> {
    pub thread_id: &'a str,
}

impl Call for Unsubscribe<'_> {
    const METHOD: &'static str = "thread/unsubscribe";
    type Result = IgnoredAny;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListItems<'a> {
    pub thread_id: &'a str,
    pub limit: u32,
    pub sort_direction: SortDirection,
}

#[derive(Serialize)]
pub enum SortDirection {
    #[serde(rename = "desc")]
    NewestFirst,
}

impl Call for ListItems<'_> {
    const METHOD: &'static str = "thread/items/list";
    type Result = List<ItemEntry>;
}

/// Lists a thread's turns, newest first.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListTurns<'a> {
    pub thread_id: &'a str,
    pub limit: u32,
    pub items_view: ItemsView,
}

/// How much of each turn's items a list of turns includes.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ItemsView {
    NotLoaded,
}

impl Call for ListTurns<'_> {
    const METHOD: &'static str = "thread/turns/list";
    type Result = List<Identified>;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StartTurn<'a> {
    pub thread_id: &'a str,
    pub input: [UserInput<'a>; 1],
    /// Without it, the thread stays in the mode that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collaboration_mode: Option<CollaborationMode>,
}

impl Call for StartTurn<'_> {
    const METHOD: &'static str = "turn/start";
    type Result = IgnoredAny;
}

/// Adds a prompt to the turn that is running.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SteerTurn<'a> {
    pub thread_id: &'a str,
    pub input: [UserInput<'a>; 1],
    pub expected_turn_id: &'a str,
}

impl Call for SteerTurn<'_> {
    const METHOD: &'static str = "turn/steer";
    type Result = IgnoredAny;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InterruptTurn<'a> {
    pub thread_id: &'a str,
    pub turn_id: &'a str,
}

impl Call for InterruptTurn<'_> {
    const METHOD: &'static str = "turn/interrupt";
    type Result = IgnoredAny;
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum UserInput<'a> {
    Text { text: &'a str },
}

#[derive(Serialize)]
pub struct CollaborationMode {
    pub mode: Mode,
    pub settings: ModeSettings,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    /// The mode in which Codex changes files, as opposed to planning.
    Default,
}

/// Unlike most of the protocol, these names are in snake case.
#[derive(Serialize)]
pub struct ModeSettings {
    pub model: Option<String>,
    pub reasoning_effort: Option<String>,
}

#[derive(Deserialize)]
pub struct List<T> {
    pub data: Vec<T>,
}

#[derive(Deserialize)]
pub struct WithThread<T> {
    pub thread: T,
}

/// A thread, a turn or an item of which only the id is needed.
#[derive(Deserialize)]
pub struct Identified {
    pub id: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Thread {
    /// For a sub-agent, this is the id of the thread at the top.
    pub session_id: Option<String>,
    pub parent_thread_id: Option<String>,
    pub ephemeral: bool,
    pub status: ThreadStatus,
    pub model: Option<String>,
    pub reasoning_effort: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ThreadStatus {
    NotLoaded,
    Active,
    /// The thread is loaded and has no turn running. This includes `systemError`.
    #[default]
    #[serde(other)]
    Idle,
}

#[derive(Deserialize)]
pub struct ItemEntry {
    pub item: Item,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Item {
    AgentMessage,
    Plan {
        #[serde(default)]
        text: String,
    },
    FileChange {
        id: String,
        changes: Vec<FileChange>,
    },
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FileChange {
    pub path: String,
    pub kind: ChangeKind,
    /// For a file that is added or deleted, this is its whole text.
    pub diff: String,
}

#[derive(Default, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ChangeKind {
    Add,
    Delete,
    Update {
        move_path: Option<String>,
    },
    #[default]
    #[serde(other)]
    Other,
}

/// A notification or a request from the daemon.
pub enum Event {
    ThreadStarted(WithThread<Identified>),
    StatusChanged(StatusChanged),
    ItemStarted(ItemNotice<Item>),
    ItemCompleted(ItemNotice<Identified>),
    /// A request was answered, by this client or another, or is no longer needed.
    RequestResolved(RequestResolved),
    Request(RequestId, Box<Request>),
    /// Any message that the driver has no use for.
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StatusChanged {
    pub thread_id: String,
    pub status: ThreadStatus,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ItemNotice<T> {
    pub thread_id: String,
    pub item: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestResolved {
    pub request_id: RequestId,
}

/// A request that waits for a person.
pub struct Request {
    pub context: RequestContext,
    pub subject: Subject,
}

/// The parameters that all such requests share.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestContext {
    pub thread_id: String,
    pub item_id: Option<String>,
    pub reason: Option<String>,
}

pub enum Subject {
    Command(CommandApproval),
    FileChange(FileChangeApproval),
    Questions(Questions),
    Permissions(PermissionsApproval),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CommandApproval {
    #[serde(flatten)]
    pub input: CommandInput,
    /// It is set if the request is about one of several programs that the item's command starts.
    pub approval_id: Option<String>,
    pub available_decisions: Option<Vec<Decision>>,
}

/// The part of a command's approval that is shown to the person.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CommandInput {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network_approval_context: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_permissions: Option<Value>,
    /// It is `command` for an ordinary command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileChangeApproval {
    /// A folder in which the agent also asks to write for the rest of the session.
    pub grant_root: Option<String>,
}

#[derive(Deserialize)]
pub struct Questions {
    pub questions: Vec<Question>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Question {
    pub id: String,
    pub question: String,
    /// Whether an answer may be typed in place of an option.
    pub is_other: Option<bool>,
    pub is_secret: Option<bool>,
    pub options: Option<Vec<QuestionOption>>,
}

#[derive(Deserialize)]
pub struct QuestionOption {
    pub label: String,
    pub description: Option<String>,
}

/// A request for wider permissions, or an MCP server's form.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PermissionsApproval {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permissions: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Decision {
    Accept,
    AcceptForSession,
    /// Also allows, from now on, the commands that start with these words.
    AcceptWithExecpolicyAmendment {
        execpolicy_amendment: Vec<String>,
        /// These are kept so that the decision goes back exactly as it was offered.
        #[serde(flatten)]
        other_fields: Map<String, Value>,
    },
    Decline,
    #[serde(untagged)]
    Other(Value),
}

/// The result that answers a [`Request`].
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum RequestResult {
    Decision(Decision),
    /// The keys are the ids of the questions.
    Answers(BTreeMap<String, Answers>),
}

#[derive(Serialize)]
pub struct Answers {
    pub answers: Vec<String>,
}

impl Event {
    /// A request has an `id`, and a notification has none.
    pub fn parse(method: &str, id: Option<RequestId>, params: Value) -> serde_json::Result<Self> {
        if let Some(id) = id {
            return Self::parse_request(method, id, &params);
        }
        Ok(match method {
            "thread/started" => Self::ThreadStarted(from_value(params)?),
            "thread/status/changed" => Self::StatusChanged(from_value(params)?),
            "item/started" => Self::ItemStarted(from_value(params)?),
            "item/completed" => Self::ItemCompleted(from_value(params)?),
            "serverRequest/resolved" => Self::RequestResolved(from_value(params)?),
            _ => Self::Other,
        })
    }

    fn parse_request(method: &str, id: RequestId, params: &Value) -> serde_json::Result<Self> {
        let subject = match method {
            "item/commandExecution/requestApproval" => {
                Subject::Command(CommandApproval::deserialize(params)?)
            }
            "item/fileChange/requestApproval" => {
                Subject::FileChange(FileChangeApproval::deserialize(params)?)
            }
            "item/tool/requestUserInput" => Subject::Questions(Questions::deserialize(params)?),
            "item/permissions/requestApproval" | "mcpServer/elicitation/request" => {
                Subject::Permissions(PermissionsApproval::deserialize(params)?)
            }
            _ => return Ok(Self::Other),
        };
        let context = RequestContext::deserialize(params)?;
        Ok(Self::Request(id, Box::new(Request { context, subject })))
    }
}
