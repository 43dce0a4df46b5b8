//! Qwen Code keeps each project's sessions in a folder `chats`.

use tooltrail_core::formats::Agent;

use crate::environment::Environment;
use crate::integration::{Discovery, Integration, Root};

pub(super) const INTEGRATION: Integration = Integration::new(Agent::Qwen, &Qwen);

struct Qwen;

impl Discovery for Qwen {
    fn variables(&self) -> &'static [&'static str] {
        &["QWEN_RUNTIME_DIR", "QWEN_HOME"]
    }

    fn roots(&self, environment: &Environment) -> Vec<Root> {
        let home = environment
            .path_in("QWEN_RUNTIME_DIR")
            .unwrap_or_else(|| environment.path_in_or("QWEN_HOME", ".qwen"));
        vec![Root::new(home.join("projects"), 4).along(&["", "chats"]).without_sub_folders()]
    }
}
