//! Starts a part of the bridge again after a panic.

use std::time::Duration;

use tooltrail_runtime::{Signal, Wakeup, catch_panic};

use crate::config::Config;

const FIRST_DELAY: Duration = Duration::from_secs(2);
const LONGEST_DELAY: Duration = Duration::from_secs(60);

/// Runs `work` until it returns. This is like `Task::supervise`, but it tells the user of a panic as
/// well as the log. Returns `None` if `signal` is stopped while it waits to start again.
pub fn restarting_after_panic<T>(
    name: &str,
    config: &Config,
    signal: &Signal,
    mut work: impl FnMut() -> T,
) -> Option<T> {
    let mut delay = FIRST_DELAY;
    loop {
        match catch_panic(name, &mut work) {
            Ok(value) => return Some(value),
            Err(panic) => config.report_trouble(format!("starting again, since it {panic}")),
        }
        if signal.sleep(delay) == Wakeup::Stopped {
            return None;
        }
        config.report_recovery();
        delay = (delay * 2).min(LONGEST_DELAY);
    }
}
