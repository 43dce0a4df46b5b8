//! Gemini CLI. A project's sessions are in its folder `chats`, and a sub-agent's transcript is in a
//! folder there that is named after its parent's id.

use std::path::{Path, PathBuf};

use tooltrail_core::formats::Agent;
use tooltrail_runtime::Logged as _;
use tooltrail_store::files::private;

use crate::environment::Environment;
use crate::integration::{Discovery, Integration, Root, SubAgentSearch};
use crate::walk;

pub(super) const INTEGRATION: Integration = Integration::new(Agent::Gemini, &Gemini);

const SESSION_PREFIX: &str = "session-";
const UUID_LENGTH: usize = 36;

struct Gemini;

impl Discovery for Gemini {
    fn roots(&self, environment: &Environment) -> Vec<Root> {
        vec![Root::new(environment.path_in_or("GEMINI_CLI_HOME", "").join(".gemini/tmp"), 3)]
    }

    fn is_document(&self, file_name: &str) -> bool {
        file_name.starts_with(SESSION_PREFIX) && file_name.ends_with(".json")
    }

    fn owner<'a>(&self, path: &'a Path) -> Option<&'a str> {
        let folder = path.parent()?;
        let parent_id = walk::file_name(folder);
        let is_sub_agent = parent_id.len() == UUID_LENGTH
            && folder.parent()?.ends_with("chats")
            && !walk::file_name(path).starts_with(SESSION_PREFIX);
        is_sub_agent.then_some(parent_id)
    }

    fn working_folder(&self, path: &Path) -> Option<String> {
        let chats = path.ancestors().skip(1).take(2).find(|folder| folder.ends_with("chats"))?;
        let text = private::read(&chats.with_file_name(".project_root"))
            .or_debug("find a project's folder")??;
        Some(text.trim().to_owned())
    }

    fn sub_agents(&self, search: &mut SubAgentSearch<'_>) -> Vec<PathBuf> {
        search.named_after_missing(2)
    }
}
