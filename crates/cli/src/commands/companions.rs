//! The work that goes on beside the page and the terminal view.

use tooltrail_core::Lang;

use super::{hub, telegram};
use crate::machines::{Backends, Machines};
use crate::notifications;
use crate::troubles::Stderr;

/// Runs Telegram's bridge, the notify command and the sending to a hub, until the result is dropped.
pub fn start(
    backends: &Backends,
    machines: &Machines,
    lang: Lang,
    stderr: Stderr,
) -> impl Sized + use<> {
    let environment = machines.local.environment();
    (
        telegram::start_bridge(backends, environment, lang, stderr),
        notifications::start(backends, &machines.settings, environment, lang),
        hub::start_sender(&machines.local, &backends.own, stderr),
    )
}
