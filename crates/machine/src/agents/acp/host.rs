//! Hosts an agent that speaks the Agent Client Protocol on its standard input and output.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use agent_client_protocol_schema::ProtocolVersion;
use agent_client_protocol_schema::v1::{
    self as acp, AGENT_METHOD_NAMES, CancelNotification, CancelRequestNotification,
    ClientCapabilities, ElicitationCapabilities, ElicitationFormCapabilities, Implementation,
    InitializeRequest, InitializeResponse, NewSessionRequest, NewSessionResponse, Notification,
    PROTOCOL_LEVEL_METHOD_NAMES, PromptRequest, Request, RequestId, Response, SessionId,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tooltrail_protocol::{Answer, Capabilities};
use tooltrail_runtime::Logged as _;

use super::journal::Journal;
use super::process::{AgentProcess, RawMessage, Received};
use super::requests::{self, Handling, UserRequest};
use crate::asks::{AskPublisher, SocketFolder, UserCommand};
use crate::environment::Environment;
use crate::error::Error;
use crate::platform::poll::WakePipe;

const PROTOCOL_VERSION: ProtocolVersion = ProtocolVersion::V1;
/// Further prompts are refused while this many wait for the turn to end.
const MAX_QUEUED_PROMPTS: usize = 64;
/// Further requests are cancelled while this many wait for an answer.
const MAX_OPEN_REQUESTS: usize = 1024;

/// Dropping it kills the agent.
pub struct Host {
    /// The session's id in tooltrail.
    pub id: String,
    /// The file in which the session is saved.
    pub path: PathBuf,
    /// The agent's program, for messages.
    name: String,
    process: AgentProcess,
    publisher: AskPublisher,
    /// It is woken by a command from a surface.
    wake_pipe: WakePipe,
    journal: Journal,
    /// The session's id at the agent. It is empty until the session has started.
    agents_session_id: SessionId,
    requests_sent: u64,
    /// The id of the prompt that the agent works on.
    current_turn: Option<RequestId>,
    queued_prompts: VecDeque<String>,
    open_requests: Vec<OpenRequest>,
}

/// One of the agent's requests that waits for an answer.
struct OpenRequest {
    id: RequestId,
    ask_id: String,
    request: UserRequest,
}

/// A request, a notification or a response. Only a response has no method, and only a notification
/// has no id.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<String>,
    params: Value,
    result: Value,
    error: Value,
}

/// Why hosting has failed. Each text follows the agent's name in a sentence.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("could not be started: {0}")]
    Spawn(io::Error),
    #[error("could not be hosted: {0}")]
    Io(#[from] io::Error),
    #[error("speaks version {0} of the protocol, not {PROTOCOL_VERSION}")]
    OtherVersion(Value),
    #[error("refused to start a session: {0}")]
    SessionRefused(String),
    #[error("did not give its session an id")]
    NoSessionId,
    #[error("ended before it had started a session")]
    EndedEarly,
    #[error("ended with {0}")]
    Ended(std::process::ExitStatus),
}

impl Failure {
    fn of_agent(self, name: &str) -> Error {
        Error::Agent { name: name.to_owned(), why: self.to_string() }
    }
}

impl Host {
    /// Returns once the agent has started a session in the working folder.
    pub fn start(
        environment: &Environment,
        program: &OsString,
        args: &[OsString],
    ) -> Result<Self, Error> {
        let failed = |failure: Failure| failure.of_agent(&program.to_string_lossy());
        let mut host = Self::spawn(environment, program, args).map_err(failed)?;
        host.initialize().map_err(failed)?;
        host.agents_session_id = host.new_session(&environment.working_folder).map_err(failed)?;
        let (id, path) =
            host.journal.begin(&environment.app_dirs.data, &host.agents_session_id.0)?;
        host.id = id;
        host.path = path;
        Ok(host)
    }

    /// Returns when the agent ends.
    pub fn run(mut self) -> Result<(), Error> {
        self.relay().map_err(|failure| failure.of_agent(&self.name))
    }

    fn spawn(
        environment: &Environment,
        program: &OsString,
        args: &[OsString],
    ) -> Result<Self, Failure> {
        let process = AgentProcess::spawn(program, args).map_err(Failure::Spawn)?;
        let wake_pipe = WakePipe::new()?;
        let publisher = AskPublisher::start(SocketFolder::of(environment), wake_pipe.waker())?;
        Ok(Self {
            id: String::new(),
            path: PathBuf::new(),
            name: program.to_string_lossy().into_owned(),
            process,
            publisher,
            wake_pipe,
            journal: Journal::default(),
            agents_session_id: SessionId::new(""),
            requests_sent: 0,
            current_turn: None,
            queued_prompts: VecDeque::new(),
            open_requests: Vec::new(),
        })
    }

    fn initialize(&mut self) -> Result<(), Failure> {
        let forms = ElicitationCapabilities::new().form(ElicitationFormCapabilities::new());
        let request = InitializeRequest::new(PROTOCOL_VERSION)
            .client_info(Implementation::new("tooltrail", env!("CARGO_PKG_VERSION")))
            .client_capabilities(ClientCapabilities::new().elicitation(forms));
        let result = self.call(AGENT_METHOD_NAMES.initialize, request)?;
        let response =
            InitializeResponse::deserialize(&result).or_debug("read the agent's version");
        if response.is_none_or(|response| response.protocol_version != PROTOCOL_VERSION) {
            return Err(Failure::OtherVersion(result["protocolVersion"].clone()));
        }
        Ok(())
    }

    fn new_session(&mut self, folder: &Path) -> Result<SessionId, Failure> {
        // JSON cannot hold a path that is not UTF-8.
        let request = NewSessionRequest::new(folder.to_string_lossy().into_owned());
        let result = self.call(AGENT_METHOD_NAMES.session_new, request)?;
        let response = NewSessionResponse::deserialize(result).or_debug("read the session's id");
        Ok(response.ok_or(Failure::NoSessionId)?.session_id)
    }

    /// Sends one of the requests that start a session, and waits for its result.
    fn call(&mut self, method: &str, params: impl Serialize) -> Result<Value, Failure> {
        let id = self.send_request(method, params)?;
        loop {
            let message = match self.process.receive(&self.wake_pipe, None)? {
                Received::Message(message) => self.record(message),
                Received::Nothing => continue,
                Received::End => return Err(Failure::EndedEarly),
            };
            if message.method.is_none() && message.id.as_ref() == Some(&id) {
                return match message.error["message"].as_str() {
                    Some(why) => Err(Failure::SessionRefused(why.to_owned())),
                    None => Ok(message.result),
                };
            }
            self.handle_message(message)?;
        }
    }

    /// Passes the agent's requests to the surfaces, and their commands to the agent, until it ends.
    fn relay(&mut self) -> Result<(), Failure> {
        loop {
            for command in self.publisher.asks.take_commands() {
                self.handle_command(command)?;
            }
            self.start_next_turn()?;
            let capabilities = Capabilities { prompt: true, stop: self.current_turn.is_some() };
            self.publisher.asks.set_capabilities(&self.id, capabilities);

            match self.process.receive(&self.wake_pipe, self.journal.retry_delay())? {
                Received::Message(message) => {
                    let message = self.record(message);
                    self.handle_message(message)?;
                }
                Received::Nothing => self.journal.write_backlog(),
                Received::End => break,
            }
        }
        match self.process.wait_for_exit().or_warn("learn how the hosted agent ended") {
            Some(status) if !status.success() => Err(Failure::Ended(status)),
            Some(_) | None => Ok(()),
        }
    }

    fn start_next_turn(&mut self) -> io::Result<()> {
        if self.current_turn.is_none()
            && let Some(text) = self.queued_prompts.pop_front()
        {
            let prompt = PromptRequest::new(self.agents_session_id.clone(), vec![text.into()]);
            self.current_turn = Some(self.send_request(AGENT_METHOD_NAMES.session_prompt, prompt)?);
        }
        Ok(())
    }

    /// Saves a message as it came, and then reads it. One that cannot be read gives an empty
    /// envelope, which nothing acts on.
    fn record(&mut self, message: RawMessage) -> Envelope {
        self.journal.add(&message);
        let envelope = serde_json::from_value(Value::Object(message));
        envelope.or_debug("read a hosted agent's message").unwrap_or_default()
    }

    fn handle_message(&mut self, message: Envelope) -> io::Result<()> {
        match (message.method, message.id) {
            (Some(method), _) if method == PROTOCOL_LEVEL_METHOD_NAMES.cancel_request => {
                self.handle_cancellation(message.params)
            }
            (Some(method), Some(id)) => self.handle_request(id, &method, message.params),
            // The response to a prompt ends its turn.
            (None, Some(id)) if self.current_turn.as_ref() == Some(&id) => {
                self.current_turn = None;
                self.cancel_requests(|_| true)
            }
            // The surfaces read everything else from the journal.
            _ => Ok(()),
        }
    }

    fn handle_cancellation(&mut self, params: Value) -> io::Result<()> {
        match CancelRequestNotification::deserialize(params).or_debug("read a cancellation") {
            Some(cancelled) => self.cancel_requests(|open| open.id == cancelled.request_id),
            None => Ok(()),
        }
    }

    fn handle_request(&mut self, id: RequestId, method: &str, params: Value) -> io::Result<()> {
        let request = match requests::handling_of(method, params) {
            Handling::AskUser(request) => request,
            Handling::Respond(result) => return self.send(Response::new(id, result)),
        };
        if self.open_requests.len() >= MAX_OPEN_REQUESTS {
            tracing::warn!("cancelled a hosted agent's request, since too many are open");
            return self.respond(id, request.cancellation());
        }
        let mut ask = request.ask();
        // The call's own card is drawn from the file, which may not have all of the call yet.
        if self.journal.is_behind() {
            ask.stands_alone = true;
        }
        let ask_id = self.publisher.asks.offer(&self.id, ask);
        self.open_requests.push(OpenRequest { id, ask_id, request });
        Ok(())
    }

    fn cancel_requests(&mut self, should_cancel: impl Fn(&OpenRequest) -> bool) -> io::Result<()> {
        let cancelled: Vec<OpenRequest> =
            self.open_requests.extract_if(.., |open| should_cancel(open)).collect();
        for open in cancelled {
            self.publisher.asks.withdraw(&open.ask_id);
            self.respond(open.id, open.request.cancellation())?;
        }
        Ok(())
    }

    fn handle_command(&mut self, command: UserCommand) -> io::Result<()> {
        match command {
            UserCommand::Answer(ask, answer) => self.answer(&ask.id, answer)?,
            UserCommand::Prompt { text, receipt, .. } => {
                let has_room = self.queued_prompts.len() < MAX_QUEUED_PROMPTS;
                if has_room {
                    self.queued_prompts.push_back(text);
                }
                receipt.send(has_room);
            }
            UserCommand::Stop { receipt, .. } => {
                self.queued_prompts.clear();
                self.stop_turn()?;
                receipt.send(true);
            }
        }
        Ok(())
    }

    fn answer(&mut self, ask_id: &str, answer: Answer) -> io::Result<()> {
        let Some(position) = self.open_requests.iter().position(|open| open.ask_id == ask_id)
        else {
            return Ok(());
        };
        let open = self.open_requests.remove(position);
        self.respond(open.id, open.request.result(&answer))?;
        // The protocol takes no reason with a rejection, and no second prompt during a turn. So the
        // turn is stopped, and the reason starts the next one.
        if let Answer::Reject { reason, .. } = answer
            && !reason.is_empty()
        {
            // The reason may go one past the limit, so that it displaces no prompt. More are lost
            // only if an agent goes on asking after its turn was stopped.
            self.queued_prompts.truncate(MAX_QUEUED_PROMPTS);
            self.queued_prompts.push_front(reason);
            self.stop_turn()?;
        }
        Ok(())
    }

    fn stop_turn(&mut self) -> io::Result<()> {
        self.send(Notification {
            method: AGENT_METHOD_NAMES.session_cancel.into(),
            params: Some(CancelNotification::new(self.agents_session_id.clone())),
        })?;
        self.cancel_requests(|_| true)
    }

    fn send_request(&mut self, method: &str, params: impl Serialize) -> io::Result<RequestId> {
        self.requests_sent += 1;
        // The ids are text, so that in the journal they differ from the agent's, which are numbers.
        let id = RequestId::Str(format!("tooltrail-{}", self.requests_sent));
        self.send(Request { id: id.clone(), method: method.into(), params: Some(params) })?;
        Ok(id)
    }

    fn respond(&mut self, id: RequestId, result: Value) -> io::Result<()> {
        self.send(Response::<Value, acp::Error>::Result { id, result })
    }

    fn send(&mut self, message: impl Serialize) -> io::Result<()> {
        let mut message: RawMessage = serde_json::from_value(serde_json::to_value(message)?)?;
        message.insert("jsonrpc".to_owned(), "2.0".into());
        self.journal.add(&message);
        self.process.send(&message)
    }
}
