//! Highlights code in the background. That is slow, so a row is first drawn without it.

use std::sync::{Arc, OnceLock};

use tooltrail_runtime::{Logged as _, Waker, Workers};
use tooltrail_service::SharedSession;
use tooltrail_terminal::Line;

use super::row::{Row, RowOptions};

/// This is more than a screen has. A row that finds no room is asked for again after the next frame.
const MAX_QUEUED_ROWS: usize = 256;

/// A row's lines with their highlighting, once that is done. Dropping it cancels the work.
pub type Highlighted = Arc<OnceLock<Arc<[Line]>>>;

/// One thread serves every session.
pub struct Highlighter {
    worker: Workers,
    on_done: Waker,
}

impl Highlighter {
    pub fn new(on_done: Waker) -> Self {
        Self { worker: Workers::new("highlighter", 1, MAX_QUEUED_ROWS), on_done }
    }

    /// Returns `None` if too many rows are waiting. A row that waits does not keep its session loaded.
    pub(super) fn request(
        &self,
        session: &Arc<SharedSession>,
        row: Row,
        options: Arc<RowOptions>,
    ) -> Option<Highlighted> {
        let highlighted = Highlighted::default();
        let destination = Arc::downgrade(&highlighted);
        let session = Arc::downgrade(session);
        let on_done = self.on_done.clone();
        let job = move || {
            let Some(destination) = destination.upgrade() else { return };
            let Some(session) = session.upgrade() else { return };
            let lines = session.read(|session| row.lay_out(session, &options));
            if let Some(lines) = lines.or_debug("highlight a row") {
                destination.get_or_init(|| lines.into());
                on_done();
            }
        };
        self.worker.submit(job).or_debug("queue a row for highlighting")?;
        Some(highlighted)
    }
}
