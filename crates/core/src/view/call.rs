//! A call, with the state that it is in now.

use crate::session::CallId;
use crate::state::{CallState, Status};

#[derive(Clone, Copy, Debug)]
pub struct CallView {
    pub id: CallId,
    pub state: CallState,
    /// The status of the sub-agent that it started, if that is known.
    pub(super) agent: Option<Status>,
    /// How many sub-agents deep the call was made.
    pub(super) depth: u8,
}
