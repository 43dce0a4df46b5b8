//! A fake of Codex's daemon: a WebSocket on a Unix socket in a scratch home.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::io::ErrorKind;
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde_json::{Value, json};
use tooltrail_runtime::{Signal, Task, Wakeup, lock};
use tungstenite::{Message, WebSocket};

use crate::support::{Home, wait_for};

const POLL_EVERY: Duration = Duration::from_millis(5);

pub struct Daemon {
    state: Arc<Mutex<State>>,
    _task: Task,
}

#[derive(Default)]
pub struct State {
    /// What `thread/read` gives, by id.
    pub threads: BTreeMap<String, Value>,
    /// What `thread/items/list` gives, newest first.
    pub items: Vec<Value>,
    /// The items that the running turn has so far, which only `thread/resume` gives.
    pub turn_items: Vec<Value>,
    /// The ids of the items whose commands run. Each is also the id of its process.
    pub terminals: Vec<&'static str>,
    pub has_left_plan_mode: bool,
    /// The method and the parameters of every call so far.
    calls: Vec<(String, Value)>,
    /// The requests that are sent again before the response to `thread/resume`.
    pub open_requests: Vec<Value>,
    pub refused_method: Option<&'static str>,
    /// A call of this method gets no response at all.
    pub ignored_method: Option<&'static str>,
    pub clients: usize,
    received: VecDeque<Value>,
    outgoing: Vec<Value>,
}

pub fn thread(id: &str, status: &str) -> Value {
    json!({"id": id, "sessionId": id, "parentThreadId": null, "ephemeral": false, "turns": [],
           "status": {"type": status, "activeFlags": []}, "model": "gpt", "reasoningEffort": "high"})
}

impl Daemon {
    pub fn start(home: &Home, threads: &[Value]) -> Self {
        let folder = home.environment.home.join(".codex/app-server-control");
        let path = folder.join("app-server-control.sock");
        fs::create_dir_all(folder).unwrap();
        if path.exists() {
            fs::remove_file(&path).unwrap();
        }
        let listener = UnixListener::bind(path).unwrap();
        listener.set_nonblocking(true).unwrap();

        let state = Arc::new(Mutex::new(State::default()));
        for thread in threads {
            lock(&state).threads.insert(thread["id"].as_str().unwrap().to_owned(), thread.clone());
        }
        let tasks_state = state.clone();
        let task = Task::spawn("fake daemon", move |signal| {
            while signal.sleep(POLL_EVERY) != Wakeup::Stopped {
                if let Ok((stream, _)) = listener.accept() {
                    lock(&tasks_state).clients += 1;
                    serve(stream, &tasks_state, signal);
                    lock(&tasks_state).clients -= 1;
                }
            }
        });
        Self { state, _task: task }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn send(&self, message: Value) {
        self.state().outgoing.push(message);
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    pub fn set_status(&self, id: &str, status: &str) {
        let status = json!({"type": status});
        self.state().threads.get_mut(id).unwrap()["status"] = status.clone();
        self.notify("thread/status/changed", json!({"threadId": id, "status": status}));
    }

    /// Tells that an item of the thread's running turn has started or is complete.
    pub fn send_item(&self, thread_id: &str, item: Value) {
        let is_open = item["status"] == "inProgress";
        let method = if is_open { "item/started" } else { "item/completed" };
        self.notify(method, json!({"threadId": thread_id, "turnId": "turn-1", "item": item}));
    }

    /// The text of each prompt that has been sent with `method`.
    pub fn prompts(&self, method: &str) -> Vec<String> {
        let state = self.state();
        let calls = state.calls.iter().filter(|(called, _)| called == method);
        calls.map(|(_, params)| params["input"][0]["text"].as_str().unwrap().to_owned()).collect()
    }

    pub fn count_of(&self, method: &str) -> usize {
        self.state().calls.iter().filter(|(called, _)| called == method).count()
    }

    /// Waits for a call of `method`, and returns its parameters. Earlier messages are discarded.
    #[track_caller]
    pub fn next_call(&self, method: &str) -> Value {
        self.next_message(method, |message| message["method"] == method)["params"].take()
    }

    /// Waits for the result of the request `id`. Earlier messages are discarded.
    #[track_caller]
    pub fn next_result(&self, id: usize) -> Value {
        self.next_message("a result", |message| message["id"] == id)["result"].take()
    }

    #[track_caller]
    fn next_message(&self, what: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        wait_for(what, || {
            let mut state = self.state();
            std::iter::from_fn(|| state.received.pop_front()).find(&is_wanted)
        })
    }
}

fn serve(stream: UnixStream, state: &Mutex<State>, signal: &Signal) {
    stream.set_nonblocking(false).unwrap();
    let Ok(mut socket) = tungstenite::accept(stream) else { return };
    socket.get_ref().set_read_timeout(Some(POLL_EVERY)).unwrap();
    while !signal.is_stopped() {
        match socket.read() {
            Ok(frame) => lock(state).receive(serde_json::from_slice(&frame.into_data()).unwrap()),
            Err(tungstenite::Error::Io(cause)) if cause.kind() == ErrorKind::WouldBlock => {}
            Err(_) => return,
        }
        let outgoing = std::mem::take(&mut lock(state).outgoing);
        if send_together(&mut socket, outgoing).is_err() {
            return;
        }
    }
}

/// The messages go in one write, so the client finds several of them in its buffer.
fn send_together(socket: &mut WebSocket<UnixStream>, all: Vec<Value>) -> tungstenite::Result<()> {
    for message in all {
        socket.write(Message::text(message.to_string()))?;
    }
    socket.flush()
}

impl State {
    fn receive(&mut self, message: Value) {
        let id = &message["id"];
        if let Some(method) = message["method"].as_str() {
            self.calls.push((method.to_owned(), message["params"].clone()));
        }
        if let Some(method) = message["method"].as_str()
            && !id.is_null()
            && self.ignored_method != Some(method)
        {
            let response = if self.refused_method == Some(method) {
                json!({"id": id, "error": {"code": -32600, "message": "refused"}})
            } else {
                json!({"id": id, "result": self.result_of(method, &message["params"])})
            };
            self.outgoing.push(response);
        }
        self.received.push_back(message);
    }

    fn result_of(&mut self, method: &str, params: &Value) -> Value {
        match method {
            "thread/loaded/list" => json!({"data": Vec::from_iter(self.threads.keys())}),
            "thread/read" => json!({"thread": self.threads[params["threadId"].as_str().unwrap()]}),
            "thread/turns/list" => json!({"data": [{"id": "turn-1"}]}),
            "thread/items/list" => {
                let entries: Value = self.items.iter().map(|item| json!({"item": item})).collect();
                json!({"data": entries})
            }
            "thread/resume" => {
                self.outgoing.extend(self.open_requests.clone());
                let turn =
                    json!({"id": "turn-1", "status": "inProgress", "items": self.turn_items});
                let mode = if self.has_left_plan_mode { "default" } else { "plan" };
                json!({"initialTurnsPage": {"data": [turn]}, "collaborationMode": {"mode": mode}})
            }
            "thread/backgroundTerminals/list" => {
                let terminals =
                    self.terminals.iter().map(|id| json!({"itemId": id, "processId": id}));
                json!({"data": terminals.collect::<Value>()})
            }
            "thread/backgroundTerminals/terminate" => {
                self.terminals.retain(|id| params["processId"] != *id);
                json!({"terminated": true})
            }
            _ => json!({}),
        }
    }
}
