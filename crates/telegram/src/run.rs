//! Runs the bridge, in the foreground or in the background. Only one process at a time can.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_runtime::{Logged as _, Signal, Task, Wakeup};
use tooltrail_service::Backend;

use crate::api::Backoff;
use crate::bridge::Bridge;
use crate::config::Config;
use crate::error::Error;
use crate::storage::Pairing;

/// No event says that another process has saved a pairing or released the lock, so both are looked
/// at this often.
const RETRY_EVERY: Duration = Duration::from_secs(2);
/// A bridge that has run for this long did not fail for the reason that stopped the one before it.
const SETTLED_AFTER: Duration = Duration::from_secs(60);

/// Runs the bridge until it cannot go on. `started` is called once this process is the one that
/// runs it.
pub fn run(
    backend: Arc<dyn Backend>,
    config: &Config,
    started: impl FnOnce(&Pairing),
) -> Result<(), Error> {
    run_until_stopped(backend, config, &Signal::default(), false, started)
}

/// Runs the bridge whenever it is set up and no other process runs it. No event says that the cause
/// of a failure has been mended, so it is started again and again. Dropping the task stops the bridge,
/// and does not wait for any request to Telegram.
pub fn run_in_background(backend: Arc<dyn Backend>, config: Config) -> Task {
    Task::supervise("telegram", Signal::default(), move |signal| {
        // It is `Some` after a failure.
        let mut backoff: Option<Backoff> = None;
        while !signal.is_stopped() {
            let began = Instant::now();
            match run_until_stopped(backend.clone(), &config, signal, backoff.is_some(), |_| {}) {
                Ok(()) => return,
                Err(Error::NotPaired | Error::Running) => {
                    if backoff.take().is_some() {
                        config.report_recovery();
                    }
                    signal.sleep(RETRY_EVERY);
                }
                Err(error) => {
                    config.report_trouble(format!("stopped until this is mended: {error}"));
                    if began.elapsed() >= SETTLED_AFTER {
                        backoff = None;
                    }
                    wait_to_retry(&config, signal, backoff.get_or_insert_default().next_delay());
                }
            }
        }
    })
}

fn run_until_stopped(
    backend: Arc<dyn Backend>,
    config: &Config,
    signal: &Signal,
    is_after_failure: bool,
    started: impl FnOnce(&Pairing),
) -> Result<(), Error> {
    // Setting up needs the lock, so it is left free while there is no pairing.
    if config.storage.pairing()?.is_none() {
        return Err(Error::NotPaired);
    }
    let _lock = config.storage.try_lock()?.ok_or(Error::Running)?;
    // The lock's last holder may have changed the pairing just now.
    let pairing = config.storage.pairing()?.ok_or(Error::NotPaired)?;
    let began = Instant::now();
    started(&pairing);
    Bridge::start(backend, config, pairing, signal, is_after_failure)?.run(began)
}

/// Waits for `delay`, or until the pairing changes.
fn wait_to_retry(config: &Config, signal: &Signal, delay: Duration) {
    let read_pairing = || config.storage.pairing().or_debug("read Telegram's pairing");
    let failed_pairing = read_pairing();
    let began = Instant::now();
    while began.elapsed() < delay && read_pairing() == failed_pairing {
        if signal.sleep(RETRY_EVERY.min(delay.saturating_sub(began.elapsed()))) == Wakeup::Stopped {
            return;
        }
    }
}
