//! Decides what a call does, from its tool's name and its input.

pub mod change;
pub mod patch;
pub mod script;
pub mod shell;
pub mod tools;

use crate::json::{Document, Json};
use crate::paths;
use change::{Change, Op};
use tools::{Aliases, Tool};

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
pub const PATTERN_KEYS: &[&str] = &["pattern", "query", "regex", "glob"];

/// A phrase of the summary line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bucket {
    Command,
    Read,
    Create,
    Edit,
    Delete,
    List,
    Search,
    WebSearch,
    Fetch,
    Browser,
    Computer,
    Agent,
    AgentWait,
    AgentMessage,
    AgentClose,
    Todo,
    TodoCheck,
    Plan,
    PlanMode,
    Ask,
    Skill,
    Memory,
    ImageMake,
    ImageView,
    Publish,
    ToolSearch,
    Script,
    Wait,
    Other,
}

/// One thing that a call does. A patch or a shell command can do several.
#[derive(Clone, Debug)]
pub enum Act {
    Use(Bucket, Option<String>),
    Change(Change),
}

impl Act {
    pub fn bucket(&self) -> Bucket {
        match self {
            Self::Use(bucket, _) => *bucket,
            Self::Change(change) => change.op.into(),
        }
    }

    pub fn target(&self) -> Option<&str> {
        match self {
            Self::Use(_, target) => target.as_deref(),
            Self::Change(change) => change.path.as_deref(),
        }
    }

    pub fn change(&self) -> Option<&Change> {
        match self {
            Self::Use(..) => None,
            Self::Change(change) => Some(change),
        }
    }
}

impl From<Op> for Bucket {
    fn from(op: Op) -> Self {
        match op {
            Op::Create => Self::Create,
            Op::Edit => Self::Edit,
            Op::Delete => Self::Delete,
        }
    }
}

pub struct Classified {
    pub tool: Tool,
    pub acts: Vec<Act>,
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
    let path = || input.first_filled(PATH_KEYS).map(|path| paths::join(cwd, &path));
    let named = |bucket: Bucket, keys: &[&str]| vec![Act::Use(bucket, input.first_filled(keys))];
    let plain = |bucket: Bucket| vec![Act::Use(bucket, None)];
    let acts = match tool {
        Tool::Command => {
            let folder = paths::join(cwd, &input.any(&["workdir", "cwd"]).text());
            let (acts, shell) = shell::read(&shell::command_text(input), &folder);
            return Classified { tool, acts, shell };
        }
        Tool::WebSearch if input.get("url").is_string() => {
            let acts = named(Bucket::Fetch, &["url"]);
            return Classified { tool: Tool::Fetch, acts, shell: shell::Traits::default() };
        }
        Tool::ShellOutput | Tool::ShellInput | Tool::ShellKill | Tool::Cell => {
            plain(Bucket::Command)
        }
        Tool::Script => script_acts(input, cwd, aliases),
        Tool::Read => vec![Act::Use(Bucket::Read, path())],
        Tool::Write => {
            vec![Act::Change(Change::write(path(), input.any(&["content", "file_text"])))]
        }
        Tool::Edit => vec![Act::Change(Change::edit(path(), input))],
        Tool::Patch if input.get("operation").is_object() => {
            patch::operation(input.get("operation"), cwd)
        }
        Tool::Patch => {
            patch::acts(&input.any(&["input", "patch", "patchText"]).or(input).text(), cwd)
        }
        Tool::List => vec![Act::Use(Bucket::List, path())],
        Tool::Grep | Tool::Glob => named(Bucket::Search, PATTERN_KEYS),
        Tool::WebSearch => plain(Bucket::WebSearch),
        Tool::Fetch => named(Bucket::Fetch, &["url"]),
        Tool::Browser => plain(Bucket::Browser),
        Tool::Computer => named(Bucket::Computer, &["app", "application"]),
        Tool::Agent => {
            named(Bucket::Agent, &["description", "name", "task_name", "agent", "agent_name"])
        }
        Tool::AgentWait => plain(Bucket::AgentWait),
        Tool::AgentMessage => plain(Bucket::AgentMessage),
        Tool::AgentClose => plain(Bucket::AgentClose),
        Tool::Todo | Tool::TodoAdd | Tool::TodoUpdate => plain(Bucket::Todo),
        Tool::TodoCheck => plain(Bucket::TodoCheck),
        Tool::Plan => plain(Bucket::Plan),
        Tool::PlanMode => plain(Bucket::PlanMode),
        Tool::Ask => plain(Bucket::Ask),
        Tool::Skill => named(Bucket::Skill, &["skill", "name", "command"]),
        Tool::Memory => plain(Bucket::Memory),
        Tool::ImageMake => plain(Bucket::ImageMake),
        Tool::ImageView => vec![Act::Use(Bucket::ImageView, path())],
        Tool::Publish => vec![Act::Use(Bucket::Publish, path())],
        Tool::ToolSearch => plain(Bucket::ToolSearch),
        Tool::Wait if input.any(&["ids", "targets"]).is_array() => plain(Bucket::AgentWait),
        Tool::Wait => plain(Bucket::Wait),
        Tool::Thinking => Vec::new(),
        Tool::Other => {
            let name = tools::mcp_parts(name).map_or(name, |(_, tool)| tool);
            vec![Act::Use(Bucket::Other, (!name.is_empty()).then(|| name.to_owned()))]
        }
    };
    Classified { tool, acts, shell: shell::Traits::default() }
}

/// What a script sets out to do. It stands in until the calls that it makes are known.
fn script_acts(input: Json<'_>, cwd: &str, aliases: &Aliases) -> Vec<Act> {
    let planned = script::calls(&input.get("code").or(input).text()).into_iter();
    let mut acts: Vec<Act> = planned
        .filter(|call| aliases.kind_of(&call.name) != Tool::Script)
        .flat_map(|call| {
            classify(&call.name, Document::parse(&call.input).root(), cwd, aliases).acts
        })
        .collect();
    if acts.is_empty() {
        acts.push(Act::Use(Bucket::Script, None));
    }
    acts
}
