//! A running `tooltrail serve`, and a client for its routes.

use std::collections::BTreeSet;
use std::io::{BufRead as _, BufReader};
use std::process::Command;

use serde_json::{Value, json};
use ureq::http::{Request, Response};

use crate::harness::Home;
use crate::support::{Process, TIMEOUT, items, objects_with, parse};

pub struct Server {
    pub process: Process,
    /// For example `http://127.0.0.1:4747`.
    pub origin: String,
    pub token: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub content_type: String,
    pub body: String,
}

/// A stream of server-sent events.
pub struct Events(BufReader<ureq::BodyReader<'static>>);

impl Server {
    /// Returns once every session has been indexed.
    pub fn serve(home: &Home) -> Self {
        let mut command = home.command(&["serve", "--port", "0"]);
        let server = Self::start(command.env("PATH", std::env::var_os("PATH").unwrap()));
        server.wait_until_indexed();
        server
    }

    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        Self::of(Process::start(command))
    }

    #[track_caller]
    pub fn of(process: Process) -> Self {
        let address = process.line();
        let (origin, token) = address.trim_end().split_once("/#token=").unwrap();
        Self { process, origin: origin.to_owned(), token: token.to_owned() }
    }

    fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Response<ureq::Body> {
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .timeout_global(Some(TIMEOUT));
        let agent = ureq::Agent::from(config.build());
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.origin));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        if method == "GET" {
            agent.run(request.body(()).unwrap()).unwrap()
        } else {
            agent.run(request.body(body).unwrap()).unwrap()
        }
    }

    /// Sends just these headers, so it has no token unless they hold one.
    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let mut response = self.send(method, path, headers, body);
        Reply {
            status: response.status().as_u16(),
            content_type: response.body().mime_type().unwrap_or_default().to_owned(),
            body: response.body_mut().read_to_string().unwrap(),
        }
    }

    pub fn bearer(&self) -> String {
        format!("Bearer {}", self.token)
    }

    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path, &[("Authorization", &self.bearer())], "")
    }

    pub fn post(&self, path: &str, body: &Value) -> Reply {
        let bearer = self.bearer();
        let headers = [("Authorization", &*bearer), ("Content-Type", "application/json")];
        self.request("POST", path, &headers, &body.to_string())
    }

    #[track_caller]
    pub fn events(&self, path: &str) -> Events {
        let response = self.send("GET", path, &[("Authorization", &self.bearer())], "");
        assert_eq!(response.status(), 200, "{path}");
        assert_eq!(response.body().mime_type(), Some("text/event-stream"));
        Events(BufReader::new(response.into_body().into_reader()))
    }

    pub fn wait_until_indexed(&self) {
        self.sidebar("");
    }

    /// The first event of the sidebar that comes after indexing.
    pub fn sidebar(&self, query: &str) -> Value {
        self.events(&format!("/api/sidebar?{query}")).until(|event| event["indexing"].is_null())
    }

    /// The first event of a session, which has its whole outline.
    pub fn outline(&self, session: &str) -> Value {
        self.events(&format!("/api/sessions/{session}/events")).next()
    }

    /// Loads every part that `value` refers to, and every part that those refer to.
    pub fn load_parts(&self, session: &str, value: &Value) -> Value {
        let mut requested = BTreeSet::new();
        let mut parts = Vec::new();
        let mut latest = value.clone();
        loop {
            let mut keys = Vec::new();
            for reference in objects_with(&latest, "rev") {
                let key = reference["key"].as_str().unwrap().to_owned();
                if requested.insert(key.clone()) {
                    keys.push(key);
                }
            }
            if keys.is_empty() {
                return Value::Array(parts);
            }
            latest = self.post(&format!("/api/sessions/{session}/parts"), &json!(keys)).json();
            parts.extend_from_slice(items(&latest));
        }
    }

    /// Waits until a card of the session can be answered, and returns its controls.
    pub fn wait_for_controls(&self, session: &str) -> Value {
        let mut events = self.events(&format!("/api/sessions/{session}/events"));
        loop {
            let parts = self.load_parts(session, &events.next());
            if let Some(controls) = objects_with(&parts, "ask").first() {
                return (*controls).clone();
            }
        }
    }

    /// Waits until the session's agent takes a follow-up prompt, and returns all that it takes.
    pub fn wait_until_prompts_are_taken(&self, session: &str) -> Value {
        let mut events = self.events(&format!("/api/sessions/{session}/events"));
        events.until(|update| update["header"]["takes"]["prompt"] == true)["header"]["takes"].take()
    }
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!((self.status, &*self.content_type), (200, "application/json"), "{}", self.body);
        parse(&self.body)
    }

    #[track_caller]
    pub fn assert_ok(&self) {
        assert_eq!(self.status, 200, "{}", self.body);
    }
}

impl Events {
    /// The data of the next event that has no name. The release sends no other.
    #[track_caller]
    pub fn next(&mut self) -> Value {
        let mut data = String::new();
        let mut is_named = false;
        loop {
            let mut line = String::new();
            assert_ne!(self.0.read_line(&mut line).unwrap(), 0, "the stream has ended");
            if let Some(more) = line.strip_prefix("data:") {
                data += more;
            } else if let Some(name) = line.strip_prefix("event:") {
                is_named = name.trim() != "message";
            } else if line.trim().is_empty() {
                if !is_named && !data.is_empty() {
                    return parse(&data);
                }
                data.clear();
                is_named = false;
            }
        }
    }

    #[track_caller]
    pub fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let event = self.next();
            if is_wanted(&event) {
                return event;
            }
        }
    }
}
