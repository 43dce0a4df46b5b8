//! Guesses whether a write of a whole file creates it, from the calls before it.

use rustc_hash::FxHashMap;

use super::act::{Act, ActKind};
use super::change::{CountsSource, Op};
use crate::body;

/// The files that calls have shown to exist, by hashes of their paths. Each has the index of the
/// first call that did so.
#[derive(Default)]
pub struct NamedPaths(FxHashMap<u64, usize>);

impl NamedPaths {
    /// Adds the paths of the call with the index `call`. A write of a whole file that an earlier call
    /// named becomes an edit.
    pub fn add(&mut self, call: usize, acts: &mut [Act]) {
        for act in acts {
            let Some(path) = path_of(act) else { continue };
            let first_call = *self.0.entry(path).or_insert(call);
            if first_call < call
                && let Act::Change(change) = act
                && matches!(change.counts_source, CountsSource::WholeFile(_))
            {
                change.op = Op::Edit;
            }
        }
    }

    /// Takes note of how a call ended. One that failed has not shown that a file exists.
    pub fn end_call(&mut self, call: usize, acts: &[Act], has_succeeded: bool) {
        for act in acts {
            let Some(path) = path_of(act) else { continue };
            if !has_succeeded {
                if self.0.get(&path) == Some(&call) {
                    self.0.remove(&path);
                }
            } else if let Some(change) = act.change() {
                if change.op == Op::Delete {
                    self.0.remove(&path);
                }
                if let Some(old_path) = &change.moved_from {
                    self.0.remove(&body::hash(old_path));
                }
            }
        }
    }
}

/// A hash of the path that an act reads or changes.
fn path_of(act: &Act) -> Option<u64> {
    match act {
        Act::Change(change) => change.path.as_deref().map(body::hash),
        Act::Use(ActKind::Read, path) => path.as_deref().map(body::hash),
        Act::Use(..) => None,
    }
}
