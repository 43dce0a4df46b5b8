//! Streams a session's updates to one page.
//!
//! A stream always starts with the whole outline. A page that was cut off so
//! catches up by connecting again, and keeps each part whose revision still holds.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use tokio::sync::broadcast::error::TryRecvError;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tooltrail_core::Lang;
use tooltrail_engine::Open;
use tooltrail_page::{Outline, Page};

/// Changes that come faster than this are sent together.
const PACE: Duration = Duration::from_millis(25);

pub type Sender = mpsc::Sender<Result<Event, Infallible>>;

pub fn of_session(open: Arc<Open>, lang: Lang) -> impl IntoResponse {
    stream(move |sender| send_updates(open, lang, sender))
}

/// A response with the events that `send` gives, each once the page has taken the one before.
pub fn stream<F: Future<Output = Option<()>> + Send + 'static>(
    send: impl FnOnce(Sender) -> F,
) -> impl IntoResponse {
    let (sender, events) = mpsc::channel(1);
    tokio::spawn(send(sender));
    Sse::new(ReceiverStream::new(events))
        .keep_alive(KeepAlive::new().interval(Duration::from_secs(10)))
}

async fn send_updates(open: Arc<Open>, lang: Lang, sender: Sender) -> Option<()> {
    let (mut changes, mut outline, mut touched) = (open.watch(), Outline::default(), 0);
    loop {
        let open = open.clone();
        let work = tokio::task::spawn_blocking(move || {
            let update = open.read(|tracked| {
                // A change that is already in the session may touch earlier turns than those waited for.
                loop {
                    touched = touched.min(match changes.try_recv() {
                        Ok(block) => block,
                        Err(TryRecvError::Lagged(_)) => 0,
                        Err(TryRecvError::Empty | TryRecvError::Closed) => break,
                    });
                }
                outline.update(&Page::new(tracked.viewer(lang), tracked.store()), touched)
            });
            (Event::default().json_data(update), changes, outline)
        });
        let event;
        (event, changes, outline) = work.await.ok()?;
        sender.send(Ok(event.ok()?)).await.ok()?;
        tokio::time::sleep(PACE).await;
        touched = tokio::select! {
            change = changes.recv() => change.unwrap_or(0),
            () = sender.closed() => return None,
        };
    }
}
