//! Lists the files that a session has changed, so that it can be compared with other sessions.

use std::collections::BTreeSet;

use super::timeline::{self, Timeline};
use crate::view::Viewer;

impl Viewer<'_> {
    /// The whole path of each file that the session or its sub-agents have changed.
    pub fn changed_paths(&self) -> BTreeSet<String> {
        let timeline = Timeline::of(self.session, timeline::own_calls(self.session));
        let mut paths = BTreeSet::new();
        for change in &timeline.changes {
            paths.insert(change.path);
            paths.extend(change.moved_from);
        }
        paths.into_iter().map(str::to_owned).collect()
    }
}
