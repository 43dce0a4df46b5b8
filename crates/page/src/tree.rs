//! How a session's parts nest on the page. Drawing, finding and exporting all go by this.

use tooltrail_core::body::Body;
use tooltrail_core::classify::tools::Tool;
use tooltrail_core::model::session::ThreadId;
use tooltrail_core::view::{CallView, Entry, EntryKind, GroupItem, GroupView, NoticeView};

use crate::{Key, Page};

pub enum Branch<'s> {
    Entry(Entry<'s>),
    Footnote(usize, NoticeView<'s>),
    Thinking { thread: ThreadId, block: usize, text: &'s Body, live: bool },
    Call(CallView),
}

impl Branch<'_> {
    pub fn call(&self) -> Option<CallView> {
        match self {
            Self::Call(call) => Some(*call),
            Self::Entry(_) | Self::Footnote(..) | Self::Thinking { .. } => None,
        }
    }

    /// Its call, or the first of its page session.
    pub fn work(&self) -> Option<CallView> {
        if let Self::Entry(entry) = self { entry.group()?.calls().next() } else { self.call() }
    }

    pub fn key(&self) -> Key {
        match self {
            Self::Entry(entry) => Key::Entry(entry.id),
            Self::Footnote(index, _) => Key::Footnote(*index),
            Self::Thinking { thread, block, .. } => Key::Thinking(*thread, *block),
            Self::Call(call) => Key::Card(call.id),
        }
    }
}

impl<'s> Page<'s> {
    pub(crate) fn footnotes(&self) -> impl Iterator<Item = Branch<'s>> {
        self.viewer
            .footnotes()
            .into_iter()
            .enumerate()
            .map(|(index, note)| Branch::Footnote(index, note))
    }

    /// Every row of the session.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn rows(&self) -> Vec<Branch<'s>> {
        self.viewer.entries(None).into_iter().map(Branch::Entry).chain(self.footnotes()).collect()
    }

    /// A group's cards. A script gives way to its calls, and is left out if one call says it all.
    pub(crate) fn cards(&self, entry: &Entry<'s>, group: &GroupView<'s>) -> Vec<Branch<'s>> {
        let mut cards = Vec::new();
        for (offset, item) in group.items.iter().enumerate() {
            match *item {
                // A model may hide its thinking, which leaves nothing to show.
                GroupItem::Thinking { text, .. } if !text.has_text() => {}
                GroupItem::Thinking { text, live } => {
                    cards.push(Branch::Thinking {
                        thread: entry.id.thread,
                        block: entry.id.block + offset,
                        text,
                        live,
                    });
                }
                GroupItem::Call(call) => {
                    cards.extend(self.viewer.calls_to_show(call).into_iter().map(Branch::Call));
                }
            }
        }
        cards
    }

    /// A sub-agent's work: its calls, and the entries between them.
    pub(crate) fn steps(&self, call: CallView) -> Vec<Branch<'s>> {
        if self.viewer.session().call(call.id).tool == Tool::Script {
            return Vec::new();
        }
        let is_call = |card: &Branch<'_>| card.call().is_some();
        let steps = |entry: Entry<'s>| match entry
            .group()
            .filter(|_| !matches!(entry.kind, EntryKind::Browser(..)))
        {
            Some(group) => self.cards(&entry, group).into_iter().filter(is_call).collect(),
            None => vec![Branch::Entry(entry)],
        };
        self.viewer.nested(call).into_iter().flat_map(steps).collect()
    }

    /// Visits a branch and all below it, in the order of the page. `path` ends in the visited key.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn walk(
        &self,
        branch: Branch<'s>,
        path: &mut Vec<Key>,
        visit: &mut dyn FnMut(&[Key], &Branch<'s>),
    ) {
        path.push(branch.key());
        visit(path, &branch);
        let below = match branch {
            Branch::Entry(Entry { kind: EntryKind::Notice(notice), .. })
            | Branch::Footnote(_, notice) => {
                notice.entries.into_iter().map(Branch::Entry).collect()
            }
            Branch::Entry(entry) => {
                entry.group().map(|group| self.cards(&entry, group)).unwrap_or_default()
            }
            Branch::Thinking { .. } => Vec::new(),
            Branch::Call(call) => self.steps(call),
        };
        below.into_iter().for_each(|branch| self.walk(branch, path, visit));
        path.pop();
    }
}
