//! Copilot Chat in VS Code keeps a workspace's chats in its folder `chatSessions`.

use std::path::{Path, PathBuf};

use tooltrail_core::formats::Agent;
use tooltrail_core::json::Document;
use tooltrail_core::paths;

use crate::environment::Environment;
use crate::integration::{Discovery, Integration, Root, SessionFiles, editors};
use crate::walk;

pub(super) const INTEGRATION: Integration = Integration::new(Agent::VsCode, &VsCode);

const EDITORS: &[&str] = &["Code", "Code - Insiders", "VSCodium"];
const CHATS: &str = "chatSessions";
const CHATS_WITHOUT_FOLDER: &str = "emptyWindowChatSessions";

struct VsCode;

impl Discovery for VsCode {
    fn roots(&self, environment: &Environment) -> Vec<Root> {
        let mut roots = Vec::new();
        for user in editors::user_folders(EDITORS, environment) {
            roots.push(
                Root::new(user.join("workspaceStorage"), 3)
                    .along(&["", CHATS])
                    .without_sub_folders(),
            );
            roots.push(
                Root::new(user.join("globalStorage").join(CHATS_WITHOUT_FOLDER), 1)
                    .without_sub_folders(),
            );
        }
        roots
    }

    /// A chat that has been opened in a later version has a log beside its document, and goes on there.
    fn is_transcript(&self, path: &Path) -> Option<bool> {
        let is_own = [CHATS, CHATS_WITHOUT_FOLDER].contains(&walk::name_above(path, 1));
        (is_own && walk::file_name(path).ends_with(".json"))
            .then(|| !path.with_extension("jsonl").exists())
    }

    fn companion(&self, path: &Path) -> Option<PathBuf> {
        (walk::name_above(path, 1) == CHATS)
            .then(|| walk::folder_of(path).with_file_name("workspace.json"))
    }

    fn working_folder(&self, path: &Path, files: &SessionFiles) -> Option<String> {
        let text = files.side_file(&self.companion(path)?)?;
        let workspace = Document::parse(&text);
        if let Some(folder) = workspace.root().get("folder").str() {
            return paths::of_file_url(&folder);
        }
        // A workspace of several folders is a file, which is most often beside them.
        let file = paths::of_file_url(&workspace.root().get("workspace").text())?;
        Some(file.rsplit_once('/')?.0.to_owned())
    }
}
