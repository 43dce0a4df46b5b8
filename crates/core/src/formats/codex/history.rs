//! Follows a thread that goes on in a further file after the user went back to an earlier prompt.
//!
//! A host gives the files one after another. The header of each later one says at which record of
//! the thread it starts.

use crate::event::{BranchPoint, Emit, Event};

/// The turns that lead up to the present one.
#[derive(Default)]
pub struct History(Vec<TurnStart>);

struct TurnStart {
    /// The number of its first record in the thread.
    ordinal: u64,
    anchor: u64,
}

impl History {
    /// `record_index` counts the records of all files, so it is never used twice.
    pub fn start_turn(&mut self, ordinal: u64, record_index: usize, emit: &mut Emit<'_>) {
        let anchor = record_index as u64;
        self.0.push(TurnStart { ordinal, anchor });
        emit(Event::Anchor(anchor));
    }

    /// Rewinds the turns from the record `ordinal` on.
    pub fn go_on_from(&mut self, ordinal: u64, emit: &mut Emit<'_>) {
        if let Some(first) = self.0.iter().position(|turn| turn.ordinal >= ordinal) {
            emit(Event::Branch(BranchPoint::At(Some(self.0[first].anchor))));
            self.0.truncate(first);
        }
    }
}
