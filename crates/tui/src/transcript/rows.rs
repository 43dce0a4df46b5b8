//! The pane's rows, and the lines of those that have been looked at.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::session::ThreadId;
use tooltrail_core::view::{EntryId, Viewer};
use tooltrail_runtime::{Logged as _, clock};
use tooltrail_service::{Error, SharedSession};
use tooltrail_terminal::theme::BAD;
use tooltrail_terminal::{FileRow, Line, wrap};

use super::highlighter::{Highlighted, Highlighter};
use super::row::{ChangedFile, Row, RowOptions};

/// Once more rows than this are laid out, only those near the screen are kept.
const MAX_LAID_OUT_ROWS: usize = 400;
const NEARBY_ROWS: usize = 100;
/// A row with fewer lines than this has no code to highlight.
const MIN_LINES_WITH_CODE: usize = 3;

pub struct Rows {
    pub session: Arc<SharedSession>,
    /// Whoever changes these must [`forget`](Self::forget) the rows that they bear on.
    pub options: RowOptions,
    all: Vec<Row>,
    /// By the row's index.
    laid_out: HashMap<usize, LaidOutRow>,
}

struct LaidOutRow {
    plain: Arc<[Line]>,
    /// It is `None` until highlighting has been asked for.
    highlighted: Option<Highlighted>,
}

impl LaidOutRow {
    /// The session may have grown before the row was highlighted. Lines of another height would then
    /// shift the screen, so they are not used.
    fn best_lines(&self) -> &Arc<[Line]> {
        match self.highlighted.as_ref().and_then(|highlighted| highlighted.get()) {
            Some(lines) if lines.len() == self.plain.len() => lines,
            Some(_) | None => &self.plain,
        }
    }
}

impl Rows {
    pub fn new(session: Arc<SharedSession>, options: RowOptions) -> Self {
        let mut rows = Self { session, options, all: Vec::new(), laid_out: HashMap::new() };
        rows.list_entries();
        rows
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Returns `None` if the row at `index` is not an entry, or if there is no such row.
    pub fn entry_id(&self, index: usize) -> Option<EntryId> {
        self.all.get(index)?.entry_id()
    }

    pub fn index_of(&self, id: EntryId) -> Option<usize> {
        self.all.iter().position(|row| row.entry_id() == Some(id))
    }

    /// Makes the rows those of the session's entries.
    pub fn list_entries(&mut self) {
        self.all.clear();
        self.update_entries(0);
    }

    /// Makes the rows again from the start of the section that holds `changed_block`.
    pub fn update_entries(&mut self, changed_block: usize) {
        let (section_start, entries) = self.session.read(|session| {
            entries_from_section(&session.viewer(self.options.lang), changed_block)
        });
        // What closes a turn is named after the turn's first block, so the rows are not quite in order.
        let last_earlier_row = self.all.iter().rposition(|row| row.starts_before(section_start));
        let kept = last_earlier_row.map_or(0, |last| last + 1);
        let unchanged = kept + count_unchanged(&self.all[kept..], &entries, changed_block);
        self.all.truncate(kept);
        self.all.extend(entries.into_iter().map(Row::Entry));
        self.all.push(Row::Footer);
        self.forget(|index| index >= unchanged);
    }

    /// Makes the rows those of every file that the session has changed.
    pub fn list_changes(&mut self) {
        let rows = self.session.read_bodies(|session| {
            change_rows(&session.viewer(self.options.lang), session.bodies())
        });
        self.all = rows.unwrap_or_else(|error| vec![Row::ChangesTitle(error.to_string())]);
        self.forget_all();
    }

    pub fn list_review(&mut self) {
        self.all = vec![Row::Review];
        self.forget_all();
    }

    /// Drops the lines of each row whose index `is_stale`, so that it is laid out again.
    pub fn forget(&mut self, is_stale: impl Fn(usize) -> bool) {
        self.laid_out.retain(|&index, _| !is_stale(index));
    }

    pub fn forget_all(&mut self) {
        self.laid_out.clear();
    }

    pub fn lines(&mut self, index: usize) -> Arc<[Line]> {
        if self.laid_out.len() > MAX_LAID_OUT_ROWS {
            self.forget(|other| other.abs_diff(index) > NEARBY_ROWS);
        }
        if let Some(row) = self.laid_out.get(&index) {
            return row.best_lines().clone();
        }
        self.options.now = clock::now();
        let plain: Arc<[Line]> = self.lay_out(index).into();
        self.laid_out.insert(index, LaidOutRow { plain: plain.clone(), highlighted: None });
        plain
    }

    fn lay_out(&self, index: usize) -> Vec<Line> {
        let Some(row) = self.all.get(index) else { return Vec::new() };
        let error = match self.session.read_bodies(|session| row.lay_out(session, &self.options)) {
            Ok(lines) => return lines,
            // The session has been read again, and its watch will have every row laid out again.
            Err(Error::Changed(_)) => return Vec::new(),
            Err(error) => error,
        };
        // The row's heading needs no bodies, and it shows what the error is about.
        let mut folded = self.options.clone();
        folded.expand_all = false;
        folded.view_state.folds.clear();
        let heading = self.session.read(|session| row.lay_out(session, &folded));
        let mut lines = heading.or_debug("lay out a folded row").unwrap_or_default();
        let room = self.options.width.saturating_sub(2);
        lines.extend(wrap::indent(wrap::prose(&error.to_string(), BAD, room)));
        lines
    }

    /// The last row is highlighted first, since the end of a session is where the user looks.
    pub fn highlight(&mut self, indexes: Range<usize>, highlighter: &Highlighter) {
        let mut shared_options = None;
        for index in indexes.rev() {
            let Some(laid_out) = self.laid_out.get_mut(&index) else { continue };
            if laid_out.highlighted.is_none()
                && laid_out.plain.len() >= MIN_LINES_WITH_CODE
                && let Some(row) = self.all.get(index)
            {
                let options = shared_options.get_or_insert_with(|| {
                    Arc::new(RowOptions { highlight: true, ..self.options.clone() })
                });
                laid_out.highlighted =
                    highlighter.request(&self.session, row.clone(), Arc::clone(options));
            }
        }
    }
}

/// The first block of the section that holds `block`, and all the entries from there on.
fn entries_from_section(viewer: &Viewer<'_>, block: usize) -> (usize, Vec<EntryId>) {
    let thread = viewer.session().thread(ThreadId::MAIN);
    if thread.turns.is_empty() {
        return (0, viewer.turn_entries(0..0).iter().map(|entry| entry.id).collect());
    }
    let first_turn = viewer.section(ThreadId::MAIN, thread.turn_of(block)).start;
    let entries = viewer.turn_entries(first_turn..thread.turns.len());
    (thread.turns[first_turn].start, entries.iter().map(|entry| entry.id).collect())
}

/// How many rows at the start of `old` still have the same lines. An entry has if it is in the same
/// place as before, and the entry after it also starts before the change.
fn count_unchanged(old: &[Row], new: &[EntryId], changed_block: usize) -> usize {
    let in_same_place = old
        .iter()
        .zip(new)
        .take_while(|&(row, &id)| row.entry_id() == Some(id) && id.rank == EntryId::RANK_BLOCKS);
    in_same_place.skip(1).take_while(|(_, id)| id.block < changed_block).count()
}

fn change_rows(viewer: &Viewer<'_>, store: &dyn BodyStore) -> Result<Vec<Row>, Stale> {
    let Some(changes) = viewer.net_changes(&viewer.entries(None), store)? else {
        return Ok(vec![Row::ChangesTitle(viewer.words.say("page.no-changes"))]);
    };
    let title = match changes.counts {
        Some(counts) => format!("{} | {counts}", changes.label),
        None => changes.label,
    };
    let mut rows = vec![Row::ChangesTitle(title)];
    for net in changes.files {
        let file = ChangedFile { index: rows.len(), row: FileRow::new(&net.file, Some(net.diff)) };
        rows.push(Row::ChangedFile(Arc::new(file)));
    }
    Ok(rows)
}
