//! Joins Codex's daemon as a second client. Of the tooltrails that run, one does this for all.
//!
//! Invariant: a thread is subscribed to only while it works. A subscriber keeps it loaded, and
//! Codex must be able to let it go when its terminal closes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tooltrail_core::ask::{Answer, Ask, AskContent, AskKind, Capabilities};

use super::rpc::Rpc;
use super::{discovery, requests};
use crate::asks::{AskPublisher, SocketFolder, UserCommand};
use crate::environment::Environment;
use tooltrail_runtime::{Signal, Task};

/// What Codex's own terminal says to carry out a plan.
const IMPLEMENT: &str = "Implement the plan.";

struct Thread {
    /// Its own id, or for a sub-agent that of the thread at the top.
    session: String,
    is_active: bool,
    is_subscribed: bool,
}

struct Pending {
    thread: String,
    /// It is null for a plan, which is not a request.
    request: Value,
    decisions: Vec<Value>,
}

struct Link {
    rpc: Rpc,
    owner: AskPublisher,
    threads: HashMap<String, Thread>,
    /// By the ask's id.
    pending: HashMap<String, Pending>,
    /// The changes of each item that is about to make some.
    changes: HashMap<String, Value>,
}

/// Joins the daemon whenever there is one, for as long as the process runs.
pub fn start(environment: &Environment) -> Task {
    let socket = discovery::home(environment).join("app-server-control/app-server-control.sock");
    let folder = SocketFolder::of(environment);
    Task::supervise("codex driver", Signal::default(), move |signal| {
        while !signal.is_stopped() {
            if let Some(_held) =
                socket.exists().then(|| folder.try_lock(&socket.to_string_lossy())).flatten()
            {
                Rpc::connect(&socket).and_then(|rpc| run(rpc, &folder, signal));
            }
            signal.sleep(Duration::from_secs(1));
        }
    })
}

fn run(mut rpc: Rpc, folder: &SocketFolder, signal: &Signal) -> Option<()> {
    let about = json!({"name": "tooltrail", "version": env!("CARGO_PKG_VERSION")});
    rpc.call(
        "initialize",
        json!({"clientInfo": about, "capabilities": {"experimentalApi": true}}),
    )?;
    rpc.send(&json!({"method": "initialized"}))?;
    let loaded = rpc.call("thread/loaded/list", json!({}))?;
    let owner = AskPublisher::start(folder.clone(), Arc::new(|| {})).ok()?;
    let mut link = Link {
        rpc,
        owner,
        threads: HashMap::new(),
        pending: HashMap::new(),
        changes: HashMap::new(),
    };
    loaded["data"].as_array()?.iter().filter_map(Value::as_str).try_for_each(|id| link.meet(id))?;
    while !signal.is_stopped() {
        let message = link.rpc.next()?;
        link.read(&message)?;
        link.owner.asks.take_commands().into_iter().try_for_each(|heard| link.obey(heard))?;
    }
    Some(())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Link {
    fn meet(&mut self, id: &str) -> Option<()> {
        let thread = self.rpc.call("thread/read", json!({"threadId": id}))?["thread"].take();
        // A short-lived thread writes the title.
        if thread.is_null() || thread["ephemeral"] == true {
            return Some(());
        }
        let parent =
            self.threads.get(text(&thread["parentThreadId"])).map(|parent| &*parent.session);
        let session = parent
            .or(thread["sessionId"].as_str().filter(|_| thread["parentThreadId"].is_string()))
            .unwrap_or(id);
        self.threads.insert(
            id.to_owned(),
            Thread { session: session.to_owned(), is_active: true, is_subscribed: false },
        );
        self.set_status(id, &thread["status"])
    }

    fn set_status(&mut self, id: &str, status: &Value) -> Option<()> {
        let Some(thread) = self.threads.get_mut(id) else { return self.meet(id) };
        let (is_active, is_loaded) = (status["type"] == "active", status["type"] != "notLoaded");
        let (has_turned, is_top) = (
            std::mem::replace(&mut thread.is_active, is_active) != is_active,
            thread.session == id,
        );
        if thread.is_subscribed != is_active {
            let method = if is_active { "thread/resume" } else { "thread/unsubscribe" };
            // A new thread cannot be resumed until it has a file. An ask changes its status, so this is tried again.
            let result = self.rpc.call(method, json!({"threadId": id, "excludeTurns": true}))?;
            thread.is_subscribed = is_active && !result.is_null();
        }
        if is_top {
            self.owner
                .asks
                .set_capabilities(id, Capabilities { prompt: is_loaded, stop: is_active });
        }
        if has_turned || !is_loaded {
            self.withdraw(|pending| pending.thread == id);
        }
        if !is_loaded {
            self.threads.remove(id);
        } else if has_turned && !is_active && is_top {
            self.offer_plan(id)?;
        }
        Some(())
    }

    fn withdraw(&mut self, is_meant: impl Fn(&Pending) -> bool) {
        self.pending
            .extract_if(|_, pending| is_meant(pending))
            .for_each(|(id, _)| _ = self.owner.asks.withdraw(&id));
    }

    /// A plan is no request. It is the last thing in a turn that has ended.
    fn offer_plan(&mut self, id: &str) -> Option<()> {
        let last = self.rpc.call(
            "thread/items/list",
            json!({"threadId": id, "limit": 2, "sortDirection": "desc"}),
        )?;
        let items = last["data"].as_array().into_iter().flatten().map(|entry| &entry["item"]);
        let mut said =
            items.take_while(|item| item["type"] == "plan" || item["type"] == "agentMessage");
        if let Some(plan) = said.find(|item| item["type"] == "plan") {
            let ask =
                Ask::new(AskContent::Plan { text: text(&plan["text"]).to_owned(), file: None });
            let pending =
                Pending { thread: id.to_owned(), request: Value::Null, decisions: Vec::new() };
            self.pending.insert(self.owner.asks.offer(id, ask), pending);
        }
        Some(())
    }

    fn read(&mut self, message: &Value) -> Option<()> {
        let (params, request) = (&message["params"], &message["id"]);
        let (id, item) = (text(&params["threadId"]), &params["item"]);
        match text(&message["method"]) {
            "thread/started" => self.meet(text(&params["thread"]["id"]))?,
            "thread/status/changed" => self.set_status(id, &params["status"])?,
            "item/started" if item["type"] == "fileChange" => {
                self.changes.insert(text(&item["id"]).to_owned(), item["changes"].clone());
            }
            "item/completed" => _ = self.changes.remove(text(&item["id"])),
            "serverRequest/resolved" => {
                self.withdraw(|pending| pending.request == params["requestId"])
            }
            _ if request.is_null()
                || self.pending.values().any(|pending| pending.request == *request) => {}
            method => {
                let asked =
                    requests::ask(method, params, self.changes.get(text(&params["itemId"])));
                if let Some(((ask, decisions), thread)) = asked.zip(self.threads.get(id)) {
                    let pending =
                        Pending { thread: id.to_owned(), request: request.clone(), decisions };
                    self.pending.insert(self.owner.asks.offer(&thread.session, ask), pending);
                }
            }
        }
        Some(())
    }

    fn obey(&mut self, heard: UserCommand) -> Option<()> {
        match heard {
            UserCommand::Prompt { session, text, receipt } => {
                receipt.send(self.prompt(&session, &text, None)?)
            }
            UserCommand::Stop { session, receipt } => {
                let params = json!({"threadId": session, "turnId": self.turn_of(&session)?});
                receipt.send(!self.rpc.call("turn/interrupt", params)?.is_null());
            }
            UserCommand::Answer(ask, answer) => {
                let Some(Pending { thread, request, decisions }) = self.pending.remove(&ask.id)
                else {
                    return Some(());
                };
                // A refusal takes no reason, so that is said as a prompt.
                match (&answer, ask.kind() == AskKind::Plan) {
                    (Answer::Approve { .. }, true) => {
                        self.prompt(&thread, IMPLEMENT, Some("default"))?
                    }
                    (Answer::Reject { reason }, _) if !reason.is_empty() => {
                        self.prompt(&thread, reason, None)?
                    }
                    _ => false,
                };
                if ask.kind() != AskKind::Plan {
                    self.rpc.send(&json!({"id": request, "result": requests::result(&ask, &answer, &decisions)}))?;
                }
            }
        }
        Some(())
    }

    fn turn_of(&mut self, id: &str) -> Option<Value> {
        let params = json!({"threadId": id, "limit": 1, "itemsView": "notLoaded"});
        Some(self.rpc.call("thread/turns/list", params)?["data"][0]["id"].clone())
    }

    /// Returns whether Codex took it.
    fn prompt(&mut self, id: &str, text: &str, mode: Option<&str>) -> Option<bool> {
        let mut params = json!({"threadId": id, "input": [{"type": "text", "text": text}]});
        if self.threads.get(id).is_some_and(|thread| thread.is_active) {
            params["expectedTurnId"] = self.turn_of(id)?;
            return Some(!self.rpc.call("turn/steer", params)?.is_null());
        }
        if let Some(mode) = mode {
            let thread = self.rpc.call("thread/read", json!({"threadId": id}))?["thread"].take();
            let settings =
                json!({"model": thread["model"], "reasoning_effort": thread["reasoningEffort"]});
            params["collaborationMode"] = json!({"mode": mode, "settings": settings});
        }
        Some(!self.rpc.call("turn/start", params)?.is_null())
    }
}
