//! Reads what browser tools print: snapshots, echoed code and the page's address.

mod address;
mod echo;
mod snapshot;

pub use address::url;
pub use echo::{echoed_names, name_in_code};
pub use snapshot::{Element, elements};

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
