//! Runs the bridge, in the foreground or in the background. Only one process at a time can.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_runtime::{Logged as _, Signal, Task, Wakeup};
use tooltrail_service::Backend;

use crate::bridge::Bridge;
use crate::config::Config;
use crate::error::Error;
use crate::storage::Pairing;

/// No event says that another process has saved a pairing or released the lock, so both are looked
/// at this often.
const RETRY_EVERY: Duration = Duration::from_secs(2);

/// Runs the bridge until it cannot go on. `started` is called once this process is the one that
/// runs it.
pub fn run(
    backend: Arc<dyn Backend>,
    config: &Config,
    started: impl FnOnce(&Pairing),
) -> Result<(), Error> {
    run_until_stopped(backend, config, &Signal::default(), started)
}

/// Runs the bridge whenever it is set up and no other process runs it. Dropping the task stops the
/// bridge, and does not wait for any request to Telegram.
pub fn run_in_background(backend: Arc<dyn Backend>, config: Config) -> Task {
    Task::supervise("telegram", Signal::default(), move |signal| {
        loop {
            match run_until_stopped(backend.clone(), &config, signal, |_| {}) {
                Ok(()) => return,
                Err(Error::NotPaired | Error::Running) => {}
                Err(error) => wait_for_another_pairing(&config, signal, &error),
            }
            if signal.sleep(RETRY_EVERY) == Wakeup::Stopped {
                return;
            }
        }
    })
}

fn run_until_stopped(
    backend: Arc<dyn Backend>,
    config: &Config,
    signal: &Signal,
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
    Bridge::start(backend, config, pairing, signal)?.run(began)
}

/// The same pairing would only fail again, so `error` stays reported until the pairing changes.
fn wait_for_another_pairing(config: &Config, signal: &Signal, error: &Error) {
    let read_pairing = || config.storage.pairing().or_debug("read Telegram's pairing");
    let failed_pairing = read_pairing();
    config.report_trouble(format!("stopped, since {error}"));
    while read_pairing() == failed_pairing {
        if signal.sleep(RETRY_EVERY) == Wakeup::Stopped {
            return;
        }
    }
    config.report_recovery();
}
