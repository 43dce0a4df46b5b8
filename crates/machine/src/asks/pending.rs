//! A publisher's side: its open asks, the surfaces that see them, and the commands that came back.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tooltrail_core::form;
use tooltrail_protocol::{Answer, Ask, AskStage, Capabilities, Command, ToAgent, ToSurface};
use tooltrail_runtime::{Waker, clock, lock};

use super::recorder::Recorder;

/// Further prompts are refused while this many commands wait. An answer is always taken, since each
/// ask has only one.
const MAX_QUEUED_COMMANDS: usize = 64;

/// A command that may have waited this long is refused. After 10 s, a surface of an earlier version
/// has told its user that the command failed.
pub(super) const COMMAND_EXPIRES_AFTER: Duration = Duration::from_secs(8);

/// The way to one surface.
type Surface = Arc<dyn Fn(&ToSurface) + Send + Sync>;

/// A command that the publisher has to pass on to its agent.
pub enum UserCommand {
    /// The first answer to an ask. It is one of those that the ask offers.
    Answer(Box<Ask>, Answer),
    Prompt {
        session: String,
        text: String,
        receipt: Receipt,
    },
    Stop {
        session: String,
        receipt: Receipt,
    },
}

/// Tells the surface that sent a command whether the agent accepted it.
pub struct Receipt {
    surface: Surface,
    ticket: u64,
    received: Instant,
}

impl Receipt {
    pub fn send(self, is_accepted: bool) {
        (self.surface)(&ToSurface::Receipt { ticket: self.ticket, is_accepted });
    }
}

/// Clones share the same asks.
#[derive(Clone)]
pub struct PendingAsks {
    state: Arc<Mutex<State>>,
    on_command: Waker,
}

#[derive(Default)]
struct State {
    asks: Vec<OpenAsk>,
    capabilities: HashMap<String, Capabilities>,
    queues: HashMap<String, Vec<String>>,
    /// The surfaces that have said hello.
    surfaces: Vec<Surface>,
    commands: Vec<UserCommand>,
    /// It is `None` for a publisher that is only in memory.
    recorder: Option<Recorder>,
}

struct OpenAsk {
    session: String,
    ask: Ask,
}

impl PendingAsks {
    /// `on_command` is called when [`take_commands`](Self::take_commands) has something to return.
    pub fn new(on_command: Waker) -> Self {
        Self { state: Arc::default(), on_command }
    }

    /// The same as [`new`](Self::new), but each ask is also given to `recorder`.
    pub(super) fn recorded(on_command: Waker, recorder: Recorder) -> Self {
        let state = State { recorder: Some(recorder), ..State::default() };
        Self { state: Arc::new(Mutex::new(state)), on_command }
    }

    /// Shows an ask on every surface that runs or starts. An ask without an id is given one.
    /// Returns the id.
    pub fn offer(&self, session: &str, mut ask: Ask) -> String {
        if ask.id.is_empty() {
            ask.id = tooltrail_runtime::random_id();
        }
        ask.since.get_or_insert_with(clock::now);
        let id = ask.id.clone();
        let open = OpenAsk { session: session.to_owned(), ask };
        let mut state = lock(&self.state);
        state.publish(&open);
        state.asks.push(open);
        id
    }

    /// Returns false if the ask had been answered. That answer is then among the commands.
    pub fn withdraw(&self, id: &str) -> bool {
        lock(&self.state).close(AskStage::Withdrawn, |ask| ask.id == id).is_some()
    }

    pub fn set_capabilities(&self, session: &str, capabilities: Capabilities) {
        let mut state = lock(&self.state);
        let before = if capabilities == Capabilities::NONE {
            state.capabilities.remove(session)
        } else {
            state.capabilities.insert(session.to_owned(), capabilities)
        };
        if before.unwrap_or(Capabilities::NONE) != capabilities {
            state.broadcast(&ToSurface::Capabilities { session: session.to_owned(), capabilities });
        }
    }

    /// Shows the follow-up prompts that the session's agent has not read yet, oldest first.
    pub fn set_queue(&self, session: &str, prompts: Vec<String>) {
        let mut state = lock(&self.state);
        let before = if prompts.is_empty() {
            state.queues.remove(session)
        } else {
            state.queues.insert(session.to_owned(), prompts.clone())
        };
        if before.unwrap_or_default() != prompts {
            state.broadcast(&ToSurface::Queue { session: session.to_owned(), prompts });
        }
    }

    /// The commands that have come since the last call, oldest first.
    pub fn take_commands(&self) -> Vec<UserCommand> {
        let queued = std::mem::take(&mut lock(&self.state).commands);
        let mut commands = Vec::new();
        for command in queued {
            match command {
                UserCommand::Prompt { receipt, .. } | UserCommand::Stop { receipt, .. }
                    if receipt.received.elapsed() >= COMMAND_EXPIRES_AFTER =>
                {
                    receipt.send(false)
                }
                command => commands.push(command),
            }
        }
        commands
    }

    /// Returns true if a surface has said hello and is still connected.
    pub fn has_surfaces(&self) -> bool {
        !lock(&self.state).surfaces.is_empty()
    }

    /// Adds a surface, to which `send` carries messages once it has said hello.
    pub fn connect(&self, send: impl Fn(&ToSurface) + Send + Sync + 'static) -> SurfaceConnection {
        SurfaceConnection { pending: self.clone(), surface: Arc::new(send) }
    }
}

impl OpenAsk {
    fn message(&self) -> ToSurface {
        ToSurface::Ask { session: self.session.clone(), ask: Box::new(self.ask.clone()) }
    }
}

impl State {
    fn broadcast(&self, message: &ToSurface) {
        for surface in &self.surfaces {
            surface(message);
        }
    }

    fn publish(&mut self, open: &OpenAsk) {
        if let Some(recorder) = &mut self.recorder {
            recorder.record(&open.session, &open.ask);
        }
        self.broadcast(&open.message());
    }

    /// Closes the ask that `is_meant`, and returns it as it was.
    fn close(&mut self, stage: AskStage, is_meant: impl Fn(&Ask) -> bool) -> Option<Ask> {
        let position = self.asks.iter().position(|open| is_meant(&open.ask))?;
        let mut open = self.asks.remove(position);
        let before = open.ask.clone();
        open.ask.close(stage);
        self.publish(&open);
        Some(before)
    }

    fn greet(&mut self, surface: &Surface) {
        if self.surfaces.iter().any(|known| Arc::ptr_eq(known, surface)) {
            return;
        }
        for open in &self.asks {
            surface(&open.message());
        }
        for (session, &capabilities) in &self.capabilities {
            surface(&ToSurface::Capabilities { session: session.clone(), capabilities });
        }
        for (session, prompts) in &self.queues {
            surface(&ToSurface::Queue { session: session.clone(), prompts: prompts.clone() });
        }
        self.surfaces.push(surface.clone());
    }

    fn queue(&mut self, session: String, command: Command, receipt: Receipt) {
        match command {
            Command::Answer { ask: id, answer, from } => {
                let stage = AskStage::Answered(answer.clone(), from);
                let answered = self.close(stage, |ask| ask.id == id && fits(&answer, ask));
                receipt.send(answered.is_some());
                if let Some(ask) = answered {
                    self.commands.push(UserCommand::Answer(Box::new(ask), answer));
                }
            }
            _ if self.commands.len() >= MAX_QUEUED_COMMANDS => receipt.send(false),
            Command::Prompt { text } => {
                self.commands.push(UserCommand::Prompt { session, text, receipt })
            }
            Command::Stop => self.commands.push(UserCommand::Stop { session, receipt }),
        }
    }
}

/// A surface of an earlier version does not check the replies to a form, so that is done here too.
fn fits(answer: &Answer, ask: &Ask) -> bool {
    let has_misfit = match answer {
        Answer::Replies { replies } => form::check_replies(ask.questions(), replies).is_some(),
        Answer::Approve { .. } | Answer::Reject { .. } => false,
    };
    ask.accepts(answer) && !has_misfit
}

/// One surface's connection to a publisher.
pub struct SurfaceConnection {
    pending: PendingAsks,
    surface: Surface,
}

impl SurfaceConnection {
    /// The same as [`receive`](Self::receive), for a message that may have been sent long ago.
    pub(super) fn receive_late(&self, message: ToAgent) {
        match message {
            ToAgent::Hello { .. } => self.receive(message),
            ToAgent::Command { ticket, .. } => {
                (self.surface)(&ToSurface::Receipt { ticket, is_accepted: false })
            }
        }
    }

    pub fn receive(&self, message: ToAgent) {
        match message {
            ToAgent::Hello { .. } => lock(&self.pending.state).greet(&self.surface),
            ToAgent::Command { ticket, session, command } => {
                let receipt =
                    Receipt { surface: self.surface.clone(), ticket, received: Instant::now() };
                lock(&self.pending.state).queue(session, command, receipt);
                (self.pending.on_command)();
            }
        }
    }
}

impl Drop for SurfaceConnection {
    fn drop(&mut self) {
        lock(&self.pending.state).surfaces.retain(|surface| !Arc::ptr_eq(surface, &self.surface));
    }
}
