//! The `+A −R` of a group. It is shown only if the size of every change is known.

use super::group::Group;
use crate::classify::Act;
use crate::classify::change::{Change, CountsSource};
use crate::diff::Counts;
use crate::state::CallState;

pub fn counts(group: &Group<'_>) -> Option<Counts> {
    let succeeded = group.calls.iter().filter(|call| call.state == CallState::Success);
    let changes: Vec<&Change> =
        succeeded.flat_map(|call| call.acts).filter_map(Act::change).collect();
    if changes.is_empty() {
        return None;
    }
    let mut sizes = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        if let Some(counts) = ledger_counts(group, change, &changes) {
            // The ledger's row covers all of the file's changes, so it is counted once.
            let is_first_of_file =
                changes[..index].iter().all(|earlier| earlier.path != change.path);
            if is_first_of_file {
                sizes.push(counts);
            }
        } else {
            sizes.push(change.counts_as(group.op_of(change))?);
        }
    }
    Some(sizes.into_iter().sum())
}

/// The ledger's counts for the file of `change`, if they are this group's alone and the results do
/// not already give the size of every change to that file.
fn ledger_counts(group: &Group<'_>, change: &Change, all: &[&Change]) -> Option<Counts> {
    let row = group.ledger_row(change)?;
    let mut of_file = all.iter().filter(|other| other.path == change.path);
    if row.shared
        || of_file.all(|other| matches!(other.counts_source, CountsSource::Reported(Some(_))))
    {
        return None;
    }
    row.counts
}
