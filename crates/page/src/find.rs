//! Finds text, or a call, anywhere in a session: folded or not, loaded or not.

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use serde_json::Value;
use tooltrail_core::ansi;
use tooltrail_core::body::Body;
use tooltrail_core::model::session::ThreadId;
use tooltrail_core::view::{Entry, EntryKind, NoticeView};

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

    /// The place of the call with the agent's id `call`.
    pub fn locate(&self, call: &str) -> Option<Vec<String>> {
        let session = self.viewer.session();
        let id = session.find_call(call)?;
        let rows = match session.top_block(session.thread_of(id), session.call(id).block) {
            Some(block) => {
                let section = self
                    .viewer
                    .section(ThreadId::MAIN, session.thread(ThreadId::MAIN).turn_of(block));
                self.viewer.turn_entries(section).into_iter().map(Branch::Entry).collect()
            }
            None => self.footnotes().collect::<Vec<_>>(),
        };
        // A script may be shown as the one call that it made.
        let is_it = |branch: &Branch<'s>| matches!(branch, Branch::Call(view) if view.id == id || (view.id.file == id.file && session.call(id).nested == [view.id.index]));
        rows.into_iter().flat_map(|row| self.places(row, &is_it)).next()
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
        let read = |body: &Body| body.text(self.store).unwrap_or_default();
        let in_output = |text: String| {
            pattern.is_match(&text)
                || (text.contains('\x1b') && pattern.is_match(&ansi::plain(&text)))
        };
        let in_notice = |notice: &NoticeView<'_>| {
            pattern.is_match(&notice.text) || in_output(read(&notice.detail))
        };
        match branch {
            Branch::Entry(Entry { kind, .. }) => match kind {
                EntryKind::Prompt { text, .. } | EntryKind::Reply(text) => pattern.is_match(text),
                EntryKind::Notice(notice) => in_notice(notice),
                // What these say is also in their calls.
                EntryKind::Group(_) | EntryKind::Files(_) => false,
            },
            Branch::Footnote(_, notice) => in_notice(notice),
            Branch::Thinking { text, .. } => pattern.is_match(&read(text)),
            Branch::Call(view) => {
                let call = self.viewer.session().call(view.id);
                let input = read(&call.input);
                serde_json::from_str(&input)
                    .map_or_else(|_| pattern.is_match(&input), |json| in_values(&json, pattern))
                    || in_output(read(self.output_body(*view)))
                    || call.changes().any(|change| {
                        pattern.is_match(&read(&change.diff))
                            || change.path.iter().any(|path| pattern.is_match(path))
                    })
            }
        }
    }
}

fn in_values(json: &Value, pattern: &Regex) -> bool {
    match json {
        Value::String(text) => pattern.is_match(text),
        Value::Array(items) => items.iter().any(|item| in_values(item, pattern)),
        Value::Object(fields) => fields.values().any(|field| in_values(field, pattern)),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}
