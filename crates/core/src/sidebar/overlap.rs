//! Tells when sessions that are at work have changed the same file.

use super::{Overview, SessionSummary};
use crate::paths;

impl Overview<'_> {
    /// `cart.py also changed by “Fix the tax”`, if `session` and another are both at work and have
    /// changed the same file. Each of the two gets such a note, which names the other.
    pub fn overlap(&self, session: &SessionSummary) -> Option<String> {
        if !session.is_at_work() || session.changed_files.is_empty() {
            return None;
        }
        let mut notes = Vec::new();
        for other in self.at_work() {
            if other.id == session.id || other.machine != session.machine {
                continue;
            }
            let mut shared = session.changed_files.intersection(&other.changed_files);
            let Some(first) = shared.next() else { continue };
            let arguments = [
                ("x", paths::name(first).into()),
                ("y", other.transcript.title_in(self.words).into()),
                ("n", shared.count().into()),
            ];
            notes.push(self.words.with("sidebar.overlap", &arguments));
        }
        (!notes.is_empty()).then(|| notes.join(" · "))
    }
}
