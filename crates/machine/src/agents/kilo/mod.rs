//! Kilo Code keeps its sessions in a database that has OpenCode's tables, and is read as OpenCode's is.

use std::path::PathBuf;

use tooltrail_core::formats::Agent;

use crate::environment::Environment;
use crate::integration::{Discovery, Integration, Root, SubAgentSearch};

pub(super) const INTEGRATION: Integration = Integration::new(Agent::Kilo, &Kilo);

struct Kilo;

impl Discovery for Kilo {
    fn roots(&self, environment: &Environment) -> Vec<Root> {
        vec![Root::new(environment.data_home().join("kilo"), 1).without_sub_folders()]
    }

    fn sub_agents(&self, search: &mut SubAgentSearch<'_>) -> Vec<PathBuf> {
        super::opencode::INTEGRATION.discovery.sub_agents(search)
    }
}
