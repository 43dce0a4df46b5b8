//! The requests that the driver sends, and their results.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::items::{ItemEntry, Thread, Turn, WithThread};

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
    /// Turns to send with the result. No other call gives the items that are still under way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial_turns_page: Option<TurnsPage>,
}

/// A thread's newest turns.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TurnsPage {
    pub limit: u32,
    pub items_view: ItemsView,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Resumed {
    pub initial_turns_page: Option<List<Turn>>,
    pub collaboration_mode: Option<CurrentMode>,
}

#[derive(Deserialize)]
pub struct CurrentMode {
    pub mode: Mode,
}

impl Call for ResumeThread<'_> {
    const METHOD: &'static str = "thread/resume";
    type Result = Resumed;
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
    /// Without it, the items of all turns are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn_id: Option<&'a str>,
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
    Full,
}

impl Call for ListTurns<'_> {
    const METHOD: &'static str = "thread/turns/list";
    type Result = List<Turn>;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StartTurn<'a> {
    pub thread_id: &'a str,
    pub input: [UserInput<'a>; 1],
    pub client_user_message_id: &'a str,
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
    /// It comes back in the item that is made once the model is given the prompt.
    pub client_user_message_id: &'a str,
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

/// Lists the commands of a thread that are still running, whichever turn started them.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListTerminals<'a> {
    pub thread_id: &'a str,
}

impl Call for ListTerminals<'_> {
    const METHOD: &'static str = "thread/backgroundTerminals/list";
    type Result = List<Terminal>;
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Terminal {
    pub item_id: String,
    /// It is Codex's own number for the process, and not the system's.
    pub process_id: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TerminateTerminal<'a> {
    pub thread_id: &'a str,
    pub process_id: &'a str,
}

impl Call for TerminateTerminal<'_> {
    const METHOD: &'static str = "thread/backgroundTerminals/terminate";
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

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    /// The mode in which Codex changes files, as opposed to planning.
    Default,
    #[serde(other)]
    Other,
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
