//! Finds text, or a call, anywhere in a session, even in what is folded or not loaded yet.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use tooltrail_core::body::Stale;
use tooltrail_core::model::thread::Block;
use tooltrail_core::passage;
use tooltrail_core::session::{CallId, ThreadId};
use tooltrail_core::view::{EntryId, EntryKind, Location, NoticeView};

use crate::tree::TreeItem;
use crate::wire::Found;
use crate::{Key, Page};

const MAX_MATCHES: usize = 1000;

/// The keys from a row down to one of the parts in it.
type KeyPath = Vec<String>;

impl<'s> Page<'s> {
    /// The parts that hold `query`, ignoring case.
    pub fn find(&self, query: &str) -> Found {
        let Some(pattern) = literal_pattern(query) else {
            return Found { places: Vec::new(), more: false };
        };
        let mut places: Vec<KeyPath> = self
            .rows()
            .into_par_iter()
            .flat_map_iter(|row| self.paths_where(row, &|item| self.has_match(item, &pattern)))
            .collect();
        let more = places.len() > MAX_MATCHES;
        places.truncate(MAX_MATCHES);
        Found { places, more }
    }

    /// The path to a call or a message.
    pub fn locate(&self, location: &Location) -> Option<KeyPath> {
        let session = self.viewer.session();
        let (thread, block) = self.viewer.block_at(location)?;
        let first_path = |is_wanted: &dyn Fn(&TreeItem<'s>) -> bool| {
            let rows = self.rows_around(thread, block);
            rows.into_iter().flat_map(|row| self.paths_where(row, is_wanted)).next()
        };
        let path_to_call = |id: CallId| first_path(&|item| self.shows_call(item, id));
        let path = match location {
            Location::Call(id) => path_to_call(session.find_call(id)?),
            Location::Block { .. } => {
                let key = match session.thread(thread).blocks[block] {
                    Block::Thinking(_) => Key::Thinking { thread, block },
                    _ => Key::Entry(EntryId::of_block(thread, block)),
                };
                first_path(&|item| item.key() == key)
            }
        };
        // A sub-agent's card leaves some of its work out. The card itself is then the nearest part.
        path.or_else(|| path_to_call(session.parent(thread)?))
    }

    /// Some rows, one of which holds this block at some depth.
    fn rows_around(&self, thread: ThreadId, block: usize) -> Vec<TreeItem<'s>> {
        let session = self.viewer.session();
        let Some(main_thread_block) = session.main_thread_block(thread, block) else {
            return self.footnotes().collect();
        };
        let turn = session.thread(ThreadId::MAIN).turn_of(main_thread_block);
        let entries = self.viewer.turn_entries(self.viewer.section(ThreadId::MAIN, turn));
        entries.into_iter().map(TreeItem::Entry).collect()
    }

    /// True if the item is the call's card. A script may be shown as the one call that it made.
    fn shows_call(&self, item: &TreeItem<'s>, id: CallId) -> bool {
        let Some(shown) = item.call() else { return false };
        let is_its_only_call =
            shown.id.file == id.file && self.viewer.session().call(id).nested == [shown.id.index];
        shown.id == id || is_its_only_call
    }

    fn paths_where(
        &self,
        row: TreeItem<'s>,
        is_wanted: &dyn Fn(&TreeItem<'s>) -> bool,
    ) -> Vec<KeyPath> {
        let mut paths = Vec::new();
        self.walk(row, &mut |path, item| {
            if is_wanted(item) {
                paths.push(path.iter().map(Key::to_string).collect());
            }
        });
        paths
    }

    /// A body that is stale has no match.
    fn has_match(&self, item: &TreeItem<'s>, pattern: &Regex) -> bool {
        let in_body = |text: Result<String, Stale>| text.is_ok_and(|text| pattern.is_match(&text));
        let in_notice = |notice: &NoticeView<'_>| {
            pattern.is_match(&notice.text)
                || in_body(passage::of_output(&notice.detail, self.store))
        };
        match item {
            TreeItem::Entry(entry) => match &entry.kind {
                EntryKind::Prompt { text, .. } | EntryKind::Reply(text) => pattern.is_match(text),
                EntryKind::Notice(notice) => in_notice(notice),
                // What these say is also in their calls.
                EntryKind::Group(_)
                | EntryKind::Browser(..)
                | EntryKind::Files(_)
                | EntryKind::Review(_) => false,
            },
            TreeItem::Footnote { notice, .. } => in_notice(notice),
            TreeItem::Thinking { text, .. } => in_body(text.text(self.store)),
            TreeItem::Call(view) => {
                in_body(passage::of_call(self.viewer.session().call(view.id), self.store))
            }
        }
    }
}

/// Returns `None` if the query is empty, or too long to compile.
fn literal_pattern(query: &str) -> Option<Regex> {
    if query.is_empty() {
        return None;
    }
    RegexBuilder::new(&regex::escape(query)).case_insensitive(true).build().ok()
}
