//! Sends the list of sessions, and then each change to it.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash as _, Hasher as _};
use std::sync::Arc;
use std::time::Duration;

use serde_json::value::{RawValue, to_raw_value};
use tooltrail_core::Lang;
use tooltrail_core::sidebar::{Overview, SessionSummary};
use tooltrail_core::workspace::Branch;
use tooltrail_link::ReplySender;

use crate::backend::Backend;
use crate::list::SessionList;
use crate::messages::{Fault, ListUpdate, Listed, Outcome};

const PAUSE_BETWEEN_UPDATES: Duration = Duration::from_millis(40);
/// git is asked again only when someone looks at a branch.
const LOOK_AT_BRANCHES_EVERY: Duration = Duration::from_secs(2);
const MAX_SESSIONS_PER_UPDATE: usize = 500;
const MAX_WORKSPACES_WITH_BRANCHES: usize = 100;

/// What the near side has of one session.
struct Sent {
    revision: u64,
    /// It is `None` until the revision has been compared with a summary of this process.
    summary: Option<Arc<SessionSummary>>,
}

pub fn follow(
    backend: &dyn Backend,
    known: HashMap<String, u64>,
    replies: &ReplySender,
) -> Outcome {
    let _subscription = backend.subscribe(replies.waker());
    let mut sent: HashMap<String, Sent> =
        known.into_iter().map(|(id, revision)| (id, Sent { revision, summary: None })).collect();
    let mut sent_branches = None;
    let mut was_complete = false;
    loop {
        replies.wait_for_room()?;
        let mut update = changes(&backend.sessions(), &mut sent)?;
        let branches = Some(branches(backend));
        if branches != sent_branches {
            update.branches.clone_from(&branches);
            sent_branches = branches;
        }
        let has_changes = !update.written.is_empty() || !update.removed.is_empty();
        if has_changes || update.branches.is_some() || update.is_complete != was_complete {
            replies.send(&update)?;
            was_complete = update.is_complete;
        }
        if update.written.len() < MAX_SESSIONS_PER_UPDATE {
            replies.wait_for_change(PAUSE_BETWEEN_UPDATES, LOOK_AT_BRANCHES_EVERY)?;
        }
    }
}

pub fn encoded(summary: &SessionSummary) -> Result<Box<RawValue>, Fault> {
    let listed =
        Listed { session: summary.clone(), waiting_since: summary.transcript.waiting_since };
    to_raw_value(&listed).map_err(|error| Fault::Other(error.to_string()))
}

fn changes(list: &SessionList, sent: &mut HashMap<String, Sent>) -> Result<ListUpdate, Fault> {
    let mut update = ListUpdate::default();
    for summary in &list.sessions {
        let earlier = sent.get(&summary.id);
        if earlier.and_then(|sent| sent.summary.as_ref()).is_some_and(|it| Arc::ptr_eq(it, summary))
        {
            continue;
        }
        let json = encoded(summary)?;
        let mut hasher = DefaultHasher::new();
        json.get().hash(&mut hasher);
        let revision = hasher.finish();
        if earlier.is_none_or(|sent| sent.revision != revision) {
            update.written.push((revision, json));
        }
        sent.insert(summary.id.clone(), Sent { revision, summary: Some(summary.clone()) });
        if update.written.len() == MAX_SESSIONS_PER_UPDATE {
            return Ok(update);
        }
    }
    // Until every transcript has been read, a session that is not listed may still be there.
    update.is_complete = list.is_complete;
    if list.is_complete && sent.len() > list.sessions.len() {
        let listed: HashSet<&String> = list.sessions.iter().map(|session| &session.id).collect();
        update.removed = sent.extract_if(|id, _| !listed.contains(id)).map(|(id, _)| id).collect();
    }
    Ok(update)
}

/// The branches that the cards of the newest workspaces look up, by folder.
fn branches(backend: &dyn Backend) -> BTreeMap<String, Branch> {
    let found = RefCell::new(BTreeMap::new());
    let look_up = |folder: &str, activity| {
        let branch = backend.branch(folder, activity)?;
        found.borrow_mut().insert(folder.to_owned(), branch.clone());
        Some(branch)
    };
    backend.with_overview(Lang::En, |overview| {
        let overview = Overview { branch: &look_up, ..*overview };
        for workspace in overview.workspaces().iter().take(MAX_WORKSPACES_WITH_BRANCHES) {
            overview.card(workspace);
        }
    });
    found.into_inner()
}
