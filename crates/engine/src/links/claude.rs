//! Claude Code's hooks: `PermissionRequest` waits for an answer, and `Stop` for a follow-up prompt.
//!
//! Invariant: a hook that has nothing to say prints nothing, and the agent goes on as without it.

use std::env;
use std::os::unix::process::parent_id;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tooltrail_core::ask::{self, Answer, ApprovalOption, Ask, AskKind, Capabilities};
use tooltrail_core::classify::tools::Tool;

use super::asked::Asked;
use crate::asks::{self, Heard, Owner};
use crate::process::{Process, Processes};
use crate::{places, roots};

/// It is set for an agent that tooltrail hosts, whose asks come by another way.
pub(super) const HOSTED: &str = "TOOLTRAIL_HOSTED";
/// The time that Claude Code is told to give a hook.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(24 * 3600);
/// How long a hook waits where that keeps the agent's own prompt from the user.
const HIDING: Duration = Duration::from_secs(20);
/// A prompt that has been closed this long was answered, and is not giving way to the next.
const CLOSED: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

pub enum Said {
    /// For standard output.
    Decision(Value),
    /// For standard error, with exit code 2.
    Prompt(String),
}

struct Hook {
    event: Value,
    owner: Owner,
    heard: Receiver<Heard>,
    parent: u32,
    began: Instant,
}

pub fn hook(event: &str) -> Option<Said> {
    let (sender, heard) = mpsc::channel();
    let (event, owner) =
        (serde_json::from_str(event).ok()?, Owner::start(move |heard| _ = sender.send(heard)));
    let hook = Hook { event, owner, heard, parent: parent_id(), began: Instant::now() };
    match hook.text("hook_event_name") {
        _ if env::var_os(HOSTED).is_some() || !hook.owner.is_heard() => None,
        "PermissionRequest" => hook.decide().map(|decision| {
            Said::Decision(json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}}))
        }),
        "Stop" if is_interactive() => hook.follow_up().map(Said::Prompt),
        _ => None,
    }
}

/// Under `claude -p`, or in another program, no prompt of its own is on screen.
fn is_interactive() -> bool {
    env::var("CLAUDE_CODE_ENTRYPOINT").ok().is_none_or(|entry| entry == "cli")
}

impl Hook {
    fn text(&self, key: &str) -> &str {
        self.event[key].as_str().unwrap_or_default()
    }

    /// It ends by itself before its time is up, which Claude Code would report.
    fn may_wait(&self) -> bool {
        parent_id() == self.parent && self.began.elapsed() < TIMEOUT - Duration::from_secs(60)
    }

    fn decide(&self) -> Option<Value> {
        let (name, input) = (self.text("tool_name"), &self.event["tool_input"]);
        let mut asked = Asked::find(Path::new(self.text("transcript_path")), name, input);
        let is_hiding =
            !is_interactive() || (self.event["agent_id"].is_string() && !asked.is_in_foreground());
        let (kind, ways) = match name {
            "AskUserQuestion" => (Tool::Ask, Vec::new()),
            "ExitPlanMode" => (
                Tool::Plan,
                ways(
                    &json!([{"type": "setMode", "mode": "acceptEdits", "destination": "session"}]),
                ),
            ),
            _ => (Tool::Other, ways(&self.event["permission_suggestions"])),
        };
        let id = self.owner.offer(
            self.text("session_id"),
            Ask {
                call: <[&str; 1]>::try_from(asked.ids()).ok().map(|[only]| only.to_owned()),
                options: ways.iter().map(|(way, _)| way.clone()).collect(),
                ..Ask::new(ask::content_of_call(kind, name, &input.to_string()))
            },
        );
        let mut prompted = None;
        loop {
            if let Ok(Heard::Answer(ask, answer)) = self.heard.recv_timeout(TICK) {
                return Some(decision(&ask, answer, input, &ways));
            }
            asked.refresh();
            prompted = asked.is_prompting().then(Instant::now).or(prompted);
            // A Yes in the terminal leaves the hook running.
            let is_over = match is_hiding {
                true => self.began.elapsed() >= HIDING || !self.owner.is_heard(),
                false => prompted.is_some_and(|last: Instant| last.elapsed() >= CLOSED),
            };
            if (is_over || asked.has_ended() || !self.may_wait()) && self.owner.withdraw(&id) {
                return None;
            }
        }
    }

    /// Each turn's end starts this hook again. The first stays, and the others leave it to that one.
    fn follow_up(&self) -> Option<String> {
        let session = self.text("session_id");
        let claim = asks::folder().join(format!("{:x}.lock", tooltrail_core::body::hash(session)));
        let _held = places::claim(&claim)?;
        self.owner.takes(session, Capabilities { prompt: true, stop: false });
        let (home, mut process) = (roots::claude_home(), Process::Unknown);
        // After `/clear` the same process has another session.
        while self.may_wait() && !matches!(process, Process::Gone(_)) {
            let heard = self.heard.recv_timeout(TICK * 20);
            process = Processes::read([&*home]).of(session, process);
            match heard {
                Ok(Heard::Prompt { text, receipt, .. }) if !matches!(process, Process::Gone(_)) => {
                    receipt.send(true);
                    _ = std::fs::remove_file(&claim);
                    return Some(text);
                }
                Ok(Heard::Prompt { receipt, .. } | Heard::Stop { receipt, .. }) => {
                    receipt.send(false)
                }
                Ok(Heard::Answer(..)) | Err(_) => {}
            }
        }
        _ = std::fs::remove_file(&claim);
        None
    }
}

/// The suggestions that can be put in words, each with its name.
fn ways(suggestions: &Value) -> Vec<(ApprovalOption, Value)> {
    let list = |items: &Value, each: &dyn Fn(&Value) -> Option<String>| {
        Some(items.as_array()?.iter().map(each).collect::<Option<Vec<_>>>()?.join(", "))
    };
    let rule = |rule: &Value| {
        let tool = rule["toolName"].as_str()?;
        Some(
            rule["ruleContent"]
                .as_str()
                .map_or(tool.to_owned(), |content| format!("{tool}({content})")),
        )
    };
    let name = |suggestion: &Value| match (
        suggestion["type"].as_str()?,
        suggestion["destination"] == "session",
    ) {
        ("addRules", _) if suggestion["behavior"] != "allow" => None,
        ("addRules", true) => list(&suggestion["rules"], &rule).map(ApprovalOption::ForSession),
        ("addRules", false) => list(&suggestion["rules"], &rule).map(ApprovalOption::Always),
        ("addDirectories", true) => {
            list(&suggestion["directories"], &|path| path.as_str().map(str::to_owned))
                .map(ApprovalOption::Folders)
        }
        ("setMode", true) if suggestion["mode"] == "acceptEdits" => Some(ApprovalOption::Edits),
        _ => None,
    };
    suggestions
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|suggestion| Some((name(suggestion)?, suggestion.clone())))
        .collect()
}

fn decision(ask: &Ask, answer: Answer, input: &Value, ways: &[(ApprovalOption, Value)]) -> Value {
    let mut allow = json!({"behavior": "allow"});
    // Without its input, Claude Code ignores the answer to a question or a plan.
    if ask.kind() != AskKind::Permission {
        allow["updatedInput"] = input.clone();
    }
    match answer {
        Answer::Reject { reason } => {
            return json!({"behavior": "deny", "message": ask::rejection(&reason)});
        }
        Answer::Approve { option: Some(option) } => {
            allow["updatedPermissions"] = json!([ways[option].1])
        }
        Answer::Approve { option: None } => {}
        Answer::Replies { replies } => {
            let answers = ask.questions().iter().zip(&replies).filter_map(|(question, reply)| {
                Some((question.text.clone(), Value::from(question.reply_text(reply)?)))
            });
            allow["updatedInput"]["answers"] = answers.collect();
        }
    }
    allow
}
