//! Lists the calls of several machines, with the newest session first.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use tooltrail_core::event::Millis;
use tooltrail_core::report::ListedCall;
use tooltrail_runtime::Logged as _;

use super::list::MergedList;
use super::members::Members;
use crate::calls::{CallQuery, VisitCalls};
use crate::error::Error;

type SessionsCalls = Result<Vec<ListedCall>, Error>;

/// A machine that is offline is left out. One that fails on the way is shown as its error.
pub fn visit_all(members: &Members, query: &CallQuery, visit: &mut VisitCalls<'_>) {
    let merged = members.merged();
    thread::scope(|scope| {
        let mut receivers = Vec::new();
        for (index, member) in members.all.iter().enumerate() {
            if !member.sessions().absent.is_empty() {
                continue;
            }
            let (sender, receiver) = mpsc::sync_channel(1);
            receivers.push(receiver);
            let merged = &merged;
            scope.spawn(move || {
                let outcome = member.calls(query, &mut |calls| {
                    let is_wanted =
                        calls.as_ref().map_or(true, |calls| is_own(calls, index, merged));
                    if is_wanted && sender.send(calls).is_err() {
                        return ControlFlow::Break(());
                    }
                    ControlFlow::Continue(())
                });
                if let Err(error) = outcome {
                    sender.send(Err(error)).or_debug("report that calls are missing");
                }
            });
        }
        visit_newest_first(receivers, &merged, visit);
    });
}

fn is_own(calls: &[ListedCall], member: usize, merged: &MergedList) -> bool {
    let Some(first) = calls.first() else { return false };
    merged.owner_of_shared(&first.row.session).is_none_or(|owner| owner == member)
}

/// Dropping the receivers at its end stops the members.
fn visit_newest_first(
    receivers: Vec<Receiver<SessionsCalls>>,
    merged: &MergedList,
    visit: &mut VisitCalls<'_>,
) {
    let sessions = merged.list.sessions.iter();
    let updated: HashMap<&str, Millis> = sessions.map(|it| (it.id.as_str(), it.updated)).collect();
    // An error, or a sub-agent that has no session, is passed on at once.
    let time_of = |calls: &SessionsCalls| {
        let first = calls.as_ref().ok().and_then(|calls| calls.first());
        first
            .and_then(|call| updated.get(call.row.session.as_str()).copied())
            .unwrap_or(Millis::MAX)
    };
    // A sub-agent that has no session has no owner either, so the first machine that lists it counts.
    let mut machines_by_session = HashMap::new();
    let mut heads: Vec<(SessionsCalls, Receiver<SessionsCalls>)> = Vec::new();
    for receiver in receivers {
        heads.extend(receiver.iter().next().map(|calls| (calls, receiver)));
    }
    while let Some(newest) = (0..heads.len()).max_by_key(|&index| time_of(&heads[index].0)) {
        let (calls, receiver) = heads.swap_remove(newest);
        let first = calls.as_ref().ok().and_then(|calls| calls.first()).map(|call| &call.row);
        let is_copy = first.is_some_and(|row| {
            *machines_by_session.entry(row.session.clone()).or_insert(row.machine.clone())
                != row.machine
        });
        if !is_copy && visit(calls).is_break() {
            return;
        }
        heads.extend(receiver.iter().next().map(|calls| (calls, receiver)));
    }
}
