//! Finds one session's sub-agents and title, by the rules of its agent.

use std::collections::HashSet;
use std::path::PathBuf;

use tooltrail_core::session::Session;
use tooltrail_store::{Related, SessionStore, SubAgent, TranscriptId};

use super::naming;
use super::titles::Titles;
use crate::agents;
use crate::integration::{Integration, PartSearch, SubAgentSearch};

pub struct RelatedFiles {
    store: Box<dyn SessionStore>,
    /// The absolute path of the session's own transcript.
    path: PathBuf,
    settled: HashSet<PathBuf>,
    titles: Titles,
    next_part_search: PartSearch,
}

impl RelatedFiles {
    pub fn new(store: Box<dyn SessionStore>, path: PathBuf) -> Self {
        Self {
            store,
            settled: HashSet::from([path.clone()]),
            path,
            titles: Titles::default(),
            next_part_search: PartSearch::Later,
        }
    }
}

fn integration_of(session: &Session) -> Option<&'static Integration> {
    agents::integration_of(session.feeds()[0].agent().ok()?)
}

impl Related for RelatedFiles {
    fn new_sub_agents(&mut self, session: &Session) -> Vec<SubAgent> {
        let Some(Integration { discovery, .. }) = integration_of(session) else {
            return Vec::new();
        };
        let mut search = SubAgentSearch {
            store: &*self.store,
            path: &self.path,
            session,
            settled: &mut self.settled,
        };
        let mut found = discovery.sub_agents(&mut search);
        found.retain(|path| self.settled.insert(path.clone()));
        let sub_agent = |path: &PathBuf| SubAgent {
            id: TranscriptId::new(path),
            agent_keys: discovery.sub_agent_keys(path),
        };
        found.iter().map(sub_agent).collect()
    }

    fn later_part(&mut self) -> Option<TranscriptId> {
        let search = std::mem::replace(&mut self.next_part_search, PartSearch::JustStarted);
        let parts = naming::discoveries().flat_map(|agent| agent.parts(&self.path, search));
        parts.last().map(TranscriptId::new)
    }

    fn new_title(&mut self, session: &Session) -> Option<String> {
        let integration = integration_of(session)?;
        let id = session.log(0).facts.id.as_deref()?;
        if !self.titles.update(integration, integration.discovery.home_of(&self.path)?) {
            return None;
        }
        self.titles.of(integration.agent, id).map(str::to_owned)
    }
}
