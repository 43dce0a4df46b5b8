//! Streams of server-sent events.
//!
//! Invariant: the next event is built only once the page has taken the last one. Changes that come
//! meanwhile are sent together, so a page that reads slowly costs no more than one that keeps up.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use tokio::sync::{Notify, Semaphore, mpsc};
use tokio::task::AbortHandle;
use tokio_stream::wrappers::ReceiverStream;
use tooltrail_runtime::{Logged as _, Waker, lock};

/// Past this many streams, the oldest is ended. If its page is still there, that connects again.
const MAX_STREAMS: usize = 64;
/// A stream's first event holds everything, so only this many are built at once.
const FIRST_EVENTS_AT_ONCE: usize = 2;
const KEEP_ALIVE_EVERY: Duration = Duration::from_secs(10);

pub struct Streams {
    open: Mutex<VecDeque<AbortHandle>>,
    first_events: Arc<Semaphore>,
}

impl Default for Streams {
    fn default() -> Self {
        Self {
            open: Mutex::default(),
            first_events: Arc::new(Semaphore::new(FIRST_EVENTS_AT_ONCE)),
        }
    }
}

/// When a stream looks for something to send.
pub struct Schedule {
    changed: Arc<Notify>,
    /// The least time between two events.
    pause: Duration,
    /// It also looks this often without being woken.
    poll_every: Duration,
}

impl Schedule {
    pub fn new(pause: Duration, poll_every: Duration) -> Self {
        Self { changed: Arc::default(), pause, poll_every }
    }

    /// A function that makes the stream look again.
    pub fn waker(&self) -> Waker {
        let changed = self.changed.clone();
        Arc::new(move || changed.notify_one())
    }
}

type Sender = mpsc::Sender<Result<Event, Infallible>>;

impl Streams {
    pub fn count(&self) -> usize {
        lock(&self.open).iter().filter(|stream| !stream.is_finished()).count()
    }

    pub fn end_all(&self) {
        for stream in lock(&self.open).drain(..) {
            stream.abort();
        }
    }

    /// A response with the events that `next` gives. It may block, and returns `None` if there is
    /// nothing to send.
    pub fn open<F>(&self, schedule: Schedule, next: F) -> impl IntoResponse + use<F>
    where
        F: FnMut() -> Option<String> + Send + 'static,
    {
        let (sender, events) = mpsc::channel(1);
        let task = tokio::spawn(send_events(sender, schedule, next, self.first_events.clone()));
        let mut open = lock(&self.open);
        open.retain(|other| !other.is_finished());
        open.push_back(task.abort_handle());
        if open.len() > MAX_STREAMS
            && let Some(oldest) = open.pop_front()
        {
            oldest.abort();
        }
        Sse::new(ReceiverStream::new(events))
            .keep_alive(KeepAlive::new().interval(KEEP_ALIVE_EVERY))
    }
}

/// Returns once the page has gone, or building an event has panicked. A page that is still there
/// then connects again.
async fn send_events<F>(
    sender: Sender,
    schedule: Schedule,
    mut next: F,
    first_events: Arc<Semaphore>,
) where
    F: FnMut() -> Option<String> + Send + 'static,
{
    let mut turn = first_events.acquire_owned().await.or_warn("wait for a stream's turn");
    while let Ok(slot) = sender.reserve().await {
        let turn = turn.take();
        let building = tokio::task::spawn_blocking(move || {
            let event = next().map(|data| Event::default().data(data));
            drop(turn);
            (event, next)
        });
        let Some((event, returned)) = building.await.or_warn("build an event") else { return };
        next = returned;
        if let Some(event) = event {
            slot.send(Ok(event));
            tokio::time::sleep(schedule.pause).await;
        }
        tokio::select! {
            () = schedule.changed.notified() => {}
            () = tokio::time::sleep(schedule.poll_every) => {}
            () = sender.closed() => return,
        }
    }
}
