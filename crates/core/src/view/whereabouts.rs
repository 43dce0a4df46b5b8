//! Where a session's agent runs, and what a person who wants to go to it is told.

use serde::{Deserialize, Serialize};

use super::way_back::{ResumeCommand, WayBack, shell_line};
use crate::words::Words;

/// What the host has found by looking for the agent's process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Whereabouts {
    #[default]
    NotFound,
    /// `tooltrail run` hosts it, so it has no terminal of its own.
    Hosted,
    Process(AgentProcess),
    /// Any of the processes with these ids may be the session's.
    OneOf(Vec<u32>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AgentProcess {
    pub pid: u32,
    /// A device such as `/dev/pts/3`.
    pub terminal: Option<String>,
    pub pane: Option<TmuxPane>,
    /// True if it was found by the session's folder, so that it may have another session open.
    pub is_guess: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TmuxPane {
    pub socket: String,
    /// tmux's ids for the pane and its session, such as `%3` and `$1`.
    pub id: String,
    pub session_id: String,
    /// What a person knows it by, such as `work:2.0`.
    pub name: String,
}

impl TmuxPane {
    pub fn attach_command(&self) -> Vec<String> {
        self.command("attach-session")
    }

    /// The command for a shell that is in another pane of the same server.
    pub fn switch_command(&self) -> Vec<String> {
        self.command("switch-client")
    }

    fn command(&self, name: &str) -> Vec<String> {
        ["tmux", "-S", &self.socket, name, "-t", &self.id].map(str::to_owned).into()
    }
}

/// Where going back to the agent leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Pane {
        pane: TmuxPane,
        /// Says that the agent there may have another session open.
        doubt: Option<String>,
    },
    Resume(ResumeCommand),
    /// The words say where the agent runs, or why the session cannot be resumed.
    OutOfReach(String),
}

impl Destination {
    /// A process that has just been found counts for more than what the session knew.
    pub fn new(way_back: WayBack, whereabouts: Whereabouts, words: &Words) -> Self {
        let why = match (whereabouts, way_back) {
            (Whereabouts::Process(process), _) => return Self::of_process(process, words),
            (Whereabouts::NotFound, WayBack::Resume(command)) => return Self::Resume(command),
            (Whereabouts::Hosted, _) => words.say("way-back.hosted"),
            (Whereabouts::OneOf(pids), _) => {
                let pids: Vec<String> = pids.iter().map(u32::to_string).collect();
                words.named("way-back.one-of", &pids.join(", "))
            }
            (Whereabouts::NotFound, WayBack::Running) => words.say("way-back.running"),
            (Whereabouts::NotFound, WayBack::MayBeAtWork) => words.say("way-back.may-be-at-work"),
            (Whereabouts::NotFound, WayBack::NotResumable) => words.say("way-back.not-resumable"),
        };
        Self::OutOfReach(why)
    }

    fn of_process(process: AgentProcess, words: &Words) -> Self {
        let doubt = process.is_guess.then(|| words.say("way-back.guess"));
        if let Some(pane) = process.pane {
            return Self::Pane { pane, doubt };
        }
        let pid = process.pid.to_string();
        let place = match process.terminal {
            Some(name) => {
                words.with("way-back.on-terminal", &[("x", pid.into()), ("y", name.into())])
            }
            None => words.named("way-back.process", &pid),
        };
        Self::OutOfReach(with_doubt(place, doubt))
    }
}

/// What a surface says after it was asked to go to the agent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Directions {
    pub message: String,
    /// A command for the person to run, which the surface copies. The message ends with it.
    pub command: Option<String>,
}

impl Directions {
    /// `is_pane_shown` is true if a client of tmux has been switched to the destination.
    pub fn new(destination: Destination, is_pane_shown: bool, words: &Words) -> Self {
        match destination {
            Destination::Pane { pane, doubt } if is_pane_shown => {
                let message = with_doubt(words.named("way-back.shown", &pane.name), doubt);
                Self { message, command: None }
            }
            Destination::Pane { pane, doubt } => {
                let command = shell_line(&pane.attach_command());
                let place = with_doubt(words.named("way-back.in-pane", &pane.name), doubt);
                let message = format!("{place} {} {command}", words.say("way-back.attach"));
                Self { message, command: Some(command) }
            }
            Destination::Resume(command) => {
                Self { message: command.sentence(words), command: Some(command.line()) }
            }
            Destination::OutOfReach(message) => Self { message, command: None },
        }
    }
}

fn with_doubt(sentence: String, doubt: Option<String>) -> String {
    match doubt {
        Some(doubt) => format!("{sentence} {doubt}"),
        None => sentence,
    }
}
