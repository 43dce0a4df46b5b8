//! Finds text, or a call, anywhere in a session: folded or not, loaded or not.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use tooltrail_core::body::Stale;
use tooltrail_core::model::session::{CallId, ThreadId};
use tooltrail_core::model::thread::Block;
use tooltrail_core::passage;
use tooltrail_core::view::{Entry, EntryId, EntryKind, Location, NoticeView};

use crate::tree::Branch;
use crate::wire::Found;
use crate::{Key, Page};

const MAX_PLACES: usize = 1000;

impl<'s> Page<'s> {
    /// The parts that hold `query`, ignoring case.
    pub fn find(&self, query: &str) -> Found {
        let pattern = RegexBuilder::new(&regex::escape(query))
            .case_insensitive(true)
            .build()
            .ok()
            .filter(|_| !query.is_empty());
        let Some(pattern) = pattern else { return Found { places: Vec::new(), more: false } };
        let places = self
            .rows()
            .into_par_iter()
            .flat_map_iter(|row| self.places(row, &|branch| self.holds(branch, &pattern)));
        let mut places: Vec<Vec<String>> = places.collect();
        let more = places.len() > MAX_PLACES;
        places.truncate(MAX_PLACES);
        Found { places, more }
    }

    /// The place of a call or a message.
    pub fn locate(&self, spot: &Location) -> Option<Vec<String>> {
        let session = self.viewer.session();
        let (thread, block) = self.viewer.block_at(spot)?;
        let rows = || match session.top_block(thread, block) {
            Some(top) => {
                let section = self
                    .viewer
                    .section(ThreadId::MAIN, session.thread(ThreadId::MAIN).turn_of(top));
                self.viewer.turn_entries(section).into_iter().map(Branch::Entry).collect()
            }
            None => self.footnotes().collect::<Vec<_>>(),
        };
        let first = |is_it: &dyn Fn(&Branch<'s>) -> bool| {
            rows().into_iter().flat_map(|row| self.places(row, is_it)).next()
        };
        // A script may be shown as the one call that it made.
        let call = |id: CallId| {
            first(&|branch| {
                branch.call().is_some_and(|view| {
                    view.id == id
                        || (view.id.file == id.file && session.call(id).nested == [view.id.index])
                })
            })
        };
        let own = match spot {
            Location::Call(id) => call(session.find_call(id)?),
            Location::Block { .. }
                if matches!(session.thread(thread).blocks[block], Block::Thinking(_)) =>
            {
                first(&|branch| branch.key() == Key::Thinking(thread, block))
            }
            Location::Block { .. } => {
                first(&|branch| branch.key() == Key::Entry(EntryId { thread, block, rank: 0 }))
            }
        };
        // A sub-agent's card leaves some of its work out.
        own.or_else(|| call(session.parent(thread)?))
    }

    fn places(&self, row: Branch<'s>, is_wanted: &dyn Fn(&Branch<'s>) -> bool) -> Vec<Vec<String>> {
        let mut places = Vec::new();
        self.walk(row, &mut Vec::new(), &mut |path, branch| {
            if is_wanted(branch) {
                places.push(path.iter().map(Key::to_string).collect());
            }
        });
        places
    }

    fn holds(&self, branch: &Branch<'s>, pattern: &Regex) -> bool {
        let has = |text: Result<String, Stale>| text.is_ok_and(|text| pattern.is_match(&text));
        let in_notice = |notice: &NoticeView<'_>| {
            pattern.is_match(&notice.text) || has(passage::of_output(&notice.detail, self.store))
        };
        match branch {
            Branch::Entry(Entry { kind, .. }) => match kind {
                EntryKind::Prompt { text, .. } | EntryKind::Reply(text) => pattern.is_match(text),
                EntryKind::Notice(notice) => in_notice(notice),
                // What these say is also in their calls.
                EntryKind::Group(_) | EntryKind::Browser(..) | EntryKind::Files(_) => false,
            },
            Branch::Footnote(_, notice) => in_notice(notice),
            Branch::Thinking { text, .. } => has(text.text(self.store)),
            Branch::Call(view) => {
                has(passage::of_call(self.viewer.session().call(view.id), self.store))
            }
        }
    }
}
