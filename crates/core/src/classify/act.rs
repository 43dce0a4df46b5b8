//! The things that a call can do.

use super::change::{Change, Op};

/// A kind of act. The summary line has one phrase for each kind that a group has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActKind {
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
    /// The act of a tool that has its own words, under this message.
    Worded(&'static str),
    Other,
}

/// One thing that a call does. A patch or a shell command can do several.
#[derive(Clone, Debug)]
pub enum Act {
    /// Anything but a known change to a file, with its target: a path, a pattern or a name.
    Use(ActKind, Option<String>),
    Change(Change),
}

impl Act {
    pub fn kind(&self) -> ActKind {
        match self {
            Self::Use(kind, _) => *kind,
            Self::Change(change) => change.op.into(),
        }
    }

    /// A file that is renamed is named as it was before.
    pub fn target(&self) -> Option<&str> {
        match self {
            Self::Use(_, target) => target.as_deref(),
            Self::Change(change) => change.moved_from.as_deref().or(change.path.as_deref()),
        }
    }

    pub fn change(&self) -> Option<&Change> {
        match self {
            Self::Use(..) => None,
            Self::Change(change) => Some(change),
        }
    }
}

impl From<Op> for ActKind {
    fn from(op: Op) -> Self {
        match op {
            Op::Create => Self::Create,
            Op::Edit => Self::Edit,
            Op::Delete => Self::Delete,
        }
    }
}
