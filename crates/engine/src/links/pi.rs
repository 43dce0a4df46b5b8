//! The process that pi's extension starts: one for each ask, and one for the session's prompts.
//!
//! The extension writes one line of JSON, and keeps the pipe open for as long as it wants a reply.

use std::io::{self, BufRead as _, Write as _};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

use serde::Deserialize;
use serde_json::{Value, json};
use tooltrail_core::ask::{self, Answer, Ask, AskContent, Capabilities};

use super::asked::Asked;
use crate::asks::{Heard, Owner};

#[derive(Deserialize)]
struct Opening {
    session: String,
    #[serde(default)]
    file: PathBuf,
    call: Option<Call>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call {
    tool_call_id: String,
    tool_name: String,
    input: Value,
}

pub fn hook() -> Option<()> {
    let Opening { session, file, call } =
        serde_json::from_str(&io::stdin().lock().lines().next()?.ok()?).ok()?;
    let (sender, heard) = mpsc::channel();
    let end = sender.clone();
    thread::spawn(move || (io::copy(&mut io::stdin(), &mut io::sink()), end.send(None)));
    let owner = Owner::start(move |heard| _ = sender.send(Some(heard)));
    match call {
        None => owner.takes(&session, Capabilities { prompt: true, stop: true }),
        Some(Call { tool_call_id: id, tool_name: name, input }) => {
            // Another extension may have changed the input.
            let stands_alone = !Asked::find(&file, &name, &input).ids().contains(&&*id);
            owner.offer(
                &session,
                Ask {
                    call: Some(id),
                    stands_alone,
                    ..Ask::new(AskContent::Call { tool: name, input: input.to_string() })
                },
            );
        }
    }
    let say = |reply: Value| writeln!(io::stdout(), "{reply}").is_ok();
    loop {
        match heard.recv().ok()?? {
            Heard::Answer(_, Answer::Approve { .. }) => _ = say(json!({"allow": true})),
            Heard::Answer(_, Answer::Reject { reason }) => {
                _ = say(json!({"reason": ask::rejection(&reason)}))
            }
            Heard::Answer(_, Answer::Replies { .. }) => {}
            Heard::Prompt { text, receipt, .. } => receipt.send(say(json!({"prompt": text}))),
            Heard::Stop { receipt, .. } => receipt.send(say(json!({"stop": true}))),
        }
    }
}
