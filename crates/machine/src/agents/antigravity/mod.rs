//! Antigravity keeps a session's transcript deep in a folder that is named after its id, and its tokens in a
//! database of the session's own.

mod usage;

use std::path::Path;

use tooltrail_core::event::SideUsage;
use tooltrail_core::formats::Agent;

use crate::environment::Environment;
use crate::integration::{Discovery, Integration, Root, SessionFiles};
use crate::walk;

pub(super) const INTEGRATION: Integration = Integration::new(Agent::Antigravity, &Antigravity);

const GENERATED: &str = ".system_generated";
const TRANSCRIPT: &str = "transcript.jsonl";

struct Antigravity;

impl Discovery for Antigravity {
    fn roots(&self, environment: &Environment) -> Vec<Root> {
        let root = |name: &str| {
            let sessions = environment.home.join(".gemini").join(name).join("brain");
            Root::new(sessions, 4).along(&["", GENERATED, "logs", TRANSCRIPT]).without_sub_folders()
        };
        vec![root("antigravity-cli"), root("antigravity")]
    }

    /// Each session's folder has other files of JSON lines too, such as a second copy of the transcript.
    fn is_transcript(&self, path: &Path) -> Option<bool> {
        (walk::name_above(path, 2) == GENERATED).then(|| walk::file_name(path) == TRANSCRIPT)
    }

    fn stem<'a>(&self, path: &'a Path) -> Option<&'a str> {
        (walk::name_above(path, 2) == GENERATED).then(|| walk::name_above(path, 3))
    }

    fn side_usage(&self, path: &Path, _files: &SessionFiles) -> Vec<SideUsage> {
        let (Some(id), Some(home)) = (self.stem(path), path.ancestors().nth(5)) else {
            return Vec::new();
        };
        usage::read(&home.join("conversations").join(format!("{id}.db")))
    }
}
