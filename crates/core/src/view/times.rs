//! How long a session lasted, and for how much of that its agent worked.

use crate::classify::tools::Tool;
use crate::event::Millis;
use crate::model::log::Log;
use crate::model::thread::Block;

/// The time from its earliest record to its latest. A fork's copied records are older than its header.
pub fn span(log: &Log) -> Option<u64> {
    let first_block = log.threads[0].times.iter().flatten().next().copied();
    let start = log.facts.started.into_iter().chain(first_block).min()?;
    Some(log.facts.updated?.abs_diff(start))
}

/// The time within its turns, apart from that in which the agent waited on a question or a plan.
/// Transcripts do not record the wait for a permission, so that counts as work.
pub fn working_time(log: &Log) -> u64 {
    let thread = &log.threads[0];
    let mut total = 0_u64;
    for turn in 0..thread.turns.len() {
        let mut counted_until: Option<Millis> = None;
        for index in thread.blocks_of_turn(turn) {
            let Some(time) = thread.times[index] else { continue };
            let mut worked_until = Some(time);
            let mut end = time;
            match &thread.blocks[index] {
                Block::Call(call) => {
                    let call = &log.calls[*call];
                    end = call.ended.unwrap_or(time).max(time);
                    if !matches!(call.tool, Tool::Ask | Tool::Plan) {
                        worked_until = Some(end);
                    }
                }
                // A notice may come long after the work, as when a session is resumed.
                Block::Notice(_) => worked_until = None,
                Block::Prompt(_) | Block::Reply { .. } | Block::Thinking(_) => {}
            }
            if let (Some(from), Some(until)) = (counted_until, worked_until) {
                total += (until - from).max(0).unsigned_abs();
            }
            counted_until = counted_until.max(Some(end));
        }
    }
    total
}
