//! Works out a call's acts from its tool's kind and its input.

use super::act::{Act, Bucket};
use super::change::Change;
use super::tools::{Aliases, Tool, mcp_parts};
use super::{patch, script, shell};
use crate::json::{Document, Json};
use crate::paths;

/// The keys under which tools take a file or a folder.
pub const PATH_KEYS: &[&str] = &[
    "file_path",
    "filePath",
    "path",
    "absolute_path",
    "notebook_path",
    "filename",
    "file",
    "dir_path",
];
/// The keys under which tools take what to search for.
pub const PATTERN_KEYS: &[&str] = &["pattern", "query", "regex", "glob"];
const AGENT_NAME_KEYS: &[&str] = &["description", "name", "task_name", "agent", "agent_name"];

pub struct Classified {
    pub tool: Tool,
    pub acts: Vec<Act>,
    /// For any call but a command, it is the default.
    pub shell: shell::Traits,
}

/// Classifies a call made in the folder `cwd`.
pub fn classify(name: &str, input: Json<'_>, cwd: &str, aliases: &Aliases) -> Classified {
    classify_as(aliases.kind_of(name), name, input, cwd, aliases)
}

/// Classifies a call whose tool is known to be of the kind `tool`.
pub fn classify_as(
    tool: Tool,
    name: &str,
    input: Json<'_>,
    cwd: &str,
    aliases: &Aliases,
) -> Classified {
    // A search tool that is given an address opens it.
    let is_fetch = tool == Tool::WebSearch && input.get("url").is_string();
    let tool = if is_fetch { Tool::Fetch } else { tool };
    let path = || input.first_filled(PATH_KEYS).map(|path| paths::join(cwd, &path));
    let on_path = |bucket: Bucket| vec![Act::Use(bucket, path())];
    let on_key = |bucket: Bucket, keys: &[&str]| vec![Act::Use(bucket, input.first_filled(keys))];
    let untargeted = |bucket: Bucket| vec![Act::Use(bucket, None)];
    let acts = match tool {
        Tool::Command => {
            let folder = paths::join(cwd, &input.any(&["workdir", "cwd"]).text());
            let (acts, shell) = shell::read(&shell::command_text(input), &folder);
            return Classified { tool, acts, shell };
        }
        Tool::ShellOutput | Tool::ShellInput | Tool::ShellKill | Tool::Cell => {
            untargeted(Bucket::Command)
        }
        Tool::Script => script_acts(input, cwd, aliases),
        Tool::Read => on_path(Bucket::Read),
        Tool::Write => {
            vec![Act::Change(Change::write(path(), input.any(&["content", "file_text"])))]
        }
        Tool::Edit => vec![Act::Change(Change::edit(path(), input))],
        Tool::Patch => patch::acts_of_input(input, cwd),
        Tool::List => on_path(Bucket::List),
        Tool::Grep | Tool::Glob => on_key(Bucket::Search, PATTERN_KEYS),
        Tool::WebSearch => untargeted(Bucket::WebSearch),
        Tool::Fetch => on_key(Bucket::Fetch, &["url"]),
        Tool::Browser => untargeted(Bucket::Browser),
        Tool::Computer => on_key(Bucket::Computer, &["app", "application"]),
        Tool::Agent => on_key(Bucket::Agent, AGENT_NAME_KEYS),
        Tool::AgentWait => untargeted(Bucket::AgentWait),
        Tool::AgentMessage => untargeted(Bucket::AgentMessage),
        Tool::AgentClose => untargeted(Bucket::AgentClose),
        Tool::Todo | Tool::TodoAdd | Tool::TodoUpdate => untargeted(Bucket::Todo),
        Tool::TodoCheck => untargeted(Bucket::TodoCheck),
        Tool::Plan => untargeted(Bucket::Plan),
        Tool::PlanMode => untargeted(Bucket::PlanMode),
        Tool::Ask => untargeted(Bucket::Ask),
        Tool::Skill => on_key(Bucket::Skill, &["skill", "name", "command"]),
        Tool::Memory => untargeted(Bucket::Memory),
        Tool::ImageMake => untargeted(Bucket::ImageMake),
        Tool::ImageView => on_path(Bucket::ImageView),
        Tool::Publish => on_path(Bucket::Publish),
        Tool::ToolSearch => untargeted(Bucket::ToolSearch),
        Tool::Wait if input.any(&["ids", "targets"]).is_array() => untargeted(Bucket::AgentWait),
        Tool::Wait => untargeted(Bucket::Wait),
        Tool::Thinking => Vec::new(),
        Tool::Other => match mcp_parts(name).map_or(name, |(_, tool)| tool) {
            "" => untargeted(Bucket::Other),
            name => vec![Act::Use(Bucket::Other, Some(name.to_owned()))],
        },
    };
    Classified { tool, acts, shell: shell::Traits::default() }
}

/// The acts of the calls in a script's source. They are shown until its real calls are known.
fn script_acts(input: Json<'_>, cwd: &str, aliases: &Aliases) -> Vec<Act> {
    let mut acts = Vec::new();
    for call in script::calls(&input.get("code").or(input).text()) {
        let tool = aliases.kind_of(&call.name);
        if tool != Tool::Script {
            let input = Document::parse(&call.input);
            acts.extend(classify_as(tool, &call.name, input.root(), cwd, aliases).acts);
        }
    }
    if acts.is_empty() {
        acts.push(Act::Use(Bucket::Script, None));
    }
    acts
}
