//! What a surface draws: typed data that holds the final words.
//!
//! Invariant: no surface parses a tool's input or picks a phrase. Entries are
//! cheap and need no store; a [`cards::Card`] is built when someone looks at it.

pub mod cards;
mod entries;
mod events;
mod files;
mod hashing;
mod header;
mod location;
mod lookup;
mod notices;
mod pages;
mod replay;
mod scripts;
mod states;
mod transcript_summary;
mod verdicts;

use crate::body::Body;
use crate::event::Image;
use crate::model::session::{CallId, Session, ThreadId};
use crate::state::{CallState, Status};
use crate::summary::Summary;
use crate::words::{Lang, Words};
pub use events::{CurrentActivity, EventCursor, SessionEvent};
pub use files::{ChangedFile, Edit, Files};
pub use header::{Header, as_title};
pub use location::Location;
pub use notices::{About, NoticeView};
pub use pages::{BrowserView, StepState, StepView, StepWords};
pub use replay::{Frame, Replay, Take};
pub use transcript_summary::{BackgroundCommand, TranscriptSummary};
pub use verdicts::{Decision, Verdict};

/// Sub-agents nested deeper than this are not opened.
const MAX_DEPTH: u8 = 32;

#[derive(Clone, Copy)]
pub struct Viewer<'s> {
    session: &'s Session,
    pub words: &'static Words,
    /// The agent may still be at work. The host decides, since the core has no clock.
    live: bool,
    /// Each run of actions on a web page is a page session.
    groups_pages: bool,
}

/// One thread, as seen from the top of the session.
#[derive(Clone, Copy)]
struct Scope {
    thread: ThreadId,
    live: bool,
    depth: u8,
}

pub struct Entry<'s> {
    pub id: EntryId,
    pub key: Key,
    /// No later record should change it.
    pub settled: bool,
    pub kind: EntryKind<'s>,
}

/// Names an entry for as long as it exists, however it grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryId {
    pub thread: ThreadId,
    /// Its first block, or for what closes a turn, the turn's.
    pub block: usize,
    pub rank: u8,
}

/// Orders a thread's entries. An entry that is added later has a greater key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// The last block that the entry tells of.
    block: usize,
    rank: u8,
}

pub enum EntryKind<'s> {
    Prompt {
        text: &'s str,
        images: Vec<ImageView>,
    },
    Reply(&'s str),
    Group(GroupView<'s>),
    /// A page session, and its calls and thinking.
    Browser(GroupView<'s>, Box<BrowserView>),
    Files(Files<'s>),
    Notice(NoticeView<'s>),
}

pub struct GroupView<'s> {
    pub summary: Summary,
    /// `1 failed`, if any call did.
    pub failure_note: Option<String>,
    /// `Stopped` or `Interrupted`, if the turn ended here that way.
    pub tag: Option<String>,
    /// `Approved on the page`, if one of its calls was asked about.
    pub verdict: Option<String>,
    pub live: bool,
    pub items: Vec<GroupItem<'s>>,
}

pub enum GroupItem<'s> {
    Thinking { text: &'s Body, live: bool },
    Call(CallView),
}

#[derive(Clone, Copy, Debug)]
pub struct CallView {
    pub id: CallId,
    pub state: CallState,
    /// The state of the sub-agent that it started, if that is known.
    agent: Option<Status>,
    depth: u8,
}

#[derive(Clone, Debug)]
pub struct ImageView {
    /// What stands for it where it cannot be drawn.
    pub label: String,
    pub image: Image,
}

impl<'s> Viewer<'s> {
    pub fn new(session: &'s Session, lang: Lang, live: bool) -> Self {
        Self { session, words: Words::of(lang), live, groups_pages: false }
    }

    pub fn grouping_pages(self, groups_pages: bool) -> Self {
        Self { groups_pages, ..self }
    }

    pub fn session(&self) -> &'s Session {
        self.session
    }

    fn main(&self) -> Scope {
        Scope { thread: ThreadId::MAIN, live: self.live, depth: 0 }
    }

    fn images(&self, images: &[Image]) -> Vec<ImageView> {
        let view = |image: &Image| {
            let label = match image.size {
                Some((width, height)) => {
                    let args = [
                        ("x", image.media_type.as_str().into()),
                        ("w", width.into()),
                        ("h", height.into()),
                    ];
                    self.words.with("image.sized", &args)
                }
                None => self.words.named("image.unsized", &image.media_type),
            };
            ImageView { label, image: image.clone() }
        };
        images.iter().map(view).collect()
    }

    /// A path as the user would write it in the session's folder.
    fn short_path(&self, path: &str) -> String {
        crate::paths::relative(self.session.log(0).facts.cwd.as_deref().unwrap_or_default(), path)
            .to_owned()
    }
}

impl<'s> Entry<'s> {
    /// Whether it tells of this block of its thread.
    pub fn holds(&self, block: usize) -> bool {
        matches!(self.id.rank, 0 | entries::RANK_FOLD)
            && (self.id.block..=self.key.block).contains(&block)
    }

    pub fn group(&self) -> Option<&GroupView<'s>> {
        match &self.kind {
            EntryKind::Group(group) | EntryKind::Browser(group, _) => Some(group),
            EntryKind::Prompt { .. }
            | EntryKind::Reply(_)
            | EntryKind::Files(_)
            | EntryKind::Notice(_) => None,
        }
    }
}

impl Key {
    pub fn block(self) -> usize {
        self.block
    }
}

impl GroupView<'_> {
    pub fn calls(&self) -> impl Iterator<Item = CallView> {
        self.items.iter().filter_map(|item| match item {
            GroupItem::Call(call) => Some(*call),
            GroupItem::Thinking { .. } => None,
        })
    }
}
