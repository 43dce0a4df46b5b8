//! Wakes a thread, or tells it to stop.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::listeners::Waker;
use crate::locks::lock;

/// Wakes that come before the thread waits again count as one, so nothing piles up.
#[derive(Clone, Default)]
pub struct Signal(Arc<(Mutex<State>, Condvar)>);

#[derive(Default)]
struct State {
    is_woken: bool,
    is_stopped: bool,
}

/// Why a wait ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wakeup {
    Woken,
    TimedOut,
    Stopped,
}

impl Signal {
    pub fn wake(&self) {
        let (state, changed) = &*self.0;
        lock(state).is_woken = true;
        changed.notify_all();
    }

    /// A function that calls [`wake`](Self::wake).
    pub fn waker(&self) -> Waker {
        let signal = self.clone();
        Arc::new(move || signal.wake())
    }

    pub fn stop(&self) {
        let (state, changed) = &*self.0;
        lock(state).is_stopped = true;
        changed.notify_all();
    }

    pub fn is_stopped(&self) -> bool {
        let (state, _) = &*self.0;
        lock(state).is_stopped
    }

    /// Waits for a wake or a stop, for at most `timeout` by the monotonic clock.
    pub fn wait(&self, timeout: Duration) -> Wakeup {
        let (state, changed) = &*self.0;
        let (mut state, _) = changed
            .wait_timeout_while(lock(state), timeout, |state| !state.is_woken && !state.is_stopped)
            .unwrap_or_else(PoisonError::into_inner);
        if state.is_stopped {
            Wakeup::Stopped
        } else if std::mem::take(&mut state.is_woken) {
            Wakeup::Woken
        } else {
            Wakeup::TimedOut
        }
    }

    /// Waits for the whole `duration`, unless it is stopped. A wake is kept for the next
    /// [`wait`](Self::wait).
    pub fn sleep(&self, duration: Duration) -> Wakeup {
        let (state, changed) = &*self.0;
        let (state, _) = changed
            .wait_timeout_while(lock(state), duration, |state| !state.is_stopped)
            .unwrap_or_else(PoisonError::into_inner);
        if state.is_stopped { Wakeup::Stopped } else { Wakeup::TimedOut }
    }
}
