//! The daemon's requests, each of which waits for a person.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(untagged)]
pub enum RequestId {
    Number(i64),
    Text(String),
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
    /// The parameters of an MCP server's form, or of the approval of a call to one of its tools.
    Elicitation(Value),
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

/// A request for wider permissions.
#[derive(Deserialize)]
pub struct PermissionsApproval {
    pub permissions: Map<String, Value>,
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
