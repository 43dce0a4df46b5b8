//! The start of a call, later facts about it, and its result.

use super::command::CommandState;
use super::image::Image;
use crate::body::Body;
use crate::browser::Area;
use crate::classify::Act;
use crate::classify::change::{Change, Op};
use crate::classify::tools::Tool;
use crate::json::Json;
use crate::state::Ending;

pub struct CallStart<'a> {
    pub id: &'a str,
    pub name: &'a str,
    /// The name with its namespace, where the agent writes the two apart.
    pub full_name: &'a str,
    /// The tool's kind, if the format states it. Otherwise the kind follows from the name.
    pub tool: Option<Tool>,
    pub input: Json<'a>,
    /// The id of the script call that made it.
    pub parent: Option<&'a str>,
    /// More of the input is to come.
    pub streaming: bool,
    /// It replaces an input that seemed whole.
    pub revises: bool,
    /// The agent made no call. It only reported what such a call would set, such as its to-do list.
    pub is_implied: bool,
}

impl<'a> CallStart<'a> {
    pub fn new(id: &'a str, name: &'a str, input: Json<'a>) -> Self {
        Self {
            id,
            name,
            full_name: name,
            tool: None,
            input,
            parent: None,
            streaming: false,
            revises: false,
            is_implied: false,
        }
    }
}

/// A fact about a call that is recorded apart from its result, before or after it.
#[derive(Clone, Debug)]
pub enum Amendment {
    /// What it did to files. A change without a path is to the file that the input names.
    Changes(Vec<Change>),
    /// Whether the file that it wrote was new.
    Wrote(Op),
    /// What the agent itself says that a shell command does.
    ParsedCommand(Vec<Act>),
    /// It did not succeed, whatever its result seems to say.
    Ended(Ending),
    /// The user or a rule refused it, so it did not run.
    Rejected,
    /// The same, but its result is worded as only the agent's own prompt words it.
    RejectedInAgent,
    /// Whether it waits for a permission.
    Asking(bool),
    /// It waits for the approval that the app knows by `id`. `note` is the reason for asking.
    Approval { id: String, note: Option<String> },
    /// It is asked about again, so the result that it had no longer counts as its last.
    Reopened,
    /// The element that it acts on in a browser.
    Element { name: Option<String>, area: Option<Area> },
    /// The line for its group, in a host's own words.
    Heading(String),
    /// Its structured result, as JSON, where that comes after the result itself.
    Detail(Body),
    /// Its output so far.
    Progress(Body),
    /// A name for the sub-agent or task that it started.
    AgentKey(String),
    /// What to call that sub-agent, if the input does not say.
    Nickname(String),
}

/// A call's result.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub ending: Ending,
    /// A command's exit code.
    pub exit: Option<i32>,
    pub command: CommandState,
    pub output: Body,
    /// It printed nothing.
    pub silent: bool,
    /// The agent's structured result, as JSON.
    pub detail: Body,
    pub images: Vec<Image>,
    /// In milliseconds.
    pub duration: Option<u64>,
    /// What it started goes on after this result.
    pub background: bool,
    /// The address that the browser is at, if the result gives it apart from its output.
    pub url: Option<String>,
    /// The agent went on after the call, but does not record what came of it.
    pub is_unrecorded: bool,
}

impl Outcome {
    /// Such a call is never a success. Its state is that of any call that has ended without a result.
    pub fn unrecorded() -> Self {
        Self { ending: Ending::Interrupted, is_unrecorded: true, ..Self::default() }
    }
}
