//! Takes a session's changes no faster than they are worth drawing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tooltrail_runtime::Waker;
use tooltrail_service::{SessionWatch, SharedSession};

const SHORTEST_TIME_BETWEEN_CHANGES: Duration = Duration::from_millis(100);

pub struct PacedWatch {
    watch: SessionWatch,
    has_change: Arc<AtomicBool>,
    /// No change is taken before this.
    paused_until: Instant,
}

impl PacedWatch {
    /// `on_change` is called for the first change, and not again until that has been taken.
    pub fn new(session: &Arc<SharedSession>, on_change: Waker) -> Self {
        let has_change = Arc::new(AtomicBool::new(false));
        let flag = has_change.clone();
        let watch = session.watch(Arc::new(move || {
            let was_known = flag.swap(true, Ordering::SeqCst);
            if !was_known {
                on_change();
            }
        }));
        Self { watch, has_change, paused_until: Instant::now() }
    }

    /// How long it is until a change can be taken. Returns `None` if nothing has changed.
    pub fn time_until_due(&self) -> Option<Duration> {
        let pause_left = self.paused_until.saturating_duration_since(Instant::now());
        self.has_change.load(Ordering::SeqCst).then_some(pause_left)
    }

    /// The earliest block that has changed, if a change is due.
    pub fn take_change(&mut self) -> Option<usize> {
        if !self.time_until_due()?.is_zero() {
            return None;
        }
        self.has_change.store(false, Ordering::SeqCst);
        self.paused_until = Instant::now() + SHORTEST_TIME_BETWEEN_CHANGES;
        self.watch.take_change()
    }
}
