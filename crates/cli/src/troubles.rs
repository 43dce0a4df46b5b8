//! Tells the user what is wrong with work that goes on beside a surface.

use std::sync::{Arc, Mutex};

use tooltrail_runtime::lock;
use tooltrail_service::LocalBackend;

use crate::output;

/// Says whether a surface leaves room for messages on stderr.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stderr {
    Free,
    /// The terminal view is drawn there.
    Drawn,
}

/// Returns a function that shows a trouble of `part` in the sidebar, or with `None` takes it away.
pub fn reporter(
    part: &'static str,
    sidebar: Arc<LocalBackend>,
    stderr: Stderr,
) -> impl Fn(Option<String>) + Send + Sync + use<> {
    let last_trouble = Mutex::new(None);
    move |trouble: Option<String>| {
        // What has stopped is started again and again, and fails in the same way each time.
        if std::mem::replace(&mut *lock(&last_trouble), trouble.clone()) == trouble {
            return;
        }
        let shown = trouble.map(|trouble| format!("{part}: {trouble}"));
        if let (Some(shown), Stderr::Free) = (&shown, stderr) {
            output::warn(shown);
        }
        sidebar.report_trouble(part, shown);
    }
}
