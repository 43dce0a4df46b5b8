//! Joins the lists of several machines, and chooses the owner of each session that more than one has.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::state::Status;

use crate::list::SessionList;

#[derive(Default)]
pub struct MergedList {
    pub list: Arc<SessionList>,
    /// The list of each member that it was made from.
    sources: Vec<Arc<SessionList>>,
    /// By the id of each session that several members have: its owner's index, and its summary there.
    shared: HashMap<String, (usize, Arc<SessionSummary>)>,
}

impl MergedList {
    pub fn is_made_from(&self, sources: &[Arc<SessionList>]) -> bool {
        self.sources.len() == sources.len()
            && self.sources.iter().zip(sources).all(|(a, b)| Arc::ptr_eq(a, b))
    }

    /// The list is complete when the first of `sources` is. The others never hold it up.
    pub fn after(&self, sources: Vec<Arc<SessionList>>) -> Self {
        let mut best: HashMap<&str, (usize, &Arc<SessionSummary>)> = HashMap::new();
        let mut shared_ids = Vec::new();
        for (member, source) in sources.iter().enumerate() {
            for session in &source.sessions {
                match best.entry(&session.id) {
                    Entry::Vacant(free) => {
                        free.insert((member, session));
                    }
                    Entry::Occupied(mut known) => {
                        shared_ids.push(session.id.as_str());
                        let (other, others_copy) = *known.get();
                        if self.claim(member, &sources, session)
                            > self.claim(other, &sources, others_copy)
                        {
                            known.insert((member, session));
                        }
                    }
                }
            }
        }
        let mut sessions = Vec::with_capacity(best.len());
        for (member, source) in sources.iter().enumerate() {
            let owned =
                source.sessions.iter().filter(|session| best[session.id.as_str()].0 == member);
            sessions.extend(owned.cloned());
        }
        sessions.sort_by_key(|session| Reverse(session.updated));
        let list = SessionList {
            sessions,
            is_complete: sources[0].is_complete,
            indexing: sources[0].indexing,
            absent: sources.iter().flat_map(|source| source.absent.clone()).collect(),
        };
        let owner_of = |id: &str| (id.to_owned(), (best[id].0, best[id].1.clone()));
        let shared = shared_ids.into_iter().map(owner_of).collect();
        Self { list: Arc::new(list), sources, shared }
    }

    /// The greatest claim wins: that of the machine whose agent has the session open, or else of the
    /// longest copy. Between equals the owner stays, and at first that is the earliest member.
    fn claim(
        &self,
        member: usize,
        sources: &[Arc<SessionList>],
        copy: &SessionSummary,
    ) -> impl Ord + use<> {
        let is_connected = sources[member].absent.is_empty();
        let is_waiting = copy.transcript.status == Some(Status::Blocked);
        let was_owner = self.owner_of_shared(&copy.id) == Some(member);
        (is_connected, copy.is_open, is_waiting, copy.transcript.blocks, was_owner)
    }

    /// Returns `None` unless several members have the session.
    pub fn owner_of_shared(&self, id: &str) -> Option<usize> {
        self.shared.get(id).map(|(member, _)| *member)
    }

    /// Returns `None` if no member lists the session.
    pub fn owner(&self, id: &str) -> Option<usize> {
        self.owner_of_shared(id)
            .or_else(|| self.sources.iter().position(|source| source.get(id).is_some()))
    }

    /// False if the summary is of a copy that its session's owner does not have.
    pub fn is_owners(&self, session: &SessionSummary) -> bool {
        let owners = self.shared.get(&session.id);
        owners.is_none_or(|(_, owners)| owners.machine_name() == session.machine_name())
    }
}
