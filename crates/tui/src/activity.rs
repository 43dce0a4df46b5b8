//! The newest segment of every session that is at work.

use tooltrail_core::Lang;
use tooltrail_core::words::Words;
use tooltrail_service::{ActiveSessions, Backend, LoadedSession};
use tooltrail_terminal::theme::{BOLD, DIM};
use tooltrail_terminal::{Layout, Line, Options, overview};

use crate::list::{Item, List};

/// The last lines of a segment that are shown.
const LINES: usize = 10;

#[derive(Default)]
pub struct Feed {
    pub list: List<String>,
    segments: ActiveSessions<Vec<Line>>,
    width: usize,
}

impl Feed {
    pub fn refresh(&mut self, backend: &dyn Backend, lang: Lang, width: usize) {
        if std::mem::replace(&mut self.width, width) != width {
            self.segments = ActiveSessions::default();
        }
        let segment = |tracked: &LoadedSession| {
            let options =
                Options { width, styled: true, highlight: false, expand: false, whole: false };
            let layout = Layout {
                viewer: tracked.viewer(lang),
                store: tracked.bodies(),
                options,
                reader: None,
            };
            let lines = layout
                .viewer
                .newest()
                .and_then(|entry| layout.entry(&entry).ok())
                .unwrap_or_default();
            lines.iter().skip(lines.len().saturating_sub(LINES).max(1)).cloned().collect()
        };
        let mut items = Vec::new();
        for (session, lines) in self.segments.latest(backend, lang, segment) {
            let head = overview::mark(session.status, "")
                .with(&session.title, BOLD)
                .with(&format!(" · {}", session.directory), DIM);
            items.extend([
                Item { lines: [vec![head.clip(width)], lines].concat(), value: Some(session.id) },
                Item::plain(vec![Line::default()]),
            ]);
        }
        items.extend(items.is_empty().then(|| {
            Item::plain(vec![Line::new(&Words::of(lang).say("page.no-activity"), DIM).clip(width)])
        }));
        self.list.set(items);
    }
}
