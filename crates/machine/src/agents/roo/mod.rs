//! Roo Code keeps its tasks as Cline's extension did. So did Kilo Code's first extension.

use tooltrail_core::formats::Agent;

use crate::environment::Environment;
use crate::integration::{Discovery, Integration, Root, editors};

pub(super) const INTEGRATION: Integration = Integration::new(Agent::Roo, &Roo);

struct Roo;

impl Discovery for Roo {
    fn roots(&self, environment: &Environment) -> Vec<Root> {
        let mut homes = editors::extension_folders("rooveterinaryinc.roo-cline", environment);
        homes.extend(
            editors::extension_folders("kilocode.kilo-code", environment)
                .into_iter()
                .filter(|it| it.is_dir()),
        );
        homes.iter().map(|home| super::cline::task_root(home)).collect()
    }
}
