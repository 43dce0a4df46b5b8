//! Finds text anywhere in a session, even in what is folded or not loaded yet.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use tooltrail_core::body::Stale;
use tooltrail_core::passage;
use tooltrail_core::view::{EntryKind, NoticeView};

use crate::Page;
use crate::locate::KeyPath;
use crate::tree::TreeItem;
use crate::wire::Found;

const MAX_MATCHES: usize = 1000;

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
