//! What the daemon sends of its own accord.

use serde::Deserialize;
use serde_json::{Value, from_value};

use super::items::{Identified, Item, ThreadStatus, WithThread};
use super::requests::{
    CommandApproval, FileChangeApproval, PermissionsApproval, Questions, Request, RequestContext,
    RequestId, Subject,
};

/// A notification or a request from the daemon.
pub enum Event {
    ThreadStarted(WithThread<Identified>),
    StatusChanged(StatusChanged),
    TurnStarted(TurnNotice),
    /// An item has started or is complete.
    Item(Box<ItemNotice>),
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
pub struct TurnNotice {
    pub thread_id: String,
    pub turn: Identified,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ItemNotice {
    pub thread_id: String,
    pub turn_id: Option<String>,
    pub item: Item,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestResolved {
    pub request_id: RequestId,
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
            "turn/started" => Self::TurnStarted(from_value(params)?),
            "item/started" | "item/completed" => Self::Item(from_value(params)?),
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
            "mcpServer/elicitation/request" => Subject::Elicitation(params.clone()),
            "item/permissions/requestApproval" => {
                Subject::Permissions(PermissionsApproval::deserialize(params)?)
            }
            _ => return Ok(Self::Other),
        };
        let context = RequestContext::deserialize(params)?;
        Ok(Self::Request(id, Box::new(Request { context, subject })))
    }
}
