//! The process that pi's extension starts: one for each ask, and one for the session's prompts.
//!
//! The extension writes one line of JSON, and keeps the pipe open for as long as it wants replies.

use std::io::{self, Write as _};
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tooltrail_core::ask::rejection;
use tooltrail_protocol::{Answer, Ask, AskContent, Capabilities};
use tooltrail_runtime::{Logged as _, Signal, Task, Wakeup};

use crate::asks::{AskPublisher, SocketFolder, UserCommand};
use crate::integration::{AskedCall, HookContext};

#[derive(Deserialize)]
struct Request {
    session: String,
    /// The session's transcript.
    #[serde(default)]
    file: PathBuf,
    /// The call to ask about. Without one, the extension wants the session's prompts.
    call: Option<Call>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call {
    tool_call_id: String,
    tool_name: String,
    input: Value,
}

pub fn run(context: &HookContext<'_>) -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let request: Request = serde_json::from_str(&line)?;

    let signal = Signal::default();
    let on_closed = signal.clone();
    let _input = Task::spawn("pi input", move |_| {
        io::copy(&mut io::stdin(), &mut io::sink()).or_debug("read from pi");
        on_closed.stop();
    })
    .without_joining();

    let publisher = AskPublisher::start(SocketFolder::of(context.environment), signal.waker())?;
    match request.call {
        None => publisher
            .asks
            .set_capabilities(&request.session, Capabilities { prompt: true, stop: true }),
        Some(call) => {
            let asked = AskedCall::find(context, &request.file, &call.tool_name, &call.input);
            let ask = Ask {
                // Another extension may have changed the input from what the transcript shows.
                stands_alone: !asked.ids().contains(&call.tool_call_id.as_str()),
                call: Some(call.tool_call_id),
                ..Ask::new(AskContent::Call { tool: call.tool_name, input: call.input.to_string() })
            };
            publisher.asks.offer(&request.session, ask);
        }
    }
    while signal.wait(Duration::MAX) != Wakeup::Stopped {
        for command in publisher.asks.take_commands() {
            pass_on(command);
        }
    }
    Ok(())
}

fn pass_on(command: UserCommand) {
    let (reply, receipt) = match command {
        UserCommand::Answer(_, Answer::Approve { .. }) => (json!({"allow": true}), None),
        UserCommand::Answer(_, Answer::Reject { reason, .. }) => {
            (json!({"reason": rejection(&reason)}), None)
        }
        // pi asks no questions, so no ask accepts replies.
        UserCommand::Answer(_, Answer::Replies { .. }) => return,
        UserCommand::Prompt { text, receipt, .. } => (json!({"prompt": text}), Some(receipt)),
        UserCommand::Stop { receipt, .. } => (json!({"stop": true}), Some(receipt)),
    };
    let is_written = writeln!(io::stdout(), "{reply}").or_warn("write to pi").is_some();
    if let Some(receipt) = receipt {
        receipt.send(is_written);
    }
}
