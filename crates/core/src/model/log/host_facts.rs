//! What a host knows of a transcript apart from its records. A copy needs it to read the same.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{HistoryPoint, Log};
use crate::event::{SideUsage, TitleRank};
use crate::review::checks::OwnCheck;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct HostFacts {
    pub file_stem: Option<String>,
    pub is_archived: bool,
    pub cwd: Option<String>,
    pub agent_keys: Vec<String>,
    /// The name that the session has been given in its agent.
    pub title: Option<String>,
    inherited_until: Option<HistoryPoint>,
    own_checks: Vec<OwnCheck>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    side_usage: Vec<SideUsage>,
}

impl HostFacts {
    /// The host's title, unless `log` has it already.
    pub fn new_title_for(&self, log: &Log) -> Option<String> {
        let title = self.title.as_ref()?;
        let known = log.facts.title.as_ref();
        known.is_none_or(|(_, known)| known != title).then(|| title.clone())
    }

    pub fn of(log: &Log) -> Self {
        let facts = &log.facts;
        let given_title = facts.title.as_ref().filter(|(rank, _)| *rank == TitleRank::User);
        Self {
            file_stem: facts.file_stem.clone(),
            is_archived: facts.is_archived,
            cwd: facts.cwd.clone(),
            agent_keys: facts.agent_keys.clone(),
            title: given_title.map(|(_, title)| title.clone()),
            inherited_until: log.inherited_until,
            own_checks: log.own_checks.to_vec(),
            side_usage: log.side_usage.clone(),
        }
    }

    /// For a log that has read nothing yet.
    pub fn prepare(&self, log: &mut Log) {
        log.facts.file_stem.clone_from(&self.file_stem);
        log.facts.is_archived = self.is_archived;
        log.facts.cwd.clone_from(&self.cwd);
        log.facts.agent_keys.clone_from(&self.agent_keys);
        log.own_checks = Arc::from(self.own_checks.as_slice());
        log.side_usage.clone_from(&self.side_usage);
    }

    /// For a log that has read the records.
    pub fn finish(&self, log: &mut Log) {
        log.facts.agent_keys.clone_from(&self.agent_keys);
        if let Some(last) = self.inherited_until
            && last.block.is_none_or(|block| block < log.threads[0].blocks.len())
            && last.response_count <= log.usage.response_count()
        {
            log.inherited_until = Some(last);
            log.inherit_until(last);
        }
    }
}
