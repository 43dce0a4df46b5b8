//! What a session needs in order to be read from a copy of another machine's transcripts.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tooltrail_core::other_machine::MachineLink;
use tooltrail_core::session::{ExistingFile, ProcessStatus};
use tooltrail_core::state::AgentLife;
use tooltrail_protocol::{Ask, AskStage, Capabilities};
use tooltrail_store::{SessionStore, TranscriptId};

/// All that a session's machine knows of its agent, and that no transcript says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentReport {
    pub is_live: bool,
    pub life: AgentLife,
    pub process_status: ProcessStatus,
    pub asks: Vec<Ask>,
    pub capabilities: Capabilities,
    pub queued_prompts: Vec<String>,
    /// What the waiting asks would replace or delete, by path.
    pub existing_files: BTreeMap<String, ExistingFile>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct MirrorStatus {
    pub link: MachineLink,
    pub agent: AgentReport,
    /// The home folder on the session's machine, whose name an export masks.
    pub home: String,
}

/// A copy that is kept up to date for as long as it is held. Its store's watchers are told of each
/// change to its status too.
pub trait MirrorSource: Send + Sync {
    fn session_id(&self) -> &str;

    /// The store, and the session's own transcript in it.
    fn transcripts(&self) -> (Arc<dyn SessionStore>, TranscriptId);

    /// It is never newer than the transcripts.
    fn status(&self) -> Arc<MirrorStatus>;
}

impl AgentReport {
    /// For a reader who cannot answer or send anything, as when the machine is out of reach. An ask
    /// loses its controls, but its call is not said to run.
    pub fn withdraw_controls(&mut self) {
        for ask in self.asks.iter_mut().filter(|ask| ask.is_waiting()) {
            ask.stage = AskStage::Observed;
        }
        self.capabilities = Capabilities::NONE;
        self.queued_prompts.clear();
        self.existing_files.clear();
    }
}
