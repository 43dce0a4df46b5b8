//! Cline keeps each session in a folder that is named after its id. So did its older extension, and the
//! extension's forks, whose tasks are found by the rules here too.

mod usage;

use std::path::{Path, PathBuf};

use tooltrail_core::event::SideUsage;
use tooltrail_core::formats::Agent;
use tooltrail_core::json::Document;

use crate::environment::Environment;
use crate::integration::{Discovery, Integration, Root, SessionFiles, editors};
use crate::walk;

pub(super) const INTEGRATION: Integration = Integration::new(Agent::Cline, &Cline);

const TASK: &str = "api_conversation_history.json";
const SESSION_ENDING: &str = ".messages.json";

struct Cline;

impl Discovery for Cline {
    fn variables(&self) -> &'static [&'static str] {
        &["CLINE_SESSION_DATA_DIR", "CLINE_DATA_DIR", "CLINE_DIR"]
    }

    fn roots(&self, environment: &Environment) -> Vec<Root> {
        let data = environment
            .path_in("CLINE_DATA_DIR")
            .unwrap_or_else(|| environment.path_in_or("CLINE_DIR", ".cline").join("data"));
        let sessions =
            environment.path_in("CLINE_SESSION_DATA_DIR").unwrap_or_else(|| data.join("sessions"));
        let mut homes = editors::extension_folders("saoudrizwan.claude-dev", environment);
        homes.extend(Some(data).filter(|data| data.join("tasks").is_dir()));
        [Root::new(sessions, 2).without_sub_folders()]
            .into_iter()
            .chain(homes.iter().map(|it| task_root(it)))
            .collect()
    }

    fn is_document(&self, file_name: &str) -> bool {
        file_name == TASK || file_name.ends_with(SESSION_ENDING)
    }

    fn stem<'a>(&self, path: &'a Path) -> Option<&'a str> {
        match walk::file_name(path) {
            TASK => Some(walk::name_above(path, 1)),
            name => name.strip_suffix(SESSION_ENDING),
        }
    }

    fn companion(&self, path: &Path) -> Option<PathBuf> {
        match walk::file_name(path) {
            TASK => Some(path.with_file_name("ui_messages.json")),
            _ => Some(path.with_file_name(format!("{}.json", self.stem(path)?))),
        }
    }

    fn working_folder(&self, path: &Path, files: &SessionFiles) -> Option<String> {
        let manifest = self.companion(path).filter(|_| walk::file_name(path) != TASK)?;
        Document::parse(&files.side_file(&manifest)?).root().get("cwd").non_blank()
    }

    fn side_usage(&self, path: &Path, files: &SessionFiles) -> Vec<SideUsage> {
        let shown = self.companion(path).filter(|_| walk::file_name(path) == TASK);
        usage::of_task(&shown.and_then(|file| files.side_file(&file)).unwrap_or_default())
    }
}

/// The tasks in the folder of an extension's data.
pub(super) fn task_root(home: &Path) -> Root {
    Root::new(home.join("tasks"), 2).along(&["", TASK]).without_sub_folders()
}
