//! Storage in memory, Claude Code's records, and a way to wait.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tooltrail_core::Lang;
use tooltrail_core::event::Millis;
use tooltrail_protocol::{Ask, AskContent};
use tooltrail_runtime::{clock, lock};

use crate::{ChatState, Config, Pairing, SavedQueue, Storage, StorageError};

pub const SESSION: &str = "s";
pub const OWNER: i64 = 42;
/// A made-up key, in two pieces so that no scanner takes this file for a leak.
pub const SECRET: &str = concat!("ghp", "_Zk8Qw3Rt7Yp2Lm5Xc9Vb4Nh6Jd1Fg0Sa7Ue3");
/// Only a test that fails waits this long.
const GIVE_UP_AFTER: Duration = Duration::from_secs(60);

/// Calls `find` until it returns something.
#[track_caller]
pub fn wait_for<T>(mut find: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = find() {
            return found;
        }
        assert!(began.elapsed() < GIVE_UP_AFTER, "what the test waits for has not happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    wait_for(|| is_done().then_some(()));
}

pub fn pairing() -> Pairing {
    Pairing {
        token: "1:secret-key".to_owned(),
        // It is no address, so that no request leaves unless a test names its own server.
        server: String::new(),
        bot: "trail_bot".to_owned(),
        chat: OWNER,
        user: OWNER,
        has_topics: false,
    }
}

#[derive(Default)]
pub struct MemoryStorage {
    pub state: Mutex<ChatState>,
    pub queue: Mutex<SavedQueue>,
    pub is_queue_unreadable: AtomicBool,
    pub is_locked: Arc<AtomicBool>,
    pub panics_at_next_save: AtomicBool,
    /// Each report that has been made through [`config`](Self::config).
    pub reports: Mutex<Vec<Option<String>>>,
}

struct HeldLock(Arc<AtomicBool>);

impl Drop for HeldLock {
    fn drop(&mut self) {
        self.0.store(false, Ordering::SeqCst);
    }
}

impl MemoryStorage {
    pub fn config(self: &Arc<Self>, api_server: Option<String>) -> Config {
        let storage = self.clone();
        let report = Arc::new(move |trouble| lock(&storage.reports).push(trouble));
        Config { storage: self.clone(), api_server, lang: Lang::En, report }
    }

    /// Waits for a report of a trouble that has this text, and returns all of it.
    #[track_caller]
    pub fn wait_for_trouble(&self, text: &str) -> String {
        wait_for(|| {
            lock(&self.reports).iter().flatten().find(|trouble| trouble.contains(text)).cloned()
        })
    }
}

impl Storage for MemoryStorage {
    fn pairing(&self) -> Result<Option<Pairing>, StorageError> {
        Ok(Some(pairing()))
    }

    fn save_pairing(&self, _pairing: &Pairing) -> Result<(), StorageError> {
        Err("no test here changes the pairing".into())
    }

    fn chat_state(&self) -> Result<ChatState, StorageError> {
        Ok(lock(&self.state).clone())
    }

    fn save_chat_state(&self, state: &ChatState) -> Result<(), StorageError> {
        assert!(!self.panics_at_next_save.swap(false, Ordering::SeqCst), "a planted panic");
        *lock(&self.state) = state.clone();
        Ok(())
    }

    fn queue(&self) -> Result<SavedQueue, StorageError> {
        if self.is_queue_unreadable.load(Ordering::SeqCst) {
            return Err("the queue is damaged".into());
        }
        Ok(lock(&self.queue).clone())
    }

    fn save_queue(&self, queue: &SavedQueue) -> Result<(), StorageError> {
        *lock(&self.queue) = queue.clone();
        Ok(())
    }

    fn try_lock(&self) -> Result<Option<Box<dyn Send>>, StorageError> {
        if self.is_locked.swap(true, Ordering::SeqCst) {
            return Ok(None);
        }
        Ok(Some(Box::new(HeldLock(self.is_locked.clone()))))
    }
}

fn record(kind: &str, content: Value, time: Millis) -> Value {
    json!({
        "type": kind,
        "sessionId": SESSION,
        "cwd": "/shop",
        "timestamp": clock::timestamp(time).to_string(),
        "message": {"model": "m", "content": content},
    })
}

pub fn prompt(text: &str, time: Millis) -> String {
    format!("{}\n", record("user", json!(text), time))
}

/// The result of the call that [`command_and_ask`] makes.
pub fn command_result(output: &str, is_error: bool, time: Millis) -> String {
    let result = json!({"type": "tool_result", "tool_use_id": "call-1", "content": output, "is_error": is_error});
    format!("{}\n", record("user", json!([result]), time))
}

pub fn reply(text: &str, time: Millis) -> String {
    format!("{}\n", record("assistant", json!(text), time))
}

/// A reply, and the record that ends its turn.
pub fn last_reply(text: &str, time: Millis) -> String {
    let mut end = record("system", json!(""), time);
    end["subtype"] = json!("turn_duration");
    format!("{}\n{end}\n", record("assistant", json!(text), time))
}

/// The record of a shell command that has no result yet, and an ask for permission to run it.
pub fn command_and_ask(command: &str, time: Millis) -> (String, Ask) {
    let input = json!({"command": command, "description": "Build it"});
    let call = json!([{"type": "tool_use", "id": "call-1", "name": "Bash", "input": input}]);
    let content = AskContent::Call { tool: "Bash".to_owned(), input: input.to_string() };
    let ask = Ask { call: Some("call-1".to_owned()), ..Ask::new(content) };
    (format!("{}\n", record("assistant", call, time)), ask)
}
