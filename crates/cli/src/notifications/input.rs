//! What the `notify` command is told. Every name here is kept in later releases.

use serde_json::json;
use tooltrail_core::notification::Notification;
use tooltrail_core::report;
use tooltrail_core::review::WorkVerdict;
use tooltrail_core::words::Words;
use tooltrail_machine::ProgramInput;
use tooltrail_redact::{RememberingMask, Searched};
use tooltrail_runtime::clock;

use crate::output::visible;

/// The system refuses to start a program with a very long variable.
const MAX_VARIABLE_CHARS: usize = 4096;

pub fn of(notification: &Notification, mask: &RememberingMask, words: &Words) -> ProgramInput {
    let session = &notification.session;
    let transcript = &session.transcript;
    let title = mask.apply_to(Searched::text(&transcript.title_in(words)));
    let fields = [
        ("event", Some(notification.kind.key().to_owned())),
        ("message", Some(notification.message(words))),
        ("session", Some(session.id.clone())),
        ("agent", Some(transcript.agent.key().to_owned())),
        ("title", Some(String::from_utf8_lossy(&title).into_owned())),
        // A command may use this as a path, so a folder on another machine has that one's name first.
        ("cwd", transcript.cwd.is_some().then(|| session.folder())),
        ("verdict", session.verdict().map(WorkVerdict::key).map(str::to_owned)),
        ("time", Some(format!("{:.3}", clock::timestamp(clock::now())))),
    ];
    let mut event = json!({"version": 1});
    let mut variables = Vec::new();
    for (name, value) in fields {
        event[name] = json!(value);
        let text: String = value.unwrap_or_default().chars().take(MAX_VARIABLE_CHARS).collect();
        variables.push((format!("TOOLTRAIL_{}", name.to_uppercase()), visible(&text)));
    }
    ProgramInput { stdin: format!("{}\n", report::json_line(&event)), variables }
}
