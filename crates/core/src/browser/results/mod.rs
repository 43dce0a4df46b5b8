//! Reads what browser tools print: snapshots, echoed code and the page's address.

mod address;
mod echo;
mod snapshot;

pub use address::url;
pub use echo::{echoed_elements, name_in_code};
pub use snapshot::{Element, elements};

/// How agent-browser's message starts when a wait has run out of time.
const WAIT_TIMEOUTS: &[&str] = &["Wait timed out", "Timeout waiting for"];

/// If agent-browser says that a wait timed out, the number of successes that it reported before.
pub fn successes_before_timeout(output: &str) -> Option<usize> {
    let mut successes = 0;
    for line in output.lines() {
        if line.starts_with("✓ ") {
            successes += 1;
        } else if let Some(error) = line.strip_prefix("✗ ")
            && WAIT_TIMEOUTS.iter().any(|start| error.starts_with(start))
        {
            return Some(successes);
        }
    }
    None
}

/// The index of the action at which a batch says that it failed, as in `actions[2] (click) failed`.
pub fn failed_action(output: &str) -> Option<usize> {
    for (at, marker) in output.match_indices("actions[") {
        if let Some((index, _)) = output[at + marker.len()..].split_once("] (")
            && let Ok(index) = index.parse()
        {
            return Some(index);
        }
    }
    None
}
