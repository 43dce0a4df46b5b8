//! What a log keeps between records in order to review its calls.

use std::collections::{BTreeMap, VecDeque};

use crate::body::{Body, BodyStore};
use crate::event::CommandUpdate;
use crate::model::command_run::CommandRun;
use crate::review::Flag;

/// This many commands are kept after their end, since a further result or their output may follow.
const MAX_ENDED_RUNS: usize = 16;
/// The oldest command that never ended is forgotten once there are this many.
pub(super) const MAX_RUNS: usize = 512;
const MAX_EARLY_OUTPUTS: usize = 64;

#[derive(Default)]
pub(super) struct Reviewer {
    /// What the record that is being read has said, each with the index of its call.
    pub steps: Vec<(usize, ReviewStep)>,
    /// The commands that do more than read, by the indexes of their calls.
    pub runs: BTreeMap<usize, KeptRun>,
    /// Those of `runs` that have ended, oldest first.
    pub ended: VecDeque<usize>,
    /// The outputs of calls that have not been seen yet, by the calls' ids.
    pub early_outputs: VecDeque<(String, Body)>,
    /// How many of those are from the record that is being read.
    pub unread_early_outputs: usize,
}

pub(super) struct KeptRun {
    pub run: CommandRun,
    /// The flags of the patches that the command applies.
    pub flags: Vec<Flag>,
    pub has_news: bool,
}

pub(super) enum ReviewStep {
    /// The call has new acts.
    Acts,
    Progress,
    Result,
    /// The call's ending has changed without a new result.
    Ending,
    Update(CommandUpdate),
}

impl Reviewer {
    pub fn read_early_outputs(&mut self, record: &dyn BodyStore) {
        let unread = std::mem::take(&mut self.unread_early_outputs);
        for (_, output) in self.early_outputs.iter_mut().rev().take(unread) {
            if let Ok(text) = output.text(record) {
                *output = text.into();
            }
        }
        while self.early_outputs.len() > MAX_EARLY_OUTPUTS {
            self.early_outputs.pop_front();
        }
    }

    pub fn forget_old_runs(&mut self) {
        while self.ended.len() > MAX_ENDED_RUNS
            && let Some(index) = self.ended.pop_front()
        {
            self.runs.remove(&index);
        }
        while self.runs.len() > MAX_RUNS {
            self.runs.pop_first();
        }
    }
}
