//! The near side's open requests, and the replies that wait to be taken.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tooltrail_runtime::{Signal, Waker, lock};

use crate::failure::Failure;
use crate::frame::{Frame, Kind, WINDOW};
use crate::payload::Payload;

/// All that the near side's threads share.
pub(crate) struct Requests {
    state: Mutex<State>,
    /// It is woken when the link fails.
    on_failure: Signal,
}

struct State {
    /// It leads to the thread that writes. It is `None` once the link has failed.
    outgoing: Option<SyncSender<Frame>>,
    failure: Option<Failure>,
    open: HashMap<u32, Open>,
    last_id: u32,
    /// How many frames may still come for requests that have been cancelled.
    late_frames: usize,
}

struct Open {
    sender: SyncSender<Frame>,
    on_reply: Waker,
}

/// The replies to one request. Dropping this cancels the request.
pub struct Replies {
    id: u32,
    receiver: Receiver<Frame>,
    requests: Arc<Requests>,
}

pub enum Next {
    Reply(Payload),
    /// There are no more replies. The payload is the outcome that the handler returned.
    End(Payload),
    /// Nothing has come yet.
    Nothing,
}

impl Requests {
    pub fn new(outgoing: SyncSender<Frame>, on_failure: Signal) -> Self {
        let state = State {
            outgoing: Some(outgoing),
            failure: None,
            open: HashMap::new(),
            last_id: 0,
            late_frames: 0,
        };
        Self { state: Mutex::new(state), on_failure }
    }

    pub fn failure(&self) -> Option<Failure> {
        lock(&self.state).failure.clone()
    }

    /// Ends the link and every request. Returns the first failure that the link has had.
    pub fn fail(&self, failure: Failure) -> Failure {
        let mut state = lock(&self.state);
        let first = state.failure.get_or_insert(failure).clone();
        state.outgoing = None;
        let open = std::mem::take(&mut state.open);
        drop(state);
        for Open { sender, on_reply } in open.into_values() {
            drop(sender);
            on_reply();
        }
        self.on_failure.wake();
        first
    }

    /// It never waits. A far side that has stopped reading fills the queue, which ends the link.
    pub fn send(&self, frame: Frame) {
        let sent = lock(&self.state).outgoing.as_ref().map(|outgoing| outgoing.try_send(frame));
        if let Some(Err(TrySendError::Full(_))) = sent {
            self.fail(Failure::Silent);
        }
    }

    pub fn begin(self: &Arc<Self>, body: Vec<u8>, on_reply: Waker) -> Result<Replies, Failure> {
        let (sender, receiver) = mpsc::sync_channel(WINDOW + 1);
        let mut state = lock(&self.state);
        if let Some(failure) = &state.failure {
            return Err(failure.clone());
        }
        state.last_id = state.last_id.wrapping_add(1);
        let id = state.last_id;
        state.open.insert(id, Open { sender, on_reply });
        drop(state);
        self.send(Frame { kind: Kind::Request, id, body });
        Ok(Replies { id, receiver, requests: self.clone() })
    }

    /// Passes a reply or an end on to whoever made its request.
    pub fn deliver(&self, frame: Frame) -> Result<(), Failure> {
        let unasked = || Failure::Garbage("more than was asked for".to_owned());
        let mut state = lock(&self.state);
        let (id, is_end) = (frame.id, frame.kind == Kind::End);
        let Some(open) = state.open.get(&id) else {
            state.late_frames = state.late_frames.checked_sub(1).ok_or_else(unasked)?;
            return Ok(());
        };
        open.sender.try_send(frame).map_err(|_full| unasked())?;
        let on_reply = open.on_reply.clone();
        if is_end {
            state.open.remove(&id);
        }
        drop(state);
        on_reply();
        Ok(())
    }
}

impl Replies {
    /// Waits for at most `timeout`. The replies that came before a failure are still given.
    pub fn next(&self, timeout: Duration) -> Result<Next, Failure> {
        let frame = match self.receiver.recv_timeout(timeout) {
            Ok(frame) => frame,
            Err(RecvTimeoutError::Timeout) => return Ok(Next::Nothing),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(self.requests.failure().unwrap_or(Failure::Closed));
            }
        };
        let payload = Payload::unpack(&frame.body)
            .map_err(|error| self.requests.fail(Failure::of_read_error(&error)))?;
        if frame.kind == Kind::End {
            return Ok(Next::End(payload));
        }
        self.requests.send(Frame::empty(Kind::Taken, self.id));
        Ok(Next::Reply(payload))
    }
}

impl Drop for Replies {
    fn drop(&mut self) {
        let mut state = lock(&self.requests.state);
        if state.open.remove(&self.id).is_some() {
            state.late_frames += WINDOW + 1;
            drop(state);
            self.requests.send(Frame::empty(Kind::Cancel, self.id));
        }
    }
}
