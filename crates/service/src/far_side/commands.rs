//! Passes a command from the near side on to an agent.
//!
//! Invariant: an answer that is sent a second time, because a link broke, is never said to have failed
//! if the first may have been applied. An ask takes only one answer, so none is applied twice.

use std::mem::discriminant;
use std::time::{Duration, Instant};

use tooltrail_core::event::Millis;
use tooltrail_protocol::{AskStage, Command, Refusal, SessionKey};
use tooltrail_runtime::{Logged as _, Signal, clock};

use crate::backend::Backend;

/// A far side that has just started is sent the open asks within this time.
const TIME_TO_LEARN_OF_ASK: Duration = Duration::from_secs(3);

/// After `not_after`, the near side has stopped waiting, and the user may have moved on.
pub fn send(
    backend: &dyn Backend,
    key: &SessionKey,
    command: Command,
    not_after: Millis,
    is_repeat: bool,
) -> Result<(), Refusal> {
    if clock::now() > not_after {
        return Err(if is_repeat { Refusal::Unconfirmed } else { Refusal::Unreachable });
    }
    let (Command::Answer { ask, answer, from }, true) = (command.clone(), is_repeat) else {
        return backend.send(key, command);
    };
    let is_answered = |stage: &AskStage| matches!(stage, AskStage::Answered(..));
    let mut stage =
        wait_for_stage(backend, key, &ask, |it| *it == AskStage::Open || is_answered(it));
    if stage == Some(AskStage::Open) {
        if backend.send(key, command).is_ok() {
            return Ok(());
        }
        // The first may have overtaken this one.
        stage = wait_for_stage(backend, key, &ask, is_answered);
    }
    let Some(AskStage::Answered(taken, taken_from)) = stage else {
        return Err(Refusal::Unconfirmed);
    };
    // The log of verdicts has only the kind of an answer, and the surface that it came from.
    let is_same = discriminant(&taken) == discriminant(&answer) && taken_from == from;
    if is_same { Ok(()) } else { Err(Refusal::AskClosed) }
}

/// Returns `None` if the ask does not reach a wanted stage in time.
fn wait_for_stage(
    backend: &dyn Backend,
    key: &SessionKey,
    ask: &str,
    is_wanted: impl Fn(&AskStage) -> bool,
) -> Option<AskStage> {
    let changed = Signal::default();
    let session = backend.open(key).or_debug("open the session of an answer")?;
    let _watch = session.watch(changed.waker());
    let began = Instant::now();
    loop {
        let asks = session.read(|loaded| loaded.agent_report().asks);
        let stage = asks.into_iter().find(|each| each.id == ask).map(|each| each.stage);
        if let Some(stage) = stage.filter(&is_wanted) {
            return Some(stage);
        }
        changed.wait(TIME_TO_LEARN_OF_ASK.checked_sub(began.elapsed())?);
    }
}
