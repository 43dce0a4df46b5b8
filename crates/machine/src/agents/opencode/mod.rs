//! OpenCode. It keeps its sessions in a database, and exports each as one JSON document.

mod database;
mod discovery;
mod reader;
mod records;
mod rows;
mod schema;
mod sessions;
mod unknown_tables;
mod version1_rows;
mod version2_rows;

use tooltrail_core::formats::Agent;

use crate::integration::{Integration, PresenceSource};

pub(super) const INTEGRATION: Integration = Integration {
    presence: PresenceSource::ProcessName("opencode"),
    ..Integration::new(Agent::OpenCode, &discovery::OpenCode)
};
