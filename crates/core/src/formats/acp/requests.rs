//! Matches responses to requests. Each side numbers its own, so an id alone is not enough.

use super::asks::Ask;
use crate::json::Json;

/// A record of one side alone has requests that are never answered. Only this many are kept.
const MAX_OPEN_REQUESTS: usize = 256;

#[derive(Default)]
pub struct Requests {
    open: Vec<Request>,
    /// False while the record has only the agent's messages.
    pub has_client_side: bool,
}

pub struct Request {
    /// JSON, as it was written.
    id: String,
    /// It is empty if the request names no session.
    pub session: String,
    pub purpose: Purpose,
}

/// What a request is for, with what is needed to read its response.
pub enum Purpose {
    NewSession {
        cwd: String,
    },
    Load,
    /// `message` is the id under which the prompt is shown.
    Prompt {
        message: u64,
    },
    Configure {
        model: Option<String>,
    },
    OtherOfClient,
    Ask(Ask),
    /// `card` is the id of the call that stands for the form.
    Form {
        card: String,
    },
    NewTerminal {
        command: String,
    },
    Terminal {
        id: String,
    },
    OtherOfAgent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Client,
    Agent,
}

impl Purpose {
    fn sender(&self) -> Side {
        match self {
            Self::NewSession { .. }
            | Self::Load
            | Self::Prompt { .. }
            | Self::Configure { .. }
            | Self::OtherOfClient => Side::Client,
            Self::Ask(_)
            | Self::Form { .. }
            | Self::NewTerminal { .. }
            | Self::Terminal { .. }
            | Self::OtherOfAgent => Side::Agent,
        }
    }
}

impl Requests {
    /// A notification has no id, and is not kept.
    pub fn add(&mut self, record: Json<'_>, purpose: Purpose) {
        self.has_client_side |= purpose.sender() == Side::Client;
        let id = record.get("id");
        if !id.exists() {
            return;
        }
        if self.open.len() == MAX_OPEN_REQUESTS {
            self.open.remove(0);
        }
        let session = record.get("params").get("sessionId").text().into_owned();
        self.open.push(Request { id: id.raw().to_owned(), session, purpose });
    }

    /// The request that `response` answers. If that could be either side's, it is the later one.
    pub fn take(&mut self, response: Json<'_>) -> Option<Request> {
        let side = self.side_answered_by(response.get("result"));
        let position = self.open.iter().rposition(|request| {
            request.id == response.get("id").raw()
                && side.is_none_or(|side| side == request.purpose.sender())
        })?;
        let request = self.open.remove(position);
        self.has_client_side |= request.purpose.sender() == Side::Agent;
        Some(request)
    }

    /// The session of each request that waits for the user.
    pub fn asking_sessions(&self) -> impl Iterator<Item = &str> {
        let is_ask =
            |request: &&Request| matches!(request.purpose, Purpose::Ask(_) | Purpose::Form { .. });
        self.open.iter().filter(is_ask).map(|request| request.session.as_str())
    }

    fn side_answered_by(&self, result: Json<'_>) -> Option<Side> {
        let agents_keys =
            ["stopReason", "messageId", "sessionId", "protocolVersion", "configOptions", "modes"];
        let clients_keys =
            ["outcome", "action", "terminalId", "output", "exitCode", "signal", "content"];
        if result.first_of(&clients_keys).exists() {
            Some(Side::Agent)
        } else if result.first_of(&agents_keys).exists() || !self.has_client_side {
            Some(Side::Client)
        } else {
            None
        }
    }
}
