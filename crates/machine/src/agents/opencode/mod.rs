//! OpenCode. It keeps its sessions in a database, and exports each as one JSON document.

mod database;
mod discovery;
mod queries;
mod reader;
mod rows;

use tooltrail_core::formats::Agent;

use crate::integration::{Integration, PresenceSource};

pub(super) const INTEGRATION: Integration = Integration {
    presence: PresenceSource::ProcessName("opencode"),
    ..Integration::new(Agent::OpenCode, &discovery::OpenCode)
};
