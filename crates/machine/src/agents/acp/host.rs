//! Hosts an agent that speaks the Agent Client Protocol on its standard input and output.

use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::io::{BufRead as _, BufReader, Write as _};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::{Value, json};
use tooltrail_core::ask::{Answer, Capabilities};

use super::journal::Journal;
use super::requests;
use crate::asks::{AskPublisher, SocketFolder, UserCommand};
use crate::environment::Environment;
use crate::error::Error;

const PROTOCOL: u64 = 1;
const METHOD_NOT_FOUND: i32 = -32601;

enum Wake {
    Agent(Value),
    User,
    Closed,
}

pub struct Host {
    name: String,
    child: Child,
    wakes: Receiver<Wake>,
    owner: AskPublisher,
    journal: Journal,
    /// The session's id here, and at the agent.
    pub id: String,
    session: Value,
    pub path: PathBuf,
    sent: u64,
    /// The id of the prompt that the agent works on.
    turn: Option<Value>,
    queued: VecDeque<String>,
    /// The agent's open requests, by the ask's id.
    pending: HashMap<String, Value>,
}

impl Host {
    /// Returns once the agent has made a session in this folder.
    pub fn start(
        environment: &Environment,
        program: &OsString,
        args: &[OsString],
    ) -> Result<Self, Error> {
        let name = program.to_string_lossy().into_owned();
        let mut command = Command::new(program);
        command
            .args(args)
            .env(crate::integration::HOSTED_VARIABLE, "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn().map_err(|cause| Error::Agent {
            name: name.clone(),
            why: format!("could not be started: {cause}"),
        })?;
        let ((sender, wakes), output) = (mpsc::channel(), child.stdout.take());
        let user = sender.clone();
        thread::spawn(move || {
            let lines = output
                .into_iter()
                .flat_map(|output| BufReader::new(output).split(b'\n').map_while(Result::ok));
            let messages = lines
                .filter_map(|line| serde_json::from_str(&String::from_utf8_lossy(&line)).ok())
                .filter(Value::is_object);
            messages
                .map(Wake::Agent)
                .chain([Wake::Closed])
                .try_for_each(|wake| sender.send(wake).ok())
        });
        let mut host = Self {
            name,
            child,
            wakes,
            owner: AskPublisher::start(
                SocketFolder::of(environment),
                std::sync::Arc::new(move || _ = user.send(Wake::User)),
            )
            .map_err(|cause| Error::Agent {
                name: program.to_string_lossy().into_owned(),
                why: format!("could not be hosted: {cause}"),
            })?,
            journal: Journal::default(),
            id: String::new(),
            session: Value::Null,
            path: PathBuf::new(),
            sent: 0,
            turn: None,
            queued: VecDeque::new(),
            pending: HashMap::new(),
        };
        let about = json!({"name": "tooltrail", "version": env!("CARGO_PKG_VERSION")});
        let can = json!({"elicitation": {"form": {}}});
        let version = host.call(
            "initialize",
            json!({"protocolVersion": PROTOCOL, "clientInfo": about, "clientCapabilities": can}),
        )?["protocolVersion"]
            .clone();
        if version != PROTOCOL {
            return Err(
                host.failure(format!("speaks version {version} of the protocol, not {PROTOCOL}"))
            );
        }
        let cwd = &environment.working_folder;
        host.session = host.call("session/new", json!({"cwd": cwd.to_string_lossy(), "mcpServers": []}))?["sessionId"].clone();
        (host.id, host.path) = host
            .journal
            .begin(&environment.app_dirs.data, host.session.as_str().unwrap_or_default())?;
        Ok(host)
    }

    /// Returns when the agent ends.
    pub fn run(mut self) -> Result<(), Error> {
        loop {
            if let Some(text) = self.queued.pop_front_if(|_| self.turn.is_none()) {
                let params =
                    json!({"sessionId": self.session, "prompt": [{"type": "text", "text": text}]});
                self.turn = Some(self.request("session/prompt", params)?);
            }
            self.owner.asks.set_capabilities(
                &self.id,
                Capabilities { prompt: true, stop: self.turn.is_some() },
            );
            match self.wakes.recv() {
                Ok(Wake::Agent(message)) => self.read(message)?,
                Ok(Wake::User) => self
                    .owner
                    .asks
                    .take_commands()
                    .into_iter()
                    .try_for_each(|heard| self.obey(heard))?,
                Ok(Wake::Closed) | Err(_) => break,
            }
        }
        match self.child.wait() {
            Ok(status) if !status.success() => Err(self.failure(format!("ended with {status}"))),
            _ => Ok(()),
        }
    }

    fn failure(&self, why: String) -> Error {
        Error::Agent { name: self.name.clone(), why }
    }

    /// An agent that no longer reads is about to be seen to end.
    fn send(&mut self, mut message: Value) -> Result<(), Error> {
        message["jsonrpc"] = "2.0".into();
        self.journal.add(&message)?;
        self.child.stdin.as_mut().map(|input| input.write_all(format!("{message}\n").as_bytes()));
        Ok(())
    }

    /// The ids are text, so that they differ from the agent's.
    fn request(&mut self, method: &str, params: Value) -> Result<Value, Error> {
        self.sent += 1;
        let id = Value::from(format!("tooltrail-{}", self.sent));
        self.send(json!({"id": id, "method": method, "params": params})).map(|()| id)
    }

    fn call(&mut self, method: &str, params: Value) -> Result<Value, Error> {
        let id = self.request(method, params)?;
        while let Ok(Wake::Agent(message)) = self.wakes.recv() {
            self.read(message.clone())?;
            match message["error"]["message"].as_str() {
                _ if message["id"] != id || message["method"].is_string() => {}
                Some(error) => {
                    return Err(self.failure(format!("refused to start a session: {error}")));
                }
                None => return Ok(message["result"].clone()),
            }
        }
        Err(self.failure("ended before it had started a session".to_owned()))
    }

    fn read(&mut self, message: Value) -> Result<(), Error> {
        self.journal.add(&message)?;
        let (id, params) = (&message["id"], &message["params"]);
        match message["method"].as_str() {
            None if self.turn.take_if(|turn| turn == id).is_some() => self.cancel(|_| true),
            Some("$/cancel_request") => self.cancel(|request| request["id"] == params["requestId"]),
            Some(method) if !id.is_null() => match requests::ask(method, params) {
                Some(ask) => {
                    self.pending.insert(self.owner.asks.offer(&self.id, ask), message);
                    Ok(())
                }
                None if method == requests::PERMISSION => self.respond(&message, None),
                None => self.send(json!({"id": id, "error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}})),
            },
            None | Some(_) => Ok(()),
        }
    }

    fn respond(&mut self, request: &Value, answer: Option<&Answer>) -> Result<(), Error> {
        let result = requests::result(
            request["method"].as_str().unwrap_or_default(),
            &request["params"],
            answer,
        );
        self.send(json!({"id": request["id"], "result": result}))
    }

    fn cancel(&mut self, is_meant: impl Fn(&Value) -> bool) -> Result<(), Error> {
        let cancelled: Vec<(String, Value)> =
            self.pending.extract_if(|_, request| is_meant(request)).collect();
        cancelled.into_iter().try_for_each(|(ask, request)| {
            self.owner.asks.withdraw(&ask);
            self.respond(&request, None)
        })
    }

    fn stop(&mut self) -> Result<(), Error> {
        self.send(json!({"method": "session/cancel", "params": {"sessionId": self.session}}))?;
        self.cancel(|_| true)
    }

    fn obey(&mut self, heard: UserCommand) -> Result<(), Error> {
        match heard {
            UserCommand::Prompt { text, receipt, .. } => {
                self.queued.push_back(text);
                receipt.send(true);
            }
            UserCommand::Stop { receipt, .. } => {
                self.queued.clear();
                self.stop()?;
                receipt.send(true);
            }
            UserCommand::Answer(ask, answer) => {
                let Some(request) = self.pending.remove(&ask.id) else { return Ok(()) };
                self.respond(&request, Some(&answer))?;
                // A refusal takes no reason, and a turn no second prompt. So the turn is ended, and the reason starts the next.
                if let Answer::Reject { reason } = answer
                    && !reason.is_empty()
                {
                    self.queued.push_front(reason);
                    self.stop()?;
                }
            }
        }
        Ok(())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}
