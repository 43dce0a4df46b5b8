//! Cursor's tools. Transcripts and the editor's database have different names for them.

use serde_json::{Value, json};

use crate::classify::tools::{NamedTool, Tool};
use crate::formats::common::{Toolbox, deletion};
use crate::json::Json;

pub const WORDED: &[NamedTool] = &[
    ("SemanticSearch", Tool::Worded("code-search")),
    ("codebase_search", Tool::Worded("code-search")),
    ("semantic_search_full", Tool::Worded("code-search")),
    ("ReadLints", Tool::Worded("language-server")),
    ("read_lints", Tool::Worded("language-server")),
    ("ListMcpResources", Tool::Worded("resource-list")),
    ("FetchMcpResource", Tool::Worded("resource-read")),
    ("SwitchMode", Tool::Rare),
    ("switch_mode", Tool::Rare),
    ("CallMcpTool", Tool::Rare),
];

pub const TOOLBOX: Toolbox = Toolbox {
    kinds: &[
        ("run_terminal_cmd", Tool::Command),
        ("run_terminal_command_v2", Tool::Command),
        ("Await", Tool::Wait),
        ("AwaitShell", Tool::Wait),
        ("read_file_v2", Tool::Read),
        ("StrReplace", Tool::Edit),
        ("search_replace", Tool::Edit),
        ("edit_file", Tool::Edit),
        ("edit_file_v2", Tool::Edit),
        ("EditNotebook", Tool::Edit),
        ("list_dir_v2", Tool::List),
        ("rg", Tool::Grep),
        ("ripgrep_raw_search", Tool::Grep),
        ("file_search", Tool::Glob),
        ("glob_file_search", Tool::Glob),
        ("task_v2", Tool::Agent),
        ("CreatePlan", Tool::Plan),
        ("create_plan", Tool::Plan),
        ("update_memory", Tool::Memory),
        ("GenerateImage", Tool::ImageMake),
    ],
    keys: &[
        ("target_file", "path"),
        ("targetFile", "path"),
        ("target_notebook", "path"),
        ("relativeWorkspacePath", "path"),
        ("relative_workspace_path", "path"),
        ("target_directory", "path"),
        ("targetDirectory", "path"),
        ("contents", "content"),
        ("glob_pattern", "pattern"),
        ("globPattern", "pattern"),
        ("search_term", "query"),
        ("searchTerm", "query"),
        ("working_directory", "cwd"),
        ("workingDirectory", "cwd"),
    ],
    reshape,
};

fn reshape(name: &str, input: Json<'_>) -> Option<(Tool, Value)> {
    match name {
        "Delete" | "delete_file" => {
            Some(deletion(input.first_of(&["path", "target_file", "relativeWorkspacePath"])))
        }
        "AskQuestion" | "ask_question" => {
            let question = |given: Json<'_>| {
                let options: Vec<_> = given
                    .get("options")
                    .items()
                    .map(|it| it.get("label").text().into_owned())
                    .collect();
                json!({"question": given.get("prompt").text(), "options": options})
            };
            let questions: Vec<Value> = input.get("questions").items().map(question).collect();
            Some((Tool::Ask, json!({"questions": questions})))
        }
        _ => None,
    }
}
