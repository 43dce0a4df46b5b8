//! JSON-RPC with a hosted agent. Every message of either side is saved in the journal.

use std::io::{self, Write as _};

use agent_client_protocol_schema::v1::{self as acp, Request, RequestId, Response, SessionId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tooltrail_core::formats::acp::{HOST_NOTICE_METHOD, HostRemark};
use tooltrail_runtime::Logged as _;

use super::journal::Journal;
use super::process::{AgentProcess, RawMessage};

pub struct Connection {
    pub process: AgentProcess,
    pub journal: Journal,
    requests_sent: u64,
}

/// A request, a notification or a response. Only a response has no method, and only a notification
/// has no id.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Envelope {
    pub id: Option<RequestId>,
    pub method: Option<String>,
    pub params: Value,
    pub result: Value,
    pub error: Value,
}

impl Envelope {
    pub fn is_response_to(&self, id: &RequestId) -> bool {
        self.method.is_none() && self.id.as_ref() == Some(id)
    }

    /// Returns `None` unless it is a response that reports an error.
    pub fn error_text(&self) -> Option<String> {
        if self.error.is_null() {
            return None;
        }
        Some(self.error["message"].as_str().map_or_else(|| self.error.to_string(), str::to_owned))
    }
}

impl Connection {
    pub fn new(process: AgentProcess) -> Self {
        Self { process, journal: Journal::default(), requests_sent: 0 }
    }

    /// Saves a message as it came, and then reads it. One that cannot be read gives an empty
    /// envelope, which nothing acts on.
    pub fn record(&mut self, message: RawMessage) -> Envelope {
        self.journal.add(&message);
        let envelope = serde_json::from_value(Value::Object(message));
        envelope.or_debug("read a hosted agent's message").unwrap_or_default()
    }

    pub fn send_request(&mut self, method: &str, params: impl Serialize) -> io::Result<RequestId> {
        self.requests_sent += 1;
        // The ids are text, so that in the journal they differ from the agent's, which are numbers.
        let id = RequestId::Str(format!("tooltrail-{}", self.requests_sent));
        self.send(Request { id: id.clone(), method: method.into(), params: Some(params) })?;
        Ok(id)
    }

    pub fn respond(&mut self, id: RequestId, result: Value) -> io::Result<()> {
        self.send(Response::<Value, acp::Error>::Result { id, result })
    }

    /// As [`respond`](Self::respond), and saves `remark` with the response.
    pub fn respond_with_remark(
        &mut self,
        id: RequestId,
        result: Value,
        remark: &HostRemark,
    ) -> io::Result<()> {
        let message = to_raw(Response::<Value, acp::Error>::Result { id, result })?;
        let mut record = message.clone();
        if !remark.is_empty() {
            record.insert("tooltrail".to_owned(), serde_json::to_value(remark)?);
        }
        self.journal.add(&record);
        self.process.send(&message)
    }

    pub fn send(&mut self, message: impl Serialize) -> io::Result<()> {
        let message = to_raw(message)?;
        self.journal.add(&message);
        self.process.send(&message)
    }

    /// Shows a text in the session and on standard error. The agent is not sent it.
    pub fn tell_user(&mut self, session: &SessionId, text: &str) {
        print_for_user(text);
        let params = json!({"sessionId": session, "text": text});
        let notice = to_raw(json!({"method": HOST_NOTICE_METHOD, "params": params}));
        if let Some(notice) = notice.or_warn("save a notice") {
            self.journal.add(&notice);
        }
    }
}

/// The text may have the agent's words in it, so its control codes are spelled out.
pub fn print_for_user(text: &str) {
    let text = tooltrail_core::text::revealed(text);
    writeln!(io::stderr(), "tooltrail: {text}").or_debug("write to standard error");
}

fn to_raw(message: impl Serialize) -> io::Result<RawMessage> {
    let mut message: RawMessage = serde_json::from_value(serde_json::to_value(message)?)?;
    message.insert("jsonrpc".to_owned(), "2.0".into());
    Ok(message)
}
