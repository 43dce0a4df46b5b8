//! The process that Claude Code's hooks start. `PermissionRequest` waits for an answer, and `Stop`
//! for a follow-up prompt.
//!
//! Invariant: a hook that has nothing to say prints nothing, and the agent goes on as without it.

use std::io::{self, Write as _};
use std::os::unix::process::parent_id;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use tooltrail_protocol::{Capabilities, Presence};
use tooltrail_runtime::Signal;
use tooltrail_store::files::private;

use super::decision::PermissionRequest;
use super::{discovery, presence};
use crate::asks::{AskPublisher, SocketFolder, UserCommand};
use crate::integration::{AskedCall, HOSTED_VARIABLE, HookContext, HookExit};
use crate::presences::Presences;

/// The time that Claude Code is told to give a hook.
pub const TIMEOUT: Duration = Duration::from_secs(24 * 3600);
/// A hook ends by itself this long before its time is up, because Claude Code reports a timeout.
const MARGIN_BEFORE_TIMEOUT: Duration = Duration::from_secs(60);
const WAIT_WHILE_PROMPT_IS_HIDDEN: Duration = Duration::from_secs(20);
/// The agent's own prompt closes for a moment between two asks. One that has been closed this long
/// was answered.
const PROMPT_ANSWERED_AFTER: Duration = Duration::from_millis(400);
const CHECK_CALL_EVERY: Duration = Duration::from_millis(100);
const CHECK_PROCESS_EVERY: Duration = Duration::from_secs(2);
/// With this exit code, Claude Code takes what is on standard error as a prompt.
const PROMPT_FOLLOWS: HookExit = HookExit(2);

#[derive(Default, Deserialize)]
#[serde(default)]
struct HookInput {
    hook_event_name: String,
    session_id: String,
    transcript_path: Option<PathBuf>,
    /// It is set if the call is a sub-agent's.
    agent_id: Option<String>,
    tool_name: String,
    tool_input: Value,
    permission_suggestions: Value,
}

struct Hook<'a> {
    context: &'a HookContext<'a>,
    input: HookInput,
    publisher: AskPublisher,
    /// It is woken by a command from a surface.
    signal: Signal,
    parent: u32,
    began: Instant,
}

pub fn run(context: &HookContext<'_>) -> io::Result<HookExit> {
    let input: HookInput = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    if context.environment.variable(HOSTED_VARIABLE).is_some() {
        return Ok(HookExit::default());
    }
    let signal = Signal::default();
    let publisher = AskPublisher::start(SocketFolder::of(context.environment), signal.waker())?;
    let hook =
        Hook { context, input, publisher, signal, parent: parent_id(), began: Instant::now() };
    if !hook.publisher.has_audience() {
        return Ok(HookExit::default());
    }
    match hook.input.hook_event_name.as_str() {
        "PermissionRequest" => {
            if let Some(decision) = hook.wait_for_decision() {
                let output = json!({"hookEventName": "PermissionRequest", "decision": decision});
                writeln!(io::stdout(), "{}", json!({"hookSpecificOutput": output}))?;
            }
        }
        "Stop" if hook.is_interactive() => {
            if let Some(prompt) = hook.wait_for_follow_up() {
                write!(io::stderr(), "{prompt}")?;
                return Ok(PROMPT_FOLLOWS);
            }
        }
        _ => {}
    }
    Ok(HookExit::default())
}

impl Hook<'_> {
    /// Under `claude -p`, or inside another program, Claude Code has no prompt of its own on screen.
    fn is_interactive(&self) -> bool {
        self.context
            .environment
            .variable("CLAUDE_CODE_ENTRYPOINT")
            .is_none_or(|entry| entry == "cli")
    }

    /// Returns false once Claude Code has ended, or the hook's time is nearly up.
    fn may_wait(&self) -> bool {
        parent_id() == self.parent && self.began.elapsed() < TIMEOUT - MARGIN_BEFORE_TIMEOUT
    }

    /// Returns `None` if the decision is left to Claude Code's own prompt.
    fn wait_for_decision(&self) -> Option<Value> {
        let input = &self.input;
        let transcript = input.transcript_path.clone().unwrap_or_default();
        let mut call =
            AskedCall::find(self.context, &transcript, &input.tool_name, &input.tool_input);
        // In these cases Claude Code shows its own prompt only after the hook has ended.
        let hides_prompt =
            !self.is_interactive() || (input.agent_id.is_some() && !call.is_in_foreground());
        let request = PermissionRequest::new(
            &input.tool_name,
            &input.tool_input,
            &input.permission_suggestions,
        );
        let ask_id = self.publisher.asks.offer(&input.session_id, request.ask(&call.ids()));

        let mut prompt_last_seen: Option<Instant> = None;
        loop {
            self.signal.wait(CHECK_CALL_EVERY);
            for command in self.publisher.asks.take_commands() {
                match command {
                    UserCommand::Answer(ask, answer) => {
                        return Some(request.decision(&ask, answer));
                    }
                    UserCommand::Prompt { receipt, .. } | UserCommand::Stop { receipt, .. } => {
                        receipt.send(false)
                    }
                }
            }
            call.refresh();
            if call.is_agent_prompting() {
                prompt_last_seen = Some(Instant::now());
            }
            let has_waited_enough = if hides_prompt {
                self.began.elapsed() >= WAIT_WHILE_PROMPT_IS_HIDDEN
                    || !self.publisher.has_audience()
            } else {
                // Claude Code leaves the hook running when its own prompt is answered with Yes.
                prompt_last_seen.is_some_and(|seen| seen.elapsed() >= PROMPT_ANSWERED_AFTER)
            };
            let is_over = has_waited_enough || call.has_ended() || !self.may_wait();
            if is_over && self.publisher.asks.withdraw(&ask_id) {
                return None;
            }
        }
    }

    /// The end of each turn starts this hook again. The first one stays, and the others end at once.
    fn wait_for_follow_up(&self) -> Option<String> {
        let session = &self.input.session_id;
        let folder = SocketFolder::of(self.context.environment);
        let _lock = folder.try_lock(session)?;
        self.publisher.asks.set_capabilities(session, Capabilities { prompt: true, stop: false });
        let prompt = self.next_prompt();
        private::remove(&folder.lock_path(session));
        prompt
    }

    /// Returns `None` once the session has ended. After `/clear` the same process has another session.
    fn next_prompt(&self) -> Option<String> {
        let home = discovery::home(self.context.environment);
        let mut presence = Presence::Unknown;
        let mut prompt = None;
        while prompt.is_none() && !presence.is_gone() && self.may_wait() {
            self.signal.wait(CHECK_PROCESS_EVERY);
            let mut presences = Presences::default();
            presence::read(&home, &mut presences);
            presence = presences.of(&self.input.session_id, presence);
            for command in self.publisher.asks.take_commands() {
                match command {
                    UserCommand::Prompt { text, receipt, .. }
                        if prompt.is_none() && !presence.is_gone() =>
                    {
                        receipt.send(true);
                        prompt = Some(text);
                    }
                    UserCommand::Prompt { receipt, .. } | UserCommand::Stop { receipt, .. } => {
                        receipt.send(false)
                    }
                    UserCommand::Answer(..) => {}
                }
            }
        }
        prompt
    }
}
