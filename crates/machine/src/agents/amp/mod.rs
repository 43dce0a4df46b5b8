//! Amp kept each thread as one document. Its current versions keep them on its server, and can export one.

use tooltrail_core::formats::Agent;

use crate::environment::Environment;
use crate::integration::{Discovery, Integration, Root};

pub(super) const INTEGRATION: Integration = Integration::new(Agent::Amp, &Amp);

struct Amp;

impl Discovery for Amp {
    fn roots(&self, environment: &Environment) -> Vec<Root> {
        vec![Root::new(environment.data_home().join("amp/threads"), 1).without_sub_folders()]
    }

    fn is_document(&self, file_name: &str) -> bool {
        file_name.starts_with("T-") && file_name.ends_with(".json")
    }
}
