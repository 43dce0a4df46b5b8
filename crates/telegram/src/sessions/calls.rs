//! What the chat is told about the tool calls of a followed session.

use tooltrail_core::session::CallId;
use tooltrail_core::view::{CallView, CurrentActivity, Viewer};
use tooltrail_core::{ansi, passage, text};
use tooltrail_runtime::Logged as _;
use tooltrail_service::LoadedSession;

use crate::masking::{masked, masked_json};
use crate::messages;
use crate::outbound::message::Priority;
use crate::session_writer::SessionWriter;

/// Only the start of an output is shown. Any secret that begins there ends within this many
/// characters, so no more need be masked.
const MAX_MASKED_OUTPUT_CHARS: usize = 20_000;

pub fn send_call(view: CallView, session: &LoadedSession, writer: &SessionWriter<'_>) {
    let viewer = session.viewer(writer.chat.config.lang);
    let gist = viewer.call_gist(view, session.bodies(), masked_json);
    let gist = gist.or_debug("read a call's input").unwrap_or_default();
    let name = &session.session().call(view.id).name;
    writer.send(messages::call(&masked(name), &masked(&gist)), Priority::ToolLines(1));
}

pub fn send_result(view: CallView, session: &LoadedSession, writer: &SessionWriter<'_>) {
    let call = session.session().call(view.id);
    let output = passage::of_output(call.output(), session.bodies());
    let output = output.or_debug("read a call's output").unwrap_or_default();
    let mut output = masked(&text::first(output.trim(), MAX_MASKED_OUTPUT_CHARS));
    let viewer = session.viewer(writer.chat.config.lang);
    // An agent's own account of a rejection may be blank, or read like any other result.
    if viewer.is_rejected(view) {
        output = format!("{}\n{output}", writer.chat.words.say("card.rejected"));
    }
    let name = masked(&call.name);
    if viewer.has_failed(view) {
        if let Some(account) = failed_check_account(view, session, &viewer) {
            output = account;
        }
        let exit_code = viewer.exit_code(view);
        let failure = messages::failure(&name, exit_code, &output, writer.chat.words);
        writer.send(failure, Priority::Normal);
    } else if let Some(result) = messages::result(&name, &output) {
        writer.send(result, Priority::ToolLines(1));
    }
}

/// The names and the output of what failed, as the call's card opens on them. Returns
/// `None` if the output does not say what failed.
fn failed_check_account(
    view: CallView,
    session: &LoadedSession,
    viewer: &Viewer<'_>,
) -> Option<String> {
    let card = viewer.card(view, session.bodies()).or_debug("read a failed call")?;
    let failure = card.check_failure?;
    // The excerpt may begin inside a secret, which is then no longer recognised.
    let whole = passage::of_output(session.session().call(view.id).output(), session.bodies());
    let whole = whole.or_debug("read a call's output")?;
    let has_secret = masked(&whole) != whole;
    let mut lines = failure.tests;
    lines.extend(failure.more_tests);
    if !has_secret {
        lines.push(ansi::plain(&failure.excerpt));
    }
    Some(masked(lines.join("\n").trim())).filter(|account| !account.is_empty())
}

/// The summary of running calls cuts their targets short, and a secret that has been cut is no longer
/// recognised. So if any target has a secret, the agent is said to be thinking instead.
pub fn activity_without_secrets(viewer: &Viewer<'_>) -> CurrentActivity {
    let activity = viewer.doing();
    if let CurrentActivity::Calls(summary, calls) = &activity
        && (masked(summary) != *summary
            || calls.iter().any(|&call| has_secret_in_target(call, viewer)))
    {
        return CurrentActivity::Thinking;
    }
    activity
}

fn has_secret_in_target(call: CallId, viewer: &Viewer<'_>) -> bool {
    let mut targets = viewer.session().call(call).acts.iter().filter_map(|act| act.target());
    targets.any(|target| masked(target) != target)
}
