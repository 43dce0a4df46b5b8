//! Shows the newest entry of every session that is at work.

use std::sync::Arc;
use std::time::Duration;

use tooltrail_core::Lang;
use tooltrail_core::sidebar::SessionRow;
use tooltrail_core::words::Words;
use tooltrail_runtime::Logged as _;
use tooltrail_service::{ActiveSessions, Backend, LoadedSession, SessionFeed};
use tooltrail_terminal::theme::{BOLD, DIM};
use tooltrail_terminal::{Layout, Line, Options, overview};

use crate::list::{List, ListItem};

/// Only the end of a longer entry is shown.
const MAX_ENTRY_LINES: usize = 10;

/// It holds the sessions that it shows until it is dropped.
#[derive(Default)]
pub struct Activity {
    /// Its values are sessions' ids.
    pub list: List<String>,
    entries: ActiveSessions<Vec<Line>>,
    /// The width that the entries were laid out for.
    width: usize,
}

impl Activity {
    pub const REFRESH_EVERY: Duration = ActiveSessions::<Vec<Line>>::REFRESH_EVERY;

    pub fn refresh(&mut self, backend: &dyn Backend, lang: Lang, width: usize) {
        if self.width != width {
            self.width = width;
            self.entries = ActiveSessions::default();
        }
        let active = self.entries.latest(backend, lang, |key| {
            let build = move |session: &_, _| newest_entry(session, lang, width);
            Ok(SessionFeed::boxed(&backend.open(key)?, Arc::new(|| {}), build))
        });
        let mut items = Vec::new();
        for (session, entry) in active {
            let mut lines = vec![heading(&session).clip(width)];
            lines.extend(overview::overlap_note(session.overlap.as_deref(), width));
            lines.extend(entry);
            items.push(ListItem::selectable(session.id, lines));
            items.push(ListItem::blank_line());
        }
        if items.is_empty() {
            let note = Line::new(&Words::of(lang).say("page.no-activity"), DIM);
            items.push(ListItem::text(vec![note.clip(width)]));
        }
        self.list.set_items(items);
    }
}

fn heading(session: &SessionRow) -> Line {
    let mut title = overview::mark(session.status, "").with(&session.title, BOLD);
    title.push(&format!(" · {}", session.directory), DIM);
    title.append(&overview::wait_note(session.wait.as_ref()));
    title
}

fn newest_entry(session: &LoadedSession, lang: Lang, width: usize) -> Vec<Line> {
    let layout = Layout {
        viewer: session.viewer(lang),
        store: session.bodies(),
        options: Options { width, styled: true, highlight: false, expand: false, whole: false },
        reader: None,
        // These lines are kept until the session changes. The heading has the time.
        now: None,
    };
    let Some(entry) = layout.viewer.newest() else { return Vec::new() };
    let lines = layout.entry(&entry).or_debug("lay out a newest entry").unwrap_or_default();
    // An entry starts with a blank line, which is always left out.
    let left_out = lines.len().saturating_sub(MAX_ENTRY_LINES).max(1);
    lines.into_iter().skip(left_out).collect()
}
