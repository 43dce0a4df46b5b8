//! The kinds of tools.

/// What a tool is for, whatever an agent calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Command,
    /// Reads the output of a command that runs in the background.
    ShellOutput,
    /// Writes to the input of a command that still runs.
    ShellInput,
    ShellKill,
    /// Runs code in a notebook.
    Cell,
    /// A program that calls other tools.
    Script,
    Read,
    Write,
    Edit,
    Patch,
    List,
    Grep,
    Glob,
    WebSearch,
    Fetch,
    Browser,
    Computer,
    /// Starts a sub-agent.
    Agent,
    AgentWait,
    AgentMessage,
    AgentClose,
    /// Replaces the whole to-do list.
    Todo,
    TodoAdd,
    TodoUpdate,
    /// Reads the to-do list.
    TodoCheck,
    /// Presents a plan for approval.
    Plan,
    /// Enters the mode in which the agent only plans.
    PlanMode,
    /// Asks the user a question.
    Ask,
    Skill,
    Memory,
    ImageMake,
    ImageView,
    Publish,
    ToolSearch,
    Wait,
    Thinking,
    /// A tool that needs nothing but words. This is their message in `words`, most often in
    /// `tools.ftl`.
    Worded(&'static str),
    /// A tool that its agent is known to have, and that is too rare to have words.
    Rare,
    Other,
}

impl Tool {
    /// True if a name that is listed with this kind has it only in its own agent's sessions. Such
    /// names may be as general as `sql`, which elsewhere is some app's own tool.
    pub fn is_for_one_agent(self) -> bool {
        matches!(self, Self::Worded(_) | Self::Rare)
    }

    /// True if nothing is known of the tool's input, so a host may describe it or draw it.
    pub fn is_generic(self) -> bool {
        matches!(self, Self::Worded(_) | Self::Rare | Self::Other)
    }

    /// The name by which search knows a call whose format states its kind. Such a call's own name
    /// may be missing, or one that nobody would look for.
    pub fn search_name(self) -> Option<&'static str> {
        match self {
            Self::Command => Some("shell"),
            Self::Read => Some("read"),
            Self::Write => Some("write"),
            Self::Edit => Some("edit"),
            Self::Grep => Some("grep"),
            Self::Fetch => Some("webfetch"),
            Self::Agent => Some("agent"),
            _ => None,
        }
    }
}
