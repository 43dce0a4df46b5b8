//! The near side of a link.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write as _};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tooltrail_runtime::clock::{self, Millis};
use tooltrail_runtime::{Logged as _, Signal, Task, Waker, Wakeup, lock};

use crate::address::Address;
use crate::clock_offset::ClockOffset;
use crate::failure::Failure;
use crate::frame::{Frame, Kind};
use crate::greeting::{FAR_MARKER, Greeting, NEAR_MARKER, Peer};
use crate::payload::Payload;
use crate::process::Process;
use crate::replies::{Replies, Requests};

const PING_EVERY: Duration = Duration::from_secs(1);
/// After this long without a byte, nothing new is asked of the far side.
const STALLED_AFTER: Duration = Duration::from_secs(3);
/// After this long without a byte, or without an answer to a ping, the link is given up.
const SILENT_AFTER: Duration = Duration::from_secs(10);
const LONGEST_WAIT_FOR_PONG: Duration = Duration::from_secs(120);
const MAX_UNWRITTEN_FRAMES: usize = 1024;

/// Dropping it ends the link and every request.
pub struct Connection {
    requests: Arc<Requests>,
    heard: Arc<Mutex<Heard>>,
    process: Mutex<Option<Process>>,
    _tasks: [Task; 3],
}

/// What has come from the far side, apart from replies.
struct Heard {
    last_byte: Instant,
    has_answered: bool,
    banner: String,
    greeting: Option<Greeting>,
    /// When each ping that has no answer yet was sent, oldest first.
    pings: VecDeque<Instant>,
    clock_offset: ClockOffset,
}

impl Connection {
    /// Starts the far side, and waits for its greeting for at most `patience`, or until `signal` is
    /// stopped. The signal is woken when the link later fails.
    pub fn open<Details: DeserializeOwned>(
        address: &Address,
        own_details: &impl Serialize,
        patience: Duration,
        signal: &Signal,
    ) -> Result<(Self, Peer<Details>), Failure> {
        let greeting = Greeting::line(NEAR_MARKER, own_details).map_err(unsendable)?;
        let connection = Self::start(address, greeting, signal)?;
        let deadline = Instant::now() + patience;
        loop {
            // A greeting that came just before the end still says which side to upgrade.
            let failure = connection.requests.failure();
            let mut heard = lock(&connection.heard);
            let banner = heard.banner.clone();
            if let Some(greeting) = heard.greeting.take() {
                drop(heard);
                return Ok((connection, greeting.into_peer(&banner)?));
            }
            drop(heard);
            if let Some(failure) = failure {
                return Err(connection.explain(failure, address, &banner));
            }
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() || signal.wait(left) == Wakeup::Stopped {
                return Err(Failure::without_greeting(address, &banner));
            }
        }
    }

    fn start(address: &Address, greeting: String, signal: &Signal) -> Result<Self, Failure> {
        let (process, input, output) = Process::start(address)?;
        let (outgoing, unwritten) = mpsc::sync_channel(MAX_UNWRITTEN_FRAMES);
        let requests = Arc::new(Requests::new(outgoing, signal.clone()));
        let heard = Arc::new(Mutex::new(Heard {
            last_byte: Instant::now(),
            has_answered: false,
            banner: String::new(),
            greeting: None,
            pings: VecDeque::new(),
            clock_offset: ClockOffset::default(),
        }));
        // If writing fails, the reader soon meets the end too, and has what the far side last said.
        let writer = Task::spawn("link writer", move |_| {
            write_all(&greeting, &unwritten, input).or_debug("write to a link");
        });
        let has_greeted = Signal::default();
        let reader = Reader {
            requests: requests.clone(),
            heard: heard.clone(),
            on_greeting: [signal.clone(), has_greeted.clone()],
        };
        let reader = Task::spawn("link reader", move |_| {
            let Err(failure) = reader.read_all(output);
            reader.requests.fail(failure);
        });
        let (for_pings, heard_by_pings) = (requests.clone(), heard.clone());
        let pinger = Task::supervise("link pinger", has_greeted, move |signal| {
            if signal.wait(Duration::MAX) == Wakeup::Woken {
                ping_until_silent(&for_pings, &heard_by_pings, signal);
            }
        });
        let _tasks = [writer.without_joining(), reader.without_joining(), pinger];
        Ok(Self { requests, heard, process: Mutex::new(Some(process)), _tasks })
    }

    fn explain(&self, failure: Failure, address: &Address, banner: &str) -> Failure {
        match (failure, &mut *lock(&self.process)) {
            (Failure::Closed, Some(process)) => {
                Failure::before_greeting(address, &process.remains(), banner)
            }
            (failure, _) => failure,
        }
    }

    /// `on_reply` is called when [`Replies::next`] has something new to give.
    pub fn request(&self, request: &impl Serialize, on_reply: Waker) -> Result<Replies, Failure> {
        self.requests.begin(Payload::pack(request, &[]).map_err(unsendable)?, on_reply)
    }

    /// Ends the link now, whoever still holds it. Returns the first failure that it has had.
    pub fn close(&self, why: Failure) -> Failure {
        let first = self.requests.fail(why);
        lock(&self.process).take();
        first
    }

    /// True once the far side has answered anything, and so is known to read what is written to it.
    pub fn has_answered(&self) -> bool {
        lock(&self.heard).has_answered
    }

    pub fn failure(&self) -> Option<Failure> {
        self.requests.failure()
    }

    /// True if the far side has sent nothing for a while, but has not been given up yet.
    pub fn is_stalled(&self) -> bool {
        lock(&self.heard).last_byte.elapsed() > STALLED_AFTER
    }

    /// How far the far side's clock is ahead of this one.
    pub fn clock_offset(&self) -> Millis {
        lock(&self.heard).clock_offset.millis()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.close(Failure::Closed);
    }
}

fn unsendable(error: io::Error) -> Failure {
    tracing::warn!("could not encode a message for a link: {error}");
    Failure::Closed
}

fn write_all(greeting: &str, frames: &Receiver<Frame>, mut input: ChildStdin) -> io::Result<()> {
    input.write_all(greeting.as_bytes())?;
    for frame in frames {
        frame.write(&mut input)?;
    }
    Ok(())
}

fn ping_until_silent(requests: &Requests, heard: &Mutex<Heard>, signal: &Signal) {
    while requests.failure().is_none() {
        let mut heard = lock(heard);
        let is_unanswered =
            heard.pings.front().is_some_and(|sent| sent.elapsed() > LONGEST_WAIT_FOR_PONG);
        // If this process was itself suspended, the far side has not been asked for anything.
        let was_asked =
            heard.pings.len() as u32 >= SILENT_AFTER.div_duration_f32(PING_EVERY) as u32 - 1;
        let is_silent = is_unanswered || (was_asked && heard.last_byte.elapsed() > SILENT_AFTER);
        heard.pings.push_back(Instant::now());
        drop(heard);
        if is_silent {
            requests.fail(Failure::Silent);
        }
        requests.send(Frame::empty(Kind::Ping, 0));
        if signal.sleep(PING_EVERY) == Wakeup::Stopped {
            return;
        }
    }
}

struct Reader {
    requests: Arc<Requests>,
    heard: Arc<Mutex<Heard>>,
    on_greeting: [Signal; 2],
}

impl Reader {
    fn read_all(&self, output: ChildStdout) -> Result<std::convert::Infallible, Failure> {
        let mut input = BufReader::new(NotingReader { output, heard: &self.heard });
        let greeting = Greeting::read(FAR_MARKER, &mut input, &mut |text| {
            lock(&self.heard).banner.push_str(text);
        })?;
        let mut heard = lock(&self.heard);
        heard.clock_offset.update(greeting.now, clock::now(), Duration::ZERO);
        heard.greeting = Some(greeting);
        drop(heard);
        for signal in &self.on_greeting {
            signal.wake();
        }
        loop {
            let frame = Frame::read(&mut input).map_err(|error| Failure::of_read_error(&error))?;
            lock(&self.heard).has_answered = true;
            match frame.kind {
                Kind::Reply | Kind::End => self.requests.deliver(frame)?,
                Kind::Pong => self.take_pong(&frame.body)?,
                Kind::Request | Kind::Taken | Kind::Cancel | Kind::Ping => {
                    return Err(Failure::Garbage("a request of its own".to_owned()));
                }
            }
        }
    }

    fn take_pong(&self, body: &[u8]) -> Result<(), Failure> {
        let mut heard = lock(&self.heard);
        let (Some(sent), Ok(far_now)) = (heard.pings.pop_front(), body.try_into()) else {
            return Err(Failure::Garbage("more than was asked for".to_owned()));
        };
        heard.clock_offset.update(Millis::from_le_bytes(far_now), clock::now(), sent.elapsed());
        Ok(())
    }
}

/// Notes when bytes come, so that a long reply on a slow line is not taken for silence.
struct NotingReader<'a> {
    output: ChildStdout,
    heard: &'a Mutex<Heard>,
}

impl Read for NotingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.output.read(buffer)?;
        lock(self.heard).last_byte = Instant::now();
        Ok(count)
    }
}
