//! All that a summary is made from.

use crate::classify::Act;
use crate::classify::change::{Change, CountsSource, Op};
use crate::diff::Counts;
use crate::state::{CallState, Status};

/// A run of calls and thinking.
#[derive(Default)]
pub struct Group<'a> {
    pub calls: Vec<GroupCall<'a>>,
    /// The sub-agents that its calls started.
    pub agents: Vec<SubAgent<'a>>,
    pub ledger: &'a [LedgerRow],
    pub has_thinking: bool,
    /// It is at the end of a turn that still runs.
    pub live: bool,
}

/// One call of a group.
#[derive(Clone, Copy)]
pub struct GroupCall<'a> {
    pub acts: &'a [Act],
    pub state: CallState,
    /// The user or a rule refused it.
    pub is_rejected: bool,
}

pub struct SubAgent<'a> {
    pub name: Option<&'a str>,
    pub status: Option<Status>,
}

/// An agent's own account of what a turn that has ended did to one file.
#[derive(Clone)]
pub struct LedgerRow {
    pub path: String,
    pub op: Op,
    pub counts: Option<Counts>,
    /// More than one group of the turn writes to the file, so no single group can claim the counts.
    pub shared: bool,
}

impl Group<'_> {
    pub(super) fn ledger_row(&self, change: &Change) -> Option<&LedgerRow> {
        self.ledger.iter().find(|row| change.path.as_ref() == Some(&row.path))
    }

    /// What a change did. Whether a written file was new is only a guess, which the ledger overrides.
    pub(super) fn op_of(&self, change: &Change) -> Op {
        if matches!(change.counts_source, CountsSource::WholeFile(_))
            && let Some(row) = self.ledger_row(change)
            && row.op != Op::Delete
        {
            return row.op;
        }
        change.op
    }
}
