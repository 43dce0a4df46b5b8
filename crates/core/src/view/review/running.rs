//! Tells a check that still runs from one that never ended. Their records are the same.

use crate::session::CallId;
use crate::view::Viewer;

impl Viewer<'_> {
    /// True if the call has a check that may yet end. Such a check is left out of a review.
    pub fn is_check_running(&self, id: CallId) -> bool {
        let call = self.session.call(id);
        if !self.is_live || !call.has_open_check {
            return false;
        }
        call.outcome.is_some() || self.call(id).is_some_and(|view| view.state.is_open())
    }
}
