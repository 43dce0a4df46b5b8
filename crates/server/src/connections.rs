//! Closes the connections of pages that have stopped reading.
//!
//! A response that cannot be written stays in memory, and so does the session behind it. A page that
//! is cut off connects again when it wakes, and loses nothing.

use std::collections::VecDeque;
use std::io::{self, IoSlice};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll};
use std::time::Duration;

use axum::serve::Listener;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, Sleep, sleep};
use tooltrail_runtime::{Logged as _, lock};

/// A connection is closed once it has taken nothing for this long.
const STALL_TIMEOUT: Duration = Duration::from_secs(30);
/// If more than this many are stalled, the one that has been so longest is closed at once.
const MAX_STALLED: usize = 8;

/// When a stalled connection is to be closed.
type Deadline = Mutex<Pin<Box<Sleep>>>;
/// The deadlines of the connections that are stalled, oldest first.
type Stalls = Arc<Mutex<VecDeque<Weak<Deadline>>>>;

pub struct Connections {
    listener: TcpListener,
    stalls: Stalls,
}

pub struct Connection {
    stream: TcpStream,
    stalls: Stalls,
    /// It is set while a write waits for the page to read.
    deadline: Option<Arc<Deadline>>,
}

impl Connections {
    pub fn new(listener: TcpListener) -> Self {
        Self { listener, stalls: Stalls::default() }
    }
}

impl Listener for Connections {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        let (stream, address) = Listener::accept(&mut self.listener).await;
        // An update is a small write, which must not wait until the last one is acknowledged.
        stream.set_nodelay(true).or_debug("turn off a connection's delay");
        (Connection { stream, stalls: self.stalls.clone(), deadline: None }, address)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

impl Connection {
    /// Passes the result of a write on, or turns it into an error if the write has waited too long.
    fn limit_stall(
        &mut self,
        context: &mut Context<'_>,
        write: Poll<io::Result<usize>>,
    ) -> Poll<io::Result<usize>> {
        if write.is_ready() {
            self.deadline = None;
            return write;
        }
        let deadline = self.deadline.get_or_insert_with(|| begin_stall(&self.stalls));
        lock(deadline).as_mut().poll(context).map(|()| {
            tracing::debug!("closing a connection that is not being read");
            Err(io::ErrorKind::TimedOut.into())
        })
    }
}

fn begin_stall(stalls: &Stalls) -> Arc<Deadline> {
    let deadline = Arc::new(Mutex::new(Box::pin(sleep(STALL_TIMEOUT))));
    let mut stalls = lock(stalls);
    stalls.retain(|other| other.strong_count() > 0);
    stalls.push_back(Arc::downgrade(&deadline));
    if stalls.len() > MAX_STALLED
        && let Some(oldest) = stalls.pop_front().and_then(|oldest| oldest.upgrade())
    {
        lock(&oldest).as_mut().reset(Instant::now());
    }
    deadline
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let write = Pin::new(&mut self.stream).poll_write(context, bytes);
        self.limit_stall(context, write)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let write = Pin::new(&mut self.stream).poll_write_vectored(context, slices);
        self.limit_stall(context, write)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
