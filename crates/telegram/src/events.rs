//! What the tasks that talk to Telegram tell the bridge's own thread.

use std::sync::mpsc::{self, Receiver, SyncSender};

use tooltrail_runtime::{Logged as _, Waker};

use crate::api::{SentMessage, Update};
use crate::error::Error;

/// Telegram gives at most 100 updates at a time.
pub const MAX_QUEUED_EVENTS: usize = 256;

pub enum Event {
    /// Someone has sent a message or tapped a button.
    Update(Box<Update>),
    /// Telegram has accepted the outgoing message with this key.
    Delivered { key: String, message: SentMessage },
    /// Telegram keeps refusing a part of the ask whose messages have this group.
    AskRefused { group: String },
    /// No request can succeed any more.
    Failed(Error),
}

#[derive(Clone)]
pub struct EventSender {
    queue: SyncSender<Event>,
    wake_bridge: Waker,
}

pub fn channel(wake_bridge: Waker) -> (EventSender, Receiver<Event>) {
    let (queue, receiver) = mpsc::sync_channel(MAX_QUEUED_EVENTS);
    (EventSender { queue, wake_bridge }, receiver)
}

impl EventSender {
    /// Waits while the queue is full. Once the bridge has stopped, the event is dropped.
    pub fn send(&self, event: Event) {
        self.queue.send(event).or_debug("pass an event to the Telegram bridge");
        self.wake_bridge();
    }

    pub fn wake_bridge(&self) {
        (self.wake_bridge)();
    }
}
