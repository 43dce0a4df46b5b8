//! Decides how a script is shown. A script is a call that makes other calls, as in Codex's code mode.

use super::{CallView, Viewer};
use crate::session::CallId;
use crate::state::CallState;

impl Viewer<'_> {
    /// The calls that a script made. Any other call has none.
    pub fn script_calls(&self, script: CallView) -> Vec<CallView> {
        let is_streaming = script.state.is_open();
        let indexes = self.session.call(script.id).nested.iter();
        indexes
            .map(|&index| self.call_view(CallId { index, ..script.id }, is_streaming, script.depth))
            .collect()
    }

    /// The cards that stand for a call, in order. For a script these are the calls that it made,
    /// and then the script itself unless it would only repeat them. Any other call stands for itself.
    pub fn calls_to_show(&self, call: CallView) -> Vec<CallView> {
        let mut calls = self.script_calls(call);
        if !self.is_told(call) {
            calls.push(call);
        }
        calls
    }

    /// True if a script needs no card of its own, because it made just one call, whose card shows
    /// the same result. With several calls, the script's output is more than any one of theirs.
    pub fn is_told(&self, script: CallView) -> bool {
        self.session.call(script.id).nested.len() == 1 && !self.has_own_state(script)
    }

    /// True if a script has failed or is still at work, and none of its calls shows that.
    pub(super) fn has_own_state(&self, script: CallView) -> bool {
        script.state != CallState::Success
            && self.script_calls(script).iter().all(|call| call.state != script.state)
    }
}
