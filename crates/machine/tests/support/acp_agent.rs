//! A hosted agent that the test itself plays.
//!
//! The hosted process is a shell that copies its standard input and output to and from two named
//! pipes, and the test holds their other ends.

#![allow(dead_code)]

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead as _, BufReader, Write as _};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};
use tooltrail_machine::Error;
use tooltrail_machine::agents::acp::{Host, HostOptions};

use crate::support::Home;

pub const SESSION: &str = "hosted-session";
const RELAY_SCRIPT: &str = r#"exec 3<&0; cat <&3 >"$1" & exec cat "$2""#;

pub struct Agent {
    from_host: BufReader<File>,
    to_host: File,
    host: JoinHandle<Result<(), Error>>,
    pub journal: PathBuf,
}

impl Agent {
    /// Returns once the host has asked for a session and has been given one.
    pub fn start(home: &Home) -> Self {
        let mut agent = Self::initialized(home, json!([]), HostOptions::default());
        agent.give_session(home);
        agent
    }

    /// Returns once the host has been told of the agent's ways to sign in.
    pub fn initialized(home: &Home, auth_methods: Value, options: HostOptions) -> Self {
        let environment = home.environment.clone();
        let from_host = environment.home.join("from-host");
        let to_host = environment.home.join("to-host");
        assert!(Command::new("mkfifo").args([&from_host, &to_host]).status().unwrap().success());
        let mut args: Vec<OsString> = vec!["-c".into(), RELAY_SCRIPT.into(), "sh".into()];
        args.extend([from_host.clone().into(), to_host.clone().into()]);

        let journal = environment.app_dirs.data.join(format!("hosted/{SESSION}.jsonl"));
        let host =
            thread::spawn(move || Host::start(&environment, &"sh".into(), &args, options)?.run());
        let mut agent = Self {
            from_host: BufReader::new(File::open(from_host).unwrap()),
            to_host: File::options().write(true).open(to_host).unwrap(),
            host,
            journal,
        };
        let initialize = agent.next_call("initialize");
        assert_eq!(initialize["params"]["clientCapabilities"]["elicitation"], json!({"form": {}}));
        let about = json!({"protocolVersion": 1, "agentInfo": {"name": "Has no version"},
                           "authMethods": auth_methods});
        agent.send(json!({"id": initialize["id"], "result": about}));
        agent
    }

    pub fn give_session(&mut self, home: &Home) {
        let new_session = self.next_call("session/new");
        assert_eq!(new_session["params"], json!({"cwd": home.environment.home, "mcpServers": []}));
        self.send(json!({"id": new_session["id"], "result": {"sessionId": SESSION}}));
    }

    pub fn write(&mut self, text: &str) {
        self.to_host.write_all(text.as_bytes()).unwrap();
    }

    pub fn send(&mut self, message: Value) {
        self.write(&format!("{message}\n"));
    }

    pub fn request(&mut self, id: usize, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
    }

    pub fn ask_permission(&mut self, id: usize, call: Value) {
        let options = json!([
            {"optionId": "ever", "name": "Always", "kind": "allow_always"},
            {"optionId": "odd", "name": "Odd", "kind": "of_a_later_version"},
            {"optionId": "yes", "name": "Allow", "kind": "allow_once"},
            {"optionId": "no", "name": "Refuse", "kind": "reject_once"},
        ]);
        self.ask_with_options(id, call, options);
    }

    pub fn ask_with_options(&mut self, id: usize, call: Value, options: Value) {
        let params = json!({"sessionId": SESSION, "toolCall": call, "options": options});
        self.request(id, "session/request_permission", params);
    }

    pub fn update_call(&mut self, mut update: Value) {
        update["sessionUpdate"] = "tool_call_update".into();
        let params = json!({"sessionId": SESSION, "update": update});
        self.send(json!({"jsonrpc": "2.0", "method": "session/update", "params": params}));
    }

    pub fn say(&mut self, text: &str) {
        let content = json!({"type": "text", "text": text});
        let update = json!({"sessionUpdate": "agent_message_chunk", "content": content});
        self.send(json!({"method": "session/update", "params": {"update": update}}));
    }

    pub fn next_message(&mut self) -> Value {
        let mut line = String::new();
        self.from_host.read_line(&mut line).unwrap();
        serde_json::from_str(&line).expect("the host has ended")
    }

    #[track_caller]
    pub fn next_call(&mut self, method: &str) -> Value {
        let message = self.next_message();
        assert_eq!(message["method"], method);
        message
    }

    #[track_caller]
    pub fn next_result(&mut self, id: usize) -> Value {
        let mut message = self.next_message();
        assert_eq!(message["id"], id);
        message["result"].take()
    }

    /// Ends the agent, and returns what the host's `run` returned.
    pub fn end(self) -> Result<(), Error> {
        drop(self.to_host);
        self.host.join().unwrap()
    }
}

pub fn selected(option: &str) -> Value {
    json!({"outcome": {"outcome": "selected", "optionId": option}})
}

/// The records of a journal. It panics if any line is torn.
pub fn records_in(journal: &Path) -> Vec<Value> {
    let text = fs::read_to_string(journal).unwrap();
    assert!(text.ends_with('\n'));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
