//! Guesses whether a write of a whole file creates it, from the calls before it in its turn.

use rustc_hash::FxHashSet;

use super::act::{Act, ActKind};
use super::change::{CountsSource, Op};
use crate::body;

/// Hashes of the paths that a turn's calls have read or changed so far.
#[derive(Default)]
pub struct NamedPaths(FxHashSet<u64>);

impl NamedPaths {
    /// Adds the next call's paths. A write of a whole file that was named before becomes an edit.
    pub fn add(&mut self, acts: &mut [Act]) {
        for act in acts {
            if act.change().is_none() && act.kind() != ActKind::Read {
                continue;
            }
            let Some(path) = act.target() else { continue };
            let is_new = self.0.insert(body::hash(path));
            if !is_new
                && let Act::Change(change) = act
                && matches!(change.counts_source, CountsSource::WholeFile(_))
            {
                change.op = Op::Edit;
            }
        }
    }
}
