//! A hosted agent's process, and the lines of JSON on its standard input and output.
//!
//! Invariant: writing to the agent never blocks. An agent may write a lot before it reads again, and
//! if both sides waited for the other to read, neither would.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Read as _, Write as _};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use serde_json::{Map, Value};
use tooltrail_core::lines::{Lines, Piece};
use tooltrail_runtime::Logged as _;

use crate::integration::HOSTED_VARIABLE;
use crate::platform::poll::WakePipe;

const READ_BUFFER_BYTES: usize = 64 << 10;
/// An agent that leaves this much of its input unread has stopped working.
const MAX_UNSENT_BYTES: usize = 64 << 20;

/// One JSON-RPC message, with all its fields in their order.
pub type RawMessage = Map<String, Value>;

/// Dropping it kills the process, and waits for it so that no zombie is left.
pub struct AgentProcess {
    child: Child,
    /// It is `None` once the agent has closed its end.
    input: Option<ChildStdin>,
    /// It is `None` once the agent has closed its end.
    output: Option<ChildStdout>,
    unsent: VecDeque<u8>,
    lines: Lines,
    /// The messages of the last read. Nothing more is read until they have been taken.
    received: VecDeque<RawMessage>,
}

pub enum Received {
    Message(RawMessage),
    /// The wait ended without a whole message.
    Nothing,
    /// The agent has closed its output, as it does when it ends.
    End,
}

impl AgentProcess {
    pub fn spawn(program: &OsStr, args: &[OsString]) -> io::Result<Self> {
        let mut child = Command::new(program)
            .args(args)
            .env(HOSTED_VARIABLE, "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let process = Self {
            input: child.stdin.take(),
            output: child.stdout.take(),
            child,
            unsent: VecDeque::new(),
            lines: Lines::default(),
            received: VecDeque::new(),
        };
        if let Some(input) = &process.input {
            ioctl_fionbio(input, true)?;
        }
        Ok(process)
    }

    /// What the agent does not take at once is written during later calls of
    /// [`receive`](Self::receive).
    pub fn send(&mut self, message: &RawMessage) -> io::Result<()> {
        if self.unsent.len() > MAX_UNSENT_BYTES {
            return Err(io::Error::other("it no longer reads its input"));
        }
        serde_json::to_writer(&mut self.unsent, message)?;
        self.unsent.push_back(b'\n');
        self.write_unsent();
        Ok(())
    }

    /// Waits for a message, for a wake through `wake_pipe`, or until `timeout` has passed.
    pub fn receive(
        &mut self,
        wake_pipe: &WakePipe,
        timeout: Option<Duration>,
    ) -> io::Result<Received> {
        if self.received.is_empty() {
            let Some(output) = &self.output else { return Ok(Received::End) };
            let has_output = self.wait_for_pipes(output, wake_pipe, timeout)?;
            wake_pipe.clear();
            self.write_unsent();
            if has_output {
                self.read_output()?;
            }
        }
        Ok(self.received.pop_front().map_or(Received::Nothing, Received::Message))
    }

    /// Closes the agent's input, and waits for its process to end.
    pub fn wait_for_exit(&mut self) -> io::Result<ExitStatus> {
        self.input = None;
        self.child.wait()
    }

    /// Returns true if `output` can be read without blocking. The wait also ends when the agent's
    /// input has room for what is unsent.
    fn wait_for_pipes(
        &self,
        output: &ChildStdout,
        wake_pipe: &WakePipe,
        timeout: Option<Duration>,
    ) -> io::Result<bool> {
        let mut polled =
            vec![PollFd::new(output, PollFlags::IN), PollFd::new(wake_pipe, PollFlags::IN)];
        if let Some(input) = &self.input
            && !self.unsent.is_empty()
        {
            polled.push(PollFd::new(input, PollFlags::OUT));
        }
        let timeout = timeout.map(Timespec::try_from).transpose().map_err(io::Error::other)?;
        match poll(&mut polled, timeout.as_ref()) {
            Ok(_) | Err(Errno::INTR) => Ok(!polled[0].revents().is_empty()),
            Err(cause) => Err(cause.into()),
        }
    }

    fn write_unsent(&mut self) {
        while !self.unsent.is_empty() {
            let Some(input) = &mut self.input else {
                self.unsent.clear();
                return;
            };
            let (next_bytes, _) = self.unsent.as_slices();
            match input.write(next_bytes) {
                Ok(count) => {
                    self.unsent.drain(..count);
                }
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => return,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => {
                    // An agent that has closed its input is about to end, and that is reported.
                    tracing::debug!("could not write to the hosted agent: {cause}");
                    self.input = None;
                }
            }
        }
    }

    fn read_output(&mut self) -> io::Result<()> {
        let Some(output) = &mut self.output else { return Ok(()) };
        let mut buffer = [0; READ_BUFFER_BYTES];
        let pieces = match output.read(&mut buffer) {
            Ok(0) => {
                self.output = None;
                // The last line may have no line break.
                vec![self.lines.take()]
            }
            Ok(count) => self.lines.feed(&buffer[..count]),
            Err(cause) if cause.kind() == ErrorKind::Interrupted => return Ok(()),
            Err(cause) => return Err(cause),
        };
        for piece in pieces {
            match piece {
                Piece::Lines { bytes, .. } => self.parse_lines(&bytes),
                Piece::TooLong => tracing::warn!("skipped a hosted agent's line that is too long"),
            }
        }
        Ok(())
    }

    /// Some agents also print text that is not JSON. Such a line is skipped.
    fn parse_lines(&mut self, bytes: &[u8]) {
        for line in String::from_utf8_lossy(bytes).lines() {
            if let Some(message) = serde_json::from_str(line).or_debug("read a hosted agent's line")
            {
                self.received.push_back(message);
            }
        }
    }
}

impl Drop for AgentProcess {
    fn drop(&mut self) {
        if self.child.kill().or_warn("stop the hosted agent").is_some() {
            self.child.wait().or_warn("wait for the hosted agent to end");
        }
    }
}
