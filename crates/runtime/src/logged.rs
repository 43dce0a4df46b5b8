//! Logs the errors and panics that the program goes on after.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe, Location};

/// Drops an error after logging it. `action` completes the sentence "could not …".
pub trait Logged<T> {
    /// For a failure that costs the user something. It is in the log by default.
    fn or_warn(self, action: impl Display) -> Option<T>;

    /// For a failure that is expected now and then. It is logged with `TOOLTRAIL_LOG=debug`.
    fn or_debug(self, action: impl Display) -> Option<T>;
}

impl<T, E: Display> Logged<T> for Result<T, E> {
    #[track_caller]
    fn or_warn(self, action: impl Display) -> Option<T> {
        let at = Location::caller();
        self.inspect_err(|cause| tracing::warn!(%at, "could not {action}: {cause}")).ok()
    }

    #[track_caller]
    fn or_debug(self, action: impl Display) -> Option<T> {
        let at = Location::caller();
        self.inspect_err(|cause| tracing::debug!(%at, "could not {action}: {cause}")).ok()
    }
}

/// The message of a panic that was caught.
#[derive(Debug, thiserror::Error)]
#[error("met a fault in tooltrail: {0}")]
pub struct Panic(pub String);

/// Runs `work`. If it panics, that is logged under `name` and returned.
pub fn catch_panic<T>(name: &str, work: impl FnOnce() -> T) -> Result<T, Panic> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        tracing::error!("{name} panicked: {message}");
        Panic(message.to_owned())
    })
}
