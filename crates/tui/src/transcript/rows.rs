//! A session's rows, each laid out when it is first looked at.
//!
//! Highlighting is slow, so a row is drawn plain at once, and again in colour by another thread.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;

use tooltrail_core::Lang;
use tooltrail_core::body::Stale;
use tooltrail_core::diff::Counts;
use tooltrail_core::model::session::ThreadId;
use tooltrail_core::view::{Edit, EntryId};
use tooltrail_runtime::clock;
use tooltrail_service::{LoadedSession, SharedSession};
use tooltrail_terminal::folds::{FocusTarget, ViewState};
use tooltrail_terminal::theme::{ACCENT, BOLD, DIM};
use tooltrail_terminal::{Layout, Line, Options};

use crate::wake::Wake;

/// Beyond this many rows that are laid out, those far from the screen are dropped.
const KEPT: usize = 400;

#[derive(Clone)]
pub enum Row {
    Entry(EntryId),
    Footer,
    /// In the list of changes: its first line, and each file.
    Text(String),
    File(Arc<(String, Option<Counts>, Vec<Edit>)>),
}

/// What a row's lines depend on, besides the session.
#[derive(Clone)]
pub struct Look {
    pub lang: Lang,
    pub width: usize,
    pub expand: bool,
    pub reader: ViewState,
    /// The row above which the reader left off.
    pub left_off: Option<EntryId>,
}

pub struct Painted {
    row: usize,
    serial: u64,
    lines: Vec<Line>,
}

struct Laid {
    lines: Arc<[Line]>,
    /// Tells this laying out from any other.
    serial: u64,
    is_asked: bool,
}

type Job = (Vec<(usize, u64, Row)>, Look);

pub struct Rows {
    pub open: Arc<SharedSession>,
    pub all: Vec<Row>,
    pub look: Look,
    laid: HashMap<usize, Laid>,
    jobs: Sender<Job>,
}

impl Look {
    fn lay_out(
        &self,
        tracked: &LoadedSession,
        index: usize,
        row: &Row,
        highlight: bool,
    ) -> Result<Vec<Line>, Stale> {
        let options = Options {
            width: self.width,
            styled: true,
            highlight,
            expand: self.expand,
            whole: false,
        };
        let layout = Layout {
            viewer: tracked.viewer(self.lang),
            store: tracked.bodies(),
            options,
            reader: Some(&self.reader),
        };
        match row {
            Row::Footer => layout.footer(),
            Row::Text(text) => Ok(vec![Line::default(), Line::new(text, BOLD).clip(self.width)]),
            // Calls that a rewritten file no longer has are gone from the list at the next update.
            Row::File(file)
                if file.2.iter().any(|edit| layout.viewer.call(edit.call.id).is_none()) =>
            {
                Ok(Vec::new())
            }
            Row::File(file) => {
                layout.changed_file(FocusTarget::File(None, index), &file.0, file.1, &file.2)
            }
            Row::Entry(id) => {
                let around = layout.viewer.entries_around(*id);
                let mut lines = around
                    .iter()
                    .find(|entry| entry.id == *id)
                    .map_or(Ok(Vec::new()), |entry| layout.entry(entry))?;
                if self.left_off == Some(*id) {
                    let label = Line::new("── ", DIM)
                        .with(&layout.viewer.words.say("page.left-off"), ACCENT)
                        .with(" ", DIM);
                    let rule = "─".repeat(self.width.saturating_sub(label.width()));
                    lines.splice(0..0, [Line::default(), label.with(&rule, DIM).clip(self.width)]);
                }
                Ok(lines)
            }
        }
    }
}

impl Rows {
    pub fn new(open: Arc<SharedSession>, look: Look, sender: Sender<Wake>) -> Self {
        let ((jobs, queue), session) = (mpsc::channel::<Job>(), open.clone());
        thread::spawn(move || {
            while let Ok((rows, look)) = queue.recv() {
                for (row, serial, content) in rows {
                    let lines = session.read(|tracked| look.lay_out(tracked, row, &content, true));
                    _ = lines
                        .map(|lines| sender.send(Wake::Painted(Painted { row, serial, lines })));
                }
            }
        });
        Self { open, all: Vec::new(), look, laid: HashMap::new(), jobs }
    }

    /// Makes the rows again from the section that holds the block `touched`.
    pub fn update(&mut self, touched: usize) {
        let (start, entries) = self.open.read(|tracked| {
            let (viewer, thread) =
                (tracked.viewer(self.look.lang), tracked.session().thread(ThreadId::MAIN));
            let first = thread
                .turns
                .first()
                .map(|_| viewer.section(ThreadId::MAIN, thread.turn_of(touched)).start)
                .unwrap_or(0);
            let ids: Vec<Row> = viewer
                .turn_entries(first..thread.turns.len())
                .iter()
                .map(|entry| Row::Entry(entry.id))
                .collect();
            (thread.turns.get(first).map_or(0, |turn| turn.start), ids)
        });
        // What closes a turn is named after the turn's first block, so the rows are not quite in order.
        let kept = self
            .all
            .iter()
            .rposition(|row| matches!(row, Row::Entry(id) if id.block < start))
            .map_or(0, |last| last + 1);
        let is_same = |(old, new): &(&Row, &Row)| matches!((old, new), (Row::Entry(old), Row::Entry(new)) if old == new && new.rank == 0);
        let same = self.all[kept..].iter().zip(&entries).take_while(is_same).count();
        // Of those, an entry is as it was if the next one also starts before the change.
        let unchanged = entries[..same]
            .iter()
            .skip(1)
            .take_while(|row| matches!(row, Row::Entry(id) if id.block < touched))
            .count();
        self.all.truncate(kept);
        self.all.extend(entries.into_iter().chain([Row::Footer]));
        self.laid.retain(|&row, _| row < kept + unchanged);
    }

    /// Makes the rows those of every file that the session has changed.
    pub fn list_changes(&mut self) {
        self.all = self.open.read(|tracked| {
            let viewer = tracked.viewer(self.look.lang);
            let Some(files) = viewer.files(&viewer.entries(None)) else {
                return vec![Row::Text(viewer.words.say("page.no-changes"))];
            };
            let total = files
                .counts
                .iter()
                .fold(files.label.clone(), |label, counts| format!("{label} | {counts}"));
            [Row::Text(total)]
                .into_iter()
                .chain(
                    files
                        .files
                        .into_iter()
                        .map(|file| Row::File(Arc::new((file.label, file.counts, file.edits)))),
                )
                .collect()
        });
        self.forget(|_| true);
    }

    pub fn forget(&mut self, is_stale: impl Fn(usize) -> bool) {
        self.laid.retain(|&row, _| !is_stale(row));
    }

    pub fn position(&self, id: EntryId) -> Option<usize> {
        self.all.iter().position(|row| matches!(row, Row::Entry(own) if *own == id))
    }

    pub fn lines(&mut self, row: usize) -> Arc<[Line]> {
        static SERIAL: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
        if self.laid.len() > KEPT {
            self.forget(|other| other.abs_diff(row) > KEPT / 4);
        }
        let laid = self.laid.entry(row).or_insert_with(|| {
            self.look.reader.now = clock::now();
            let lines = self.all.get(row).map_or(Ok(Vec::new()), |content| {
                self.open.read_bodies(|tracked| self.look.lay_out(tracked, row, content, false))
            });
            Laid {
                lines: lines.unwrap_or_default().into(),
                serial: SERIAL.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
                is_asked: false,
            }
        });
        laid.lines.clone()
    }

    /// Has the rows on screen highlighted.
    pub fn colour(&mut self, rows: impl Iterator<Item = usize>) {
        let ask = |row: usize| {
            let laid =
                self.laid.get_mut(&row).filter(|laid| !laid.is_asked && laid.lines.len() > 2)?;
            laid.is_asked = true;
            Some((row, laid.serial, self.all.get(row)?.clone()))
        };
        let wanted: Vec<_> = rows.filter_map(ask).collect();
        if !wanted.is_empty() {
            _ = self.jobs.send((wanted, self.look.clone()));
        }
    }

    pub fn take(&mut self, Painted { row, serial, lines }: Painted) {
        if let Some(laid) = self
            .laid
            .get_mut(&row)
            .filter(|laid| laid.serial == serial && laid.lines.len() == lines.len())
        {
            laid.lines = lines.into();
        }
    }
}
