//! Copilot CLI. Each session is the file `events.jsonl` in a folder that is named after its id.

use std::path::Path;

use tooltrail_core::formats::Agent;

use crate::environment::Environment;
use crate::integration::{Discovery, Integration, Root};
use crate::walk;

pub(super) const INTEGRATION: Integration = Integration::new(Agent::Copilot, &Copilot);

struct Copilot;

impl Discovery for Copilot {
    fn roots(&self, environment: &Environment) -> Vec<Root> {
        let home = environment.path_in_or("COPILOT_HOME", ".copilot");
        vec![Root::new(home.join("session-state"), 2).without_sub_folders()]
    }

    fn stem<'a>(&self, path: &'a Path) -> Option<&'a str> {
        if walk::file_name(path) != "events.jsonl" {
            return None;
        }
        path.parent()?.file_name()?.to_str()
    }
}
