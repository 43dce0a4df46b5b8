//! The process that pi's extension starts: one for each ask, and one for the session's prompts.
//!
//! The extension writes one line of JSON, and keeps the pipe open for as long as it wants replies.
//! Each further line lists the prompts that it holds until pi is idle. The first version of the
//! extension writes no such line, and gives each prompt to pi at once.

use std::io::{self, BufRead as _, Write as _};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;
use tooltrail_core::ask::rejection;
use tooltrail_core::json::Json;
use tooltrail_protocol::{Answer, Ask, AskContent, Capabilities};
use tooltrail_runtime::{Logged as _, Signal, Task, Wakeup};

use crate::asks::{AskPublisher, PendingAsks, SocketFolder, UserCommand};
use crate::integration::{AskedCall, HookContext, parse_event};

const MAX_QUEUED_PROMPTS: usize = 64;

pub fn run(context: &HookContext<'_>) -> io::Result<()> {
    let line = read_line()?.unwrap_or_default();
    let document = parse_event(&line)?;
    let request = document.root();
    let session = request.get("session").text().into_owned();

    let signal = Signal::default();
    let publisher = AskPublisher::start(SocketFolder::of(context.environment), signal.waker())?;
    let queue =
        Queue { asks: publisher.asks.clone(), session: session.clone(), length: Arc::default() };
    let queue_length = queue.length.clone();
    let on_closed = signal.clone();
    let _input = Task::spawn("pi input", move |_| {
        queue.follow().or_debug("read from pi");
        on_closed.stop();
    })
    .without_joining();

    // Without a call, the extension wants the session's prompts.
    let ask_id = if request.get("call").is_object() {
        Some(publisher.asks.offer(&session, ask_for(request, context)))
    } else {
        publisher.asks.set_capabilities(&session, Capabilities { prompt: true, stop: true });
        None
    };
    while signal.wait(Duration::MAX) != Wakeup::Stopped {
        for command in publisher.asks.take_commands() {
            pass_on(command, queue_length.load(Ordering::Relaxed) < MAX_QUEUED_PROMPTS);
        }
    }
    if let Some(id) = ask_id {
        publisher.asks.withdraw(&id);
    }
    Ok(())
}

/// Returns `None` once the extension has closed the pipe.
fn read_line() -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    let count = io::stdin().lock().read_until(b'\n', &mut bytes)?;
    Ok((count > 0).then(|| String::from_utf8_lossy(&bytes).into_owned()))
}

/// The prompts that the extension holds.
struct Queue {
    asks: PendingAsks,
    session: String,
    length: Arc<AtomicUsize>,
}

impl Queue {
    /// Publishes each list that the extension writes, until it closes the pipe.
    fn follow(&self) -> io::Result<()> {
        while let Some(line) = read_line()? {
            let Some(report) = parse_event(&line).or_debug("read pi's queue") else { continue };
            let listed = report.root().get("queue").items();
            let prompts: Vec<String> = listed.map(|prompt| prompt.text().into_owned()).collect();
            self.length.store(prompts.len(), Ordering::Relaxed);
            self.asks.set_queue(&self.session, prompts);
        }
        Ok(())
    }
}

fn ask_for(request: Json<'_>, context: &HookContext<'_>) -> Ask {
    let call = request.get("call");
    let id = call.get("toolCallId").text().into_owned();
    let tool = call.get("toolName").text().into_owned();
    let input = call.get("input");
    let asked = AskedCall::find(context, Path::new(&*request.get("file").text()), &tool, input);
    Ask {
        // Another extension may have changed the input from what the transcript shows.
        stands_alone: !asked.ids().contains(&id.as_str()),
        call: Some(id),
        ..Ask::new(AskContent::Call { tool, input: input.raw().to_owned() })
    }
}

fn pass_on(command: UserCommand, has_room_for_prompt: bool) {
    let (reply, receipt) = match command {
        UserCommand::Answer(_, Answer::Approve { .. }) => (json!({"allow": true}), None),
        UserCommand::Answer(_, Answer::Reject { reason, .. }) => {
            (json!({"reason": rejection(&reason)}), None)
        }
        // pi asks no questions, so no ask accepts replies.
        UserCommand::Answer(_, Answer::Replies { .. }) => return,
        UserCommand::Prompt { receipt, .. } if !has_room_for_prompt => return receipt.send(false),
        UserCommand::Prompt { text, receipt, .. } => (json!({"prompt": text}), Some(receipt)),
        UserCommand::Stop { receipt, .. } => (json!({"stop": true}), Some(receipt)),
    };
    // Some versions of Node.js end a line at either of these two characters.
    let line = reply.to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029");
    let is_written = writeln!(io::stdout(), "{line}").or_warn("write to pi").is_some();
    if let Some(receipt) = receipt {
        receipt.send(is_written);
    }
}
