//! Works out a call's acts from its tool's kind and its input.

use super::act::{Act, ActKind};
use super::change::Change;
use super::tools::{KnownTools, Tool, mcp_parts};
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
    /// The command line that it gives to a shell, and the folder that it runs in.
    pub command: Option<(shell::lex::CommandLine, String)>,
}

/// Classifies a call made in the folder `cwd`.
pub fn classify(name: &str, input: Json<'_>, cwd: &str, known_tools: &KnownTools) -> Classified {
    classify_as(known_tools.kind_of(name), name, input, cwd, known_tools)
}

/// Classifies a call whose tool is known to be of the kind `tool`.
pub fn classify_as(
    tool: Tool,
    name: &str,
    input: Json<'_>,
    cwd: &str,
    known_tools: &KnownTools,
) -> Classified {
    // A search tool that is given an address opens it.
    let is_fetch = tool == Tool::WebSearch && input.get("url").is_string();
    let tool = if is_fetch { Tool::Fetch } else { tool };
    let path = || input.first_non_blank(PATH_KEYS).map(|path| paths::join(cwd, &path));
    let on_path = |kind: ActKind| vec![Act::Use(kind, path())];
    let on_key = |kind: ActKind, keys: &[&str]| vec![Act::Use(kind, input.first_non_blank(keys))];
    let untargeted = |kind: ActKind| vec![Act::Use(kind, None)];
    let acts = match tool {
        Tool::Command => {
            let folder = paths::join(cwd, &input.first_of(&["workdir", "cwd"]).text());
            let line = shell::lex::split(&shell::command_text(input));
            let (acts, shell) = shell::read(&line, &folder);
            return Classified { tool, acts, shell, command: Some((line, folder)) };
        }
        Tool::Cell => {
            let script = super::cell::shell_script(&input.get("code").text());
            return Classified {
                tool,
                acts: untargeted(ActKind::Command),
                shell: shell::Traits::default(),
                command: script.map(|script| (shell::lex::split(&script), cwd.to_owned())),
            };
        }
        Tool::ShellOutput | Tool::ShellInput | Tool::ShellKill => untargeted(ActKind::Command),
        Tool::Script => script_acts(input, cwd, known_tools),
        Tool::Read => on_path(ActKind::Read),
        Tool::Write => {
            vec![Act::Change(Change::write(path(), input.first_of(&["content", "file_text"])))]
        }
        Tool::Edit => vec![Act::Change(Change::edit(path(), input))],
        Tool::Patch => patch::acts_of_input(input, cwd),
        Tool::List => on_path(ActKind::List),
        Tool::Grep | Tool::Glob => on_key(ActKind::Search, PATTERN_KEYS),
        Tool::WebSearch => untargeted(ActKind::WebSearch),
        Tool::Fetch => on_key(ActKind::Fetch, &["url"]),
        Tool::Browser => untargeted(ActKind::Browser),
        Tool::Computer => on_key(ActKind::Computer, &["app", "application"]),
        Tool::Agent => on_key(ActKind::Agent, AGENT_NAME_KEYS),
        Tool::AgentWait => untargeted(ActKind::AgentWait),
        Tool::AgentMessage => untargeted(ActKind::AgentMessage),
        Tool::AgentClose => untargeted(ActKind::AgentClose),
        Tool::Todo | Tool::TodoAdd | Tool::TodoUpdate => untargeted(ActKind::Todo),
        Tool::TodoCheck => untargeted(ActKind::TodoCheck),
        Tool::Plan => untargeted(ActKind::Plan),
        Tool::PlanMode => untargeted(ActKind::PlanMode),
        Tool::Ask => untargeted(ActKind::Ask),
        Tool::Skill => on_key(ActKind::Skill, &["skill", "name", "command", "id"]),
        Tool::Memory => untargeted(ActKind::Memory),
        Tool::ImageMake => untargeted(ActKind::ImageMake),
        Tool::ImageView => on_path(ActKind::ImageView),
        Tool::Publish => on_path(ActKind::Publish),
        Tool::ToolSearch => untargeted(ActKind::ToolSearch),
        Tool::Wait if input.first_of(&["ids", "targets"]).is_array() => {
            untargeted(ActKind::AgentWait)
        }
        Tool::Wait => untargeted(ActKind::Wait),
        Tool::Thinking => Vec::new(),
        Tool::Worded(message) => untargeted(ActKind::Worded(message)),
        Tool::Rare | Tool::Other => match mcp_parts(name).map_or(name, |(_, tool)| tool) {
            "" => untargeted(ActKind::Other),
            name => vec![Act::Use(ActKind::Other, Some(name.to_owned()))],
        },
    };
    Classified { tool, acts, shell: shell::Traits::default(), command: None }
}

/// The acts of the calls in a script's source. They are shown until its real calls are known.
fn script_acts(input: Json<'_>, cwd: &str, known_tools: &KnownTools) -> Vec<Act> {
    let mut acts = Vec::new();
    for call in script::calls(&input.get("code").or(input).text()) {
        let tool = known_tools.kind_of(&call.name);
        if tool != Tool::Script {
            let input = Document::parse(&call.input);
            acts.extend(classify_as(tool, &call.name, input.root(), cwd, known_tools).acts);
        }
    }
    if acts.is_empty() {
        acts.push(Act::Use(ActKind::Script, None));
    }
    acts
}
