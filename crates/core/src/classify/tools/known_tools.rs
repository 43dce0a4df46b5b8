//! What a host has said about its own tools, on top of the names that are built in.

use rustc_hash::FxHashMap;

use super::kind::Tool;
use super::names::{NamedTool, ToolNames, normalised};
use super::row::ToolRow;

/// The tools that one session knows. Each map is keyed by a normalised name.
///
/// `KnownTools::default()` knows the tools of every agent, except those that are
/// [for one agent](Tool::is_for_one_agent). It is defined in `formats`, which has them.
pub struct KnownTools {
    built_in: &'static ToolNames,
    /// The table of the session's own agent, once that is known.
    agents_tools: &'static [NamedTool],
    kinds: FxHashMap<String, Tool>,
    /// For each of the host's browser tools, the known tool that takes the same input.
    browser_tools: FxHashMap<String, String>,
    rows: FxHashMap<String, ToolRow>,
}

impl KnownTools {
    pub fn new(built_in: &'static ToolNames) -> Self {
        Self {
            built_in,
            agents_tools: &[],
            kinds: FxHashMap::default(),
            browser_tools: FxHashMap::default(),
            rows: FxHashMap::default(),
        }
    }

    /// Takes the table of the agent that wrote the session, for the names that hold only for it.
    pub fn set_agents_tools(&mut self, tools: &'static [NamedTool]) {
        self.agents_tools = tools;
    }

    /// Gives the tool `name` the kind of the known tool `like`.
    pub fn add(&mut self, name: &str, like: &str) {
        self.kinds.insert(normalised(name), self.kind_of(like));
    }

    /// Adds a tool that acts in a browser. With no `verb`, each call has its own in its input's
    /// `action`.
    pub fn add_browser_tool(&mut self, name: &str, verb: Option<&str>) {
        let known_tool = match verb {
            Some(verb) => format!("browser_{verb}"),
            None => "computer".to_owned(),
        };
        self.kinds.insert(normalised(name), Tool::Browser);
        self.browser_tools.insert(normalised(name), known_tool);
    }

    pub fn describe(&mut self, name: &str, row: ToolRow) {
        self.rows.insert(normalised(name), row);
    }

    pub fn row_of(&self, name: &str) -> Option<&ToolRow> {
        self.rows.get(&normalised(name))
    }

    /// The known tool that a host's browser tool is read as. Any other name is returned as it is.
    pub fn known_browser_tool<'a>(&'a self, name: &'a str) -> &'a str {
        // This spares nearly every call the cost of normalising its name.
        if self.browser_tools.is_empty() {
            return name;
        }
        self.browser_tools.get(&normalised(name)).map_or(name, String::as_str)
    }

    pub fn kind_of(&self, name: &str) -> Tool {
        let key = normalised(name);
        if let Some(&kind) = self.kinds.get(&key) {
            return kind;
        }
        let kind = self.built_in.kind_of(name, &key);
        if kind != Tool::Other || self.rows.contains_key(&key) {
            return kind;
        }
        let own = self.agents_tools.iter().find(|(own_name, _)| *own_name == name);
        own.map_or(Tool::Other, |&(_, kind)| kind)
    }
}
