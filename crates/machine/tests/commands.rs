//! What a surface reports of a command when its publisher is suspended or ends.

mod support;

use std::sync::{Arc, Mutex};
use std::thread;

use support::{APPROVE, WORKING, wait_for};
use tooltrail_machine::asks::{AskInbox, PublisherConnection};
use tooltrail_protocol::{
    Ask, AskContent, AskStage, Command, Refusal, Surface, ToAgent, ToSurface,
};

/// A publisher that does only what a test tells it to.
struct Publisher {
    inbox: AskInbox,
    connection: PublisherConnection,
    unread: Arc<Mutex<Vec<ToAgent>>>,
}

fn ask_at(stage: AskStage) -> ToSurface {
    let content = AskContent::Plan { text: "Ship it.".into(), file: None };
    let ask = Ask { id: "ask".into(), stage, ..Ask::new(content) };
    ToSurface::Ask { session: "s".into(), ask: Box::new(ask) }
}

fn each_command() -> [Command; 3] {
    let answer = Command::Answer { ask: "ask".into(), answer: APPROVE, from: Surface::Page };
    [answer, Command::Prompt { text: "Go on".into() }, Command::Stop]
}

impl Publisher {
    fn new() -> Self {
        let inbox = AskInbox::default();
        let unread = Arc::new(Mutex::new(Vec::new()));
        let sent = unread.clone();
        let connection = inbox.connect(move |message| sent.lock().unwrap().push(message));
        connection.receive(ask_at(AskStage::Open));
        connection.receive(ToSurface::Capabilities { session: "s".into(), capabilities: WORKING });
        Self { inbox, connection, unread }
    }

    fn send(&self, command: Command) -> thread::JoinHandle<Result<(), Refusal>> {
        let inbox = self.inbox.clone();
        thread::spawn(move || inbox.send(&["s"], command))
    }

    fn read(&self) -> (u64, Command) {
        match wait_for("a command", || self.unread.lock().unwrap().pop()) {
            ToAgent::Command { ticket, command, .. } => (ticket, command),
            ToAgent::Hello { .. } => panic!("an inbox says no hello"),
        }
    }

    /// Refuses the probe, as every version does, and reads the command that follows it.
    fn read_past_probe(&self) -> Command {
        let (ticket, _) = self.read();
        self.connection.receive(ToSurface::Receipt { ticket, is_accepted: false });
        self.read().1
    }
}

#[test]
fn a_suspended_publisher_is_sent_no_command_that_it_could_apply_later() {
    let publisher = Publisher::new();
    for sending in each_command().map(|command| publisher.send(command)) {
        assert_eq!(sending.join().unwrap(), Err(Refusal::Unreachable));
    }
    for _ in each_command() {
        assert!(matches!(publisher.read().1, Command::Answer { ask, .. } if ask.is_empty()));
    }
    assert_eq!(*publisher.unread.lock().unwrap(), []);
}

#[test]
fn a_command_without_a_receipt_is_reported_as_unknown() {
    for command in each_command() {
        let publisher = Publisher::new();
        let sending = publisher.send(command.clone());
        assert_eq!(publisher.read_past_probe(), command);
        drop(publisher);
        assert_eq!(sending.join().unwrap(), Err(Refusal::Unconfirmed));
    }
}

#[test]
fn an_answer_is_known_to_have_failed_if_its_ask_was_closed_in_another_way() {
    for stage in [AskStage::Withdrawn, AskStage::Answered(APPROVE, Surface::Telegram)] {
        let publisher = Publisher::new();
        let [answer, ..] = each_command();
        let sending = publisher.send(answer);
        publisher.read_past_probe();
        publisher.connection.receive(ask_at(stage));
        drop(publisher);
        assert_eq!(sending.join().unwrap(), Err(Refusal::AskClosed));
    }
}
