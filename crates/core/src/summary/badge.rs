//! The `+A −R` of a group. It is shown only when it is the whole truth.

use super::Group;
use crate::classify::Act;
use crate::classify::change::{Basis, Change};
use crate::diff::Counts;
use crate::state::CallState;

pub fn counts(group: &Group<'_>) -> Option<Counts> {
    let succeeded = group.calls.iter().filter(|call| call.state == CallState::Success);
    let changes: Vec<&Change> =
        succeeded.flat_map(|call| call.acts).filter_map(Act::change).collect();
    if changes.is_empty() {
        return None;
    }
    let each = changes.iter().enumerate().map(|(index, change)| {
        let on_path = || changes.iter().enumerate().filter(|(_, other)| other.path == change.path);
        let row = group.ledger_row(change).filter(|row| !row.shared).and_then(|row| row.counts);
        match row.filter(|_| {
            on_path().any(|(_, other)| !matches!(other.basis, Basis::Reported(Some(_))))
        }) {
            // The ledger's row covers all of the path's changes, so it is counted once.
            Some(_) if on_path().any(|(earlier, _)| earlier < index) => Some(Counts::default()),
            Some(counts) => Some(counts),
            None => change.counts_as(group.op(change)),
        }
    });
    each.sum()
}
