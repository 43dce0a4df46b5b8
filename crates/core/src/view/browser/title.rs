//! Decides what a browser session did on the whole, which gives it its title.
//!
//! Invariant: a title claims nothing that only a failed or aborted step would have done.

use super::activity::Activity;
use super::steps::{StepState, StepView};

/// The most that the steps did or are doing. It is `None` if none of them worked.
pub(super) fn achieved(steps: &[StepView]) -> Option<Activity> {
    let worked = |step: &&StepView| matches!(step.state, StepState::Active | StepState::Complete);
    steps.iter().filter(worked).map(|step| step.activity).max()
}

/// The key of the message that is the session's title.
pub(super) fn message_key(steps: &[StepView], is_live: bool) -> String {
    let achieved = achieved(steps);
    let attempted = steps.iter().map(|step| step.activity).max().unwrap_or(Activity::Browsing);
    let form = match achieved {
        _ if is_live => "now",
        Some(_) => "done",
        None => "tried",
    };
    format!("{}.{form}", achieved.unwrap_or(attempted).message())
}
