//! Transcripts to store, and a way to wait.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tooltrail_core::{Lang, report};
use tooltrail_service::SharedSession;

/// A test fails if what it waits for has not happened after this long.
const GIVE_UP_AFTER: Duration = Duration::from_secs(60);

#[track_caller]
pub fn wait_until(what: &str, mut is_true: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_true() {
        assert!(began.elapsed() < GIVE_UP_AFTER, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// One line of a Claude Code session.
pub fn record(session: &str, role: &str, content: Value) -> String {
    let message = json!({"content": content, "stop_reason": "end_turn"});
    let record = json!({
        "type": role,
        "sessionId": session,
        "cwd": "/shop",
        "timestamp": "2026-01-01T12:00:00Z",
        "message": message,
    });
    format!("{record}\n")
}

/// A finished turn.
pub fn turn(session: &str, prompt: &str, reply: &str) -> String {
    record(session, "user", prompt.into()) + &record(session, "assistant", reply.into())
}

/// The session as `show --json` prints it.
pub fn shown(session: &SharedSession) -> String {
    session.read(|session| report::to_json(&session.viewer(Lang::En)))
}
