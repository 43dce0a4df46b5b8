//! What readers tell the model. Nothing here is particular to one agent.

use base64::Engine as _;
use serde::Serialize;

use crate::body::{Body, Decode};
use crate::browser::Area;
use crate::classify::Act;
use crate::classify::change::{Change, Op};
use crate::classify::tools::Tool;
use crate::json::Json;
use crate::state::Ending;

/// Milliseconds since the Unix epoch.
pub type Millis = i64;

pub type Emit<'e> = dyn FnMut(Event<'_>) + 'e;

pub enum Event<'a> {
    /// The time of the events that follow.
    Clock(Millis),
    /// Whose events follow: an inline sub-agent's, or with `None` the file's own agent's.
    Lane(Option<Lane>),
    Fact(Fact<'a>),

    /// The agent says that a turn starts. It lasts, over any further prompts, until it ends.
    TurnStarted,
    TurnEnded(Ending),
    /// Whether the agent has stopped to wait for an answer, and will go on with the turn once it has one.
    TurnPaused(bool),
    /// The agent's process has ended.
    Exited,
    Prompt(Prompt),
    Reply {
        text: String,
        /// Nothing says that the agent goes on, so it may be the turn's last word.
        may_end: bool,
    },
    Thinking(Body),
    /// The next piece of a reply that comes in pieces.
    ReplyChunk(&'a str),
    ThinkingChunk(&'a str),
    Notice(Notice),

    CallStarted(CallStart<'a>),
    CallAmended(&'a str, Amendment),
    CallEnded(&'a str, Outcome),
    /// A sub-agent or a background command ended, which is known by its call's id or by one of its handles.
    AgentEnded {
        key: &'a str,
        ending: Ending,
        duration: Option<u64>,
    },
    /// A sub-agent that had ended was given more work.
    AgentResumed(&'a str),

    /// One response's tokens. A later figure with the same key replaces this one.
    Usage(Option<u64>, Tokens),
    /// The tokens of all responses so far.
    UsageTotal(Tokens),
    /// The part of that total which an earlier session spent.
    UsageInherited(Tokens),

    /// Names this point of the conversation, so that a later record can branch from it.
    Anchor(u64),
    /// What follows goes on from an anchor, or with `None` from the start.
    Branch {
        from: Option<u64>,
        /// Otherwise it goes on from the end of the anchor's turn.
        exact: bool,
    },
    RolledBack(usize),
    /// Whether what follows was copied from an earlier session.
    Inheriting(bool),
    /// All so far was copied from the session with this id.
    Inherited(&'a str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lane {
    pub key: String,
    /// The call that started the sub-agent, if the record says.
    pub call: Option<String>,
}

pub enum Fact<'a> {
    Id(&'a str),
    Cwd(&'a str),
    Branch(&'a str),
    Model(&'a str),
    /// What the agent calls itself, where its format is not its own.
    AgentName(&'a str),
    Title(TitleRank, &'a str),
    ContextWindow(u64),
    ContextUsed(u64),
    /// The file is a sub-agent's, started by this session.
    Parent(&'a str),
    /// A name by which the parent knows this sub-agent.
    Handle(&'a str),
}

/// A title replaces one of the same or a lower rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TitleRank {
    Agent,
    User,
}

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub text: String,
    pub images: Vec<Image>,
    /// It was sent while the agent worked, and belongs to that turn.
    pub steering: bool,
    /// The hash that its text had before a password was hidden in it.
    pub original: Option<u64>,
}

impl Prompt {
    /// A hash of the text as it was given, by which a sub-agent is matched to its call.
    pub fn hash(&self) -> u64 {
        self.original.unwrap_or_else(|| crate::body::hash(self.text.trim()))
    }
}

#[derive(Clone, Debug)]
pub struct Image {
    pub media_type: String,
    pub size: Option<(usize, usize)>,
    /// Base64.
    pub data: Body,
}

impl Image {
    /// The bytes of base64 in which an image's size is looked for.
    const HEAD: usize = 16 << 10;

    pub fn base64(media_type: Json<'_>, data: Json<'_>) -> Self {
        Self::new(&media_type.text(), &data.head(Self::HEAD), data, crate::body::plain)
    }

    pub fn data_url(url: Json<'_>) -> Self {
        let head = url.head(Self::HEAD);
        let parts = head.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
        let (media_type, start) = parts.unwrap_or_default();
        Self::new(media_type, start, url, |url| {
            url.text().split_once(";base64,").map(|(_, data)| data.to_owned()).unwrap_or_default()
        })
    }

    fn new(media_type: &str, start: &str, data: Json<'_>, decode: Decode) -> Self {
        let start = &start.as_bytes()[..start.len() / 4 * 4];
        let bytes = base64::engine::general_purpose::STANDARD.decode(start).unwrap_or_default();
        let size = imagesize::blob_size(&bytes).ok().map(|size| (size.width, size.height));
        let media_type = if media_type.is_empty() { "image" } else { media_type };
        Self { media_type: media_type.to_owned(), size, data: data.body(decode) }
    }
}

#[derive(Clone, Debug)]
pub enum Notice {
    /// A command that the user typed.
    Typed(Typed),
    Compacted {
        summary: Body,
    },
    BranchSummary {
        summary: Body,
    },
    /// The model's service, or the agent itself, failed.
    Error(String),
    /// What the agent program said, as when a background task ends.
    Info(String),
    Recap(String),
    Message {
        from: String,
        text: String,
    },
    PullRequest(String),
    /// The history before this file is in the session with this id.
    Continues(String),
    /// A block of a type that a newer agent added.
    Unknown(String),
}

#[derive(Clone, Debug, Default)]
pub struct Typed {
    /// It ran in the shell, rather than being one of the agent's slash commands.
    pub shell: bool,
    /// Empty if this is only the output of the command before.
    pub command: String,
    pub output: Body,
    pub exit: Option<i32>,
}

pub struct CallStart<'a> {
    pub id: &'a str,
    pub name: &'a str,
    /// The name with its namespace, where the agent writes the two apart.
    pub full_name: &'a str,
    /// The tool's kind, if the format states it. Otherwise the kind follows from the name.
    pub tool: Option<Tool>,
    pub input: Json<'a>,
    /// The script call that made it.
    pub parent: Option<&'a str>,
    /// More of the input is to come.
    pub streaming: bool,
    /// It replaces an input that seemed whole.
    pub revises: bool,
    /// The agent made no call. It only told what such a call would, as its to-do list.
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

/// News of a call that comes apart from its result, before or after it.
#[derive(Clone, Debug)]
pub enum Amendment {
    /// What it did to files. A change without a path is to the file that the input names.
    Changes(Vec<Change>),
    /// Whether the file that it wrote was new.
    Wrote(Op),
    /// The agent's own reading of a shell command.
    Reading(Vec<Act>),
    /// It did not succeed, whatever its result seems to say.
    Ended(Ending),
    /// Whether it waits for a permission.
    Asking(bool),
    /// It waits for an approval that has this id.
    Approval(String),
    /// The name and the place of the element that it acts on.
    Capture(Option<String>, Option<Area>),
    /// The line for its group, in a host's own words.
    Heading(String),
    /// Its output so far.
    Progress(Body),
    /// A name for the sub-agent or task that it started.
    Handle(String),
    /// What to call that sub-agent, if the input does not say.
    Nickname(String),
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub ending: Ending,
    pub exit: Option<i32>,
    pub output: Body,
    /// It printed nothing.
    pub silent: bool,
    /// The agent's structured result, as JSON.
    pub detail: Body,
    pub images: Vec<Image>,
    pub duration: Option<u64>,
    /// What it started goes on after this result.
    pub background: bool,
    /// The address of the browser's page, where that comes apart from the output.
    pub url: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tokens {
    /// Input that was not cached.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
}

impl Tokens {
    /// Reads the four figures under `keys`, in the order of the fields.
    pub fn read(usage: Json<'_>, keys: [&str; 4]) -> Self {
        let [input, cache_read, cache_write, output] = keys.map(|key| usage.get(key).count());
        Self { input, cache_read, cache_write, output }
    }

    /// For a format whose input counts what was cached too.
    pub fn without_cached(self) -> Self {
        Self {
            input: self.input.saturating_sub(self.cache_read).saturating_sub(self.cache_write),
            ..self
        }
    }

    pub fn input_total(self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }

    pub fn combine(self, other: Self, op: fn(u64, u64) -> u64) -> Self {
        Self {
            input: op(self.input, other.input),
            cache_read: op(self.cache_read, other.cache_read),
            cache_write: op(self.cache_write, other.cache_write),
            output: op(self.output, other.output),
        }
    }
}
