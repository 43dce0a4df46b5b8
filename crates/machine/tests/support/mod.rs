//! A scratch home, and a surface that waits for asks.

// Each test binary uses only a part of this.
#![allow(dead_code)]

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tooltrail_machine::{AgentFolders, AppDirs, Environment, LocalMachine, Machine as _, Watcher};
use tooltrail_protocol::{Answer, Ask, Capabilities, Command, Refusal, Reply};

/// A test fails if what it waits for has not happened after this long.
pub const GIVE_UP_AFTER: Duration = Duration::from_secs(60);

pub struct Home {
    pub environment: Environment,
    _folder: TempDir,
}

impl Home {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let home = folder.path().to_owned();
        let app_dirs = AppDirs {
            config: home.join("config/tooltrail"),
            data: home.join("data/tooltrail"),
            state: home.join("state/tooltrail"),
            cache: home.join("cache/tooltrail"),
        };
        let environment = Environment {
            working_folder: home.clone(),
            program: "/home/dev/.cargo/bin/tooltrail".into(),
            home,
            app_dirs,
            ..Environment::default()
        };
        Self { environment, _folder: folder }
    }
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < GIVE_UP_AFTER, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut is_true: impl FnMut() -> bool) {
    wait_for(what, || is_true().then_some(()));
}

/// What a page or a terminal view has of one session's asks.
pub struct Surface {
    pub machine: LocalMachine,
    session: String,
}

impl Surface {
    pub fn start(home: &Home, session: &str) -> Self {
        let environment = Arc::new(home.environment.clone());
        let folders = AgentFolders::new(environment, Watcher::default(), &[]);
        let machine = LocalMachine::new(folders, false).receiving_asks();
        Self { machine, session: session.to_owned() }
    }

    pub fn asks(&self) -> Vec<Ask> {
        self.machine.asks().asks_of(&[&self.session])
    }

    #[track_caller]
    pub fn waiting_ask(&self) -> Ask {
        wait_for("an ask", || self.asks().into_iter().find(Ask::is_waiting))
    }

    #[track_caller]
    pub fn wait_until_withdrawn(&self, ask: &Ask) {
        wait_until("the ask to be withdrawn", || {
            let stage = self.asks().into_iter().find(|known| known.id == ask.id).unwrap().stage;
            stage == tooltrail_protocol::AskStage::Withdrawn
        });
    }

    #[track_caller]
    pub fn wait_for_capabilities(&self, wanted: Capabilities) {
        let asks = self.machine.asks();
        wait_until("capabilities", || asks.capabilities_of(&[&self.session]) == wanted);
    }

    pub fn send(&self, command: Command) -> Result<(), Refusal> {
        self.machine.asks().send(&[&self.session], command)
    }

    pub fn prompt(&self, text: &str) -> Result<(), Refusal> {
        self.send(Command::Prompt { text: text.to_owned() })
    }

    pub fn answer(&self, ask: &Ask, answer: Answer) -> Result<(), Refusal> {
        let from = tooltrail_protocol::Surface::Page;
        self.send(Command::Answer { ask: ask.id.clone(), answer, from })
    }
}

pub const IDLE: Capabilities = Capabilities { prompt: true, stop: false };
pub const WORKING: Capabilities = Capabilities { prompt: true, stop: true };
pub const APPROVE: Answer = Answer::Approve { option: None };

pub fn reject(reason: &str) -> Answer {
    Answer::rejection(reason)
}

/// Each reply is the chosen options and the typed text.
pub fn replies(given: &[(&[usize], &str)]) -> Answer {
    let mut replies = Vec::new();
    for &(choices, text) in given {
        replies.push(Reply { choices: choices.to_vec(), text: text.to_owned() });
    }
    Answer::Replies { replies }
}
