//! A background thread with an owner.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::logged::{Logged as _, catch_panic};
use crate::signal::{Signal, Wakeup};

const FIRST_RESTART_DELAY: Duration = Duration::from_millis(100);
const LONGEST_RESTART_DELAY: Duration = Duration::from_secs(30);

/// Dropping a task stops its signal, and waits for its thread to end.
#[must_use = "a task stops when it is dropped"]
pub struct Task {
    signal: Signal,
    thread: Option<JoinHandle<()>>,
    interrupt: Option<Box<dyn FnOnce() + Send + Sync>>,
    is_joined_on_drop: bool,
}

impl Task {
    /// Runs `work` once. It should return soon after its signal is stopped.
    pub fn spawn(name: &'static str, work: impl FnOnce(&Signal) + Send + 'static) -> Self {
        Self::start(name, Signal::default(), move |signal| {
            catch_panic(name, || work(signal)).or_warn(format_args!("finish {name}"));
        })
    }

    /// Runs `work` until it returns. After a panic it is started again, after a delay that grows.
    pub fn supervise(
        name: &'static str,
        signal: Signal,
        mut work: impl FnMut(&Signal) + Send + 'static,
    ) -> Self {
        Self::start(name, signal, move |signal| {
            let mut delay = FIRST_RESTART_DELAY;
            while catch_panic(name, || work(signal)).is_err() {
                if signal.sleep(delay) == Wakeup::Stopped {
                    return;
                }
                tracing::warn!("starting {name} again");
                delay = (delay * 2).min(LONGEST_RESTART_DELAY);
            }
        })
    }

    fn start(
        name: &'static str,
        signal: Signal,
        work: impl FnOnce(&Signal) + Send + 'static,
    ) -> Self {
        let threads_signal = signal.clone();
        let thread = thread::Builder::new()
            .name(name.to_owned())
            .spawn(move || work(&threads_signal))
            .or_warn(format_args!("start a thread for {name}"));
        Self { signal, thread, interrupt: None, is_joined_on_drop: true }
    }

    /// For work that waits on something other than its signal. `interrupt` is called when the task
    /// is dropped, and must end that wait.
    pub fn interrupted_by(mut self, interrupt: impl FnOnce() + Send + Sync + 'static) -> Self {
        self.interrupt = Some(Box::new(interrupt));
        self
    }

    /// For work that waits on something that cannot be interrupted, such as standard input.
    /// Dropping the task still stops its signal, but does not wait for the thread.
    pub fn without_joining(mut self) -> Self {
        self.is_joined_on_drop = false;
        self
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.signal.stop();
        if let Some(interrupt) = self.interrupt.take() {
            interrupt();
        }
        let Some(thread) = self.thread.take() else { return };
        // A task may drop its own owner, and a thread cannot wait for itself.
        let is_own_thread = thread.thread().id() == thread::current().id();
        if self.is_joined_on_drop && !is_own_thread && thread.join().is_err() {
            tracing::error!("a task ended in a panic");
        }
    }
}
