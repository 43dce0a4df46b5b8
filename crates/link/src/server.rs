//! The far side of a link.

use std::collections::HashMap;
use std::io::{self, BufReader, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tooltrail_runtime::{Logged as _, Signal, Task, Waker, Wakeup, catch_panic, clock, lock};

use crate::failure::Failure;
use crate::frame::{Frame, Kind, WINDOW, invalid};
use crate::greeting::{FAR_MARKER, Greeting, NEAR_MARKER};
use crate::payload::Payload;

/// The near side pings each second. When its computer sleeps, nothing says that it has gone.
const NEAR_SIDE_GONE_AFTER: Duration = Duration::from_secs(60);
/// Each open request has a thread.
const MAX_OPEN_REQUESTS: usize = 512;

pub trait Handler: Send + Sync + 'static {
    /// What a request ends with.
    type Outcome: Serialize;

    /// It runs on a thread of its own, and should return soon after the request is cancelled.
    fn handle(&self, request: &Payload, replies: &ReplySender) -> Self::Outcome;

    /// The outcome of a request that could not be handled at all.
    fn failed(&self, why: String) -> Self::Outcome;
}

type Output = Arc<Mutex<dyn Write + Send>>;

/// Sends the replies to one request.
pub struct ReplySender {
    id: u32,
    output: Output,
    /// How many more replies may be sent before one is taken.
    room: AtomicUsize,
    has_room: Signal,
    changed: Signal,
    is_cancelled: AtomicBool,
}

/// No more replies can be sent.
#[derive(Debug, thiserror::Error)]
pub enum Cancelled {
    #[error("the request was cancelled")]
    ByNearSide,
    #[error("could not send a reply: {0}")]
    Unsendable(#[from] io::Error),
}

impl ReplySender {
    pub fn send(&self, reply: &impl Serialize) -> Result<(), Cancelled> {
        self.send_with(reply, &[])
    }

    pub fn send_with(&self, reply: &impl Serialize, attachment: &[u8]) -> Result<(), Cancelled> {
        let body = Payload::pack(reply, attachment)?;
        self.wait_for_room()?;
        self.room.fetch_sub(1, Ordering::SeqCst);
        Ok(Frame { kind: Kind::Reply, id: self.id, body }.write(&mut *lock(&self.output))?)
    }

    /// A handler that follows something calls this before it builds a reply, so that the changes
    /// which a slow near side has missed are sent as one.
    pub fn wait_for_room(&self) -> Result<(), Cancelled> {
        while !self.has_room.is_stopped() {
            if self.room.load(Ordering::SeqCst) > 0 {
                return Ok(());
            }
            self.has_room.wait(Duration::MAX);
        }
        Err(Cancelled::ByNearSide)
    }

    /// A function that ends [`wait_for_change`](Self::wait_for_change).
    pub fn waker(&self) -> Waker {
        self.changed.waker()
    }

    /// Waits for all of `pause`, and then until it is woken, for at most `timeout`.
    pub fn wait_for_change(&self, pause: Duration, timeout: Duration) -> Result<(), Cancelled> {
        self.changed.sleep(pause);
        if self.changed.wait(timeout) == Wakeup::Stopped {
            return Err(Cancelled::ByNearSide);
        }
        Ok(())
    }

    /// It is set when the request is cancelled.
    pub fn stop_flag(&self) -> &AtomicBool {
        &self.is_cancelled
    }

    fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::SeqCst);
        self.has_room.stop();
        self.changed.stop();
    }

    fn end(&self, outcome: &impl Serialize) {
        let written = Payload::pack(outcome, &[]).and_then(|body| {
            Frame { kind: Kind::End, id: self.id, body }.write(&mut *lock(&self.output))
        });
        written.or_debug("end a request");
    }
}

/// Greets the near side and handles its requests, until it has gone. `start` is given what the near
/// side has said of itself. The link is kept alive while it runs, however long that takes.
pub fn serve<Details: DeserializeOwned + Send + 'static, H: Handler>(
    input: impl Read + Send + 'static,
    mut output: impl Write + Send + 'static,
    own_details: &impl Serialize,
    start: impl FnOnce(Details) -> H + Send + 'static,
) -> io::Result<()> {
    Greeting::write(FAR_MARKER, own_details, &mut output)?;
    let heard = Signal::default();
    let outcome = Arc::new(Mutex::new(Ok(())));
    let (for_reader, readers_outcome) = (heard.clone(), outcome.clone());
    let reader = Task::spawn("link reader", move |_| {
        let output: Output = Arc::new(Mutex::new(output));
        *lock(&readers_outcome) = read_requests(input, &output, &for_reader, start);
        for_reader.stop();
    });
    let _reader = reader.without_joining();
    while heard.wait(NEAR_SIDE_GONE_AFTER) == Wakeup::Woken {}
    match std::mem::replace(&mut *lock(&outcome), Ok(())) {
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(error),
        // Any other error only says in which way the near side has gone.
        Ok(()) | Err(_) => Ok(()),
    }
}

fn read_requests<Details: DeserializeOwned + Send + 'static, H: Handler>(
    input: impl Read,
    output: &Output,
    heard: &Signal,
    start: impl FnOnce(Details) -> H + Send + 'static,
) -> io::Result<()> {
    let mut input = BufReader::new(input);
    let greeting = Greeting::read(NEAR_MARKER, &mut input, &mut |_| {});
    let near = match greeting.and_then(|greeting| greeting.into_peer::<Details>("")) {
        Ok(near) => near,
        Err(Failure::Closed) => return Ok(()),
        Err(_) => return Err(invalid("its input is not from a tooltrail that it can talk to")),
    };
    // The first request makes the handler, on its own thread.
    let handler = Arc::new(std::sync::LazyLock::new(move || start(near.details)));
    let mut open: HashMap<u32, (Arc<ReplySender>, Task)> = HashMap::new();
    loop {
        let Frame { kind, id, body } = Frame::read(&mut input)?;
        heard.wake();
        match (kind, open.get(&id)) {
            (Kind::Request, _) => {
                open.retain(|_, (_, task)| !task.is_finished());
                let is_one_too_many = open.len() >= MAX_OPEN_REQUESTS;
                let request = Payload::unpack(&body)?;
                let replies = Arc::new(ReplySender {
                    id,
                    output: output.clone(),
                    room: AtomicUsize::new(WINDOW),
                    has_room: Signal::default(),
                    changed: Signal::default(),
                    is_cancelled: AtomicBool::new(false),
                });
                let (handler, sender) = (handler.clone(), replies.clone());
                let task = Task::spawn("link request", move |_| {
                    sender.end(&outcome_of(&**handler, &request, &sender, is_one_too_many));
                });
                open.insert(id, (replies, task.without_joining()));
            }
            (Kind::Taken, Some((replies, _))) => {
                replies.room.fetch_add(1, Ordering::SeqCst);
                replies.has_room.wake();
            }
            (Kind::Cancel, Some((replies, _))) => replies.cancel(),
            (Kind::Taken | Kind::Cancel, None) => {}
            (Kind::Ping, _) => {
                let body = clock::now().to_le_bytes().to_vec();
                Frame { kind: Kind::Pong, id, body }.write(&mut *lock(output))?;
            }
            (Kind::Reply | Kind::End | Kind::Pong, _) => return Err(invalid("a reply to nothing")),
        }
    }
}

fn outcome_of<H: Handler>(
    handler: &H,
    request: &Payload,
    replies: &ReplySender,
    is_one_too_many: bool,
) -> H::Outcome {
    if is_one_too_many {
        return handler.failed("too many requests are open".to_owned());
    }
    catch_panic("a request from another machine", || handler.handle(request, replies))
        .unwrap_or_else(|panic| handler.failed(panic.to_string()))
}
