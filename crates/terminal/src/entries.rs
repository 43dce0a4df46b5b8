//! Draws a session: prose in front, machinery behind.

use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::diff::Counts;
use tooltrail_core::view::{
    About, Edit, Entry, EntryId, EntryKind, Files, GroupView, ImageView, NoticeView, Viewer,
};

use crate::code::{self, Keep};
use crate::folds::{FocusTarget, Fold, Slice, ViewState};
use crate::line::Line;
use crate::theme::{self, ACCENT, BAD, BOLD, DIM, PLAIN, WARN};
use crate::{Options, diff, markdown, wrap};

/// The lines shown under a notice, folded and expanded.
const DETAIL: (usize, usize) = (3, 40);

#[derive(Clone, Copy)]
pub struct Layout<'s> {
    pub viewer: Viewer<'s>,
    pub store: &'s (dyn BodyStore + Sync),
    pub options: Options,
    /// Who can fold and unfold things. A printout has nobody.
    pub reader: Option<&'s ViewState>,
}

pub type Lines = Result<Vec<Line>, Stale>;

impl Layout<'_> {
    pub(crate) fn inset(self, columns: usize) -> Self {
        Self { options: self.options.inset(columns), ..self }
    }

    pub(crate) fn chosen(&self, stop: FocusTarget) -> Option<Fold> {
        self.reader?.folds.get(&stop).copied()
    }

    /// How far something is unfolded, which is for the reader to say.
    pub(crate) fn fold(&self, stop: FocusTarget, starts_open: bool) -> Fold {
        self.chosen(stop).unwrap_or(if starts_open || self.options.expand {
            Fold::Open
        } else {
            Fold::Closed
        })
    }

    /// Deep indents on a narrow screen can leave no room. This keeps the promise about width.
    fn fitted(&self, lines: Vec<Line>) -> Vec<Line> {
        lines.into_iter().map(|line| line.clip(self.options.width)).collect()
    }

    pub fn header(&self) -> Vec<Line> {
        let header = self.viewer.header();
        let facts = header.facts;
        let parts = [header.agent_name, facts.cwd.as_deref(), facts.branch.as_deref()];
        let about = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        let title = header.is_named.then(|| Line::new(&header.title, BOLD));
        self.fitted(
            title.into_iter().chain(Line::new(&about, DIM).wrap(self.options.width)).collect(),
        )
    }

    /// The notes after the last entry, and the session's status.
    pub fn footer(&self) -> Lines {
        let mut lines = Vec::new();
        for (index, note) in self.viewer.footnotes().iter().enumerate() {
            lines.push(Line::default());
            lines.extend(self.notice(FocusTarget::Footnote(index), note)?);
        }
        let header = self.viewer.header();
        if let Some((status, label)) = header.status.zip(header.status_label) {
            let (mark, style) = theme::status_mark(status);
            // These are known only once the model has answered, and by then the header is printed.
            let spent = header.facts.model.iter().chain(&header.usage_label);
            let usage: String = spent.map(|part| format!(" · {part}")).collect();
            lines.extend([
                Line::default(),
                Line::new(mark, style).with(&label, style).with(&usage, DIM),
            ]);
        }
        Ok(self.fitted(lines))
    }

    /// An entry, with the blank line that comes before it.
    pub fn entry(&self, entry: &Entry<'_>) -> Lines {
        let (inner, stop) = (self.inset(2), FocusTarget::Entry(entry.id));
        let lines = match &entry.kind {
            EntryKind::Prompt { text, images } => stop.heading(
                Fold::Fixed,
                wrap::hang(&Line::new("› ", ACCENT.bold()), inner.prompt(text, images)),
            ),
            EntryKind::Reply(text) => {
                stop.heading(Fold::Fixed, wrap::indent(markdown::lines(text, inner.options)))
            }
            EntryKind::Group(group) => wrap::indent(inner.group(entry.id, group)?),
            EntryKind::Browser(group, page) => wrap::indent(inner.page(entry.id, group, page)?),
            EntryKind::Files(files) => wrap::indent(inner.files(entry.id, files)?),
            EntryKind::Notice(notice) => self.notice(stop, notice)?,
        };
        Ok(self.fitted(std::iter::once(Line::default()).chain(lines).collect()))
    }

    fn prompt(&self, text: &str, images: &[ImageView]) -> Vec<Line> {
        wrap::prose(text.trim(), BOLD, self.options.width)
            .into_iter()
            .chain(self.images(images))
            .collect()
    }

    pub(crate) fn summary_row(&self, label: &str, group: &GroupView<'_>, is_open: bool) -> Line {
        let mut tail = Line::default();
        for (note, style) in [(&group.failure_note, BAD), (&group.tag, WARN), (&group.verdict, DIM)]
        {
            if let Some(note) = note {
                tail = tail.with(" · ", DIM).with(note, style);
            }
        }
        tail.append(&diff::badge("  ", group.summary.counts));
        let mark = if is_open { "▾ " } else { "▸ " };
        Line::new(mark, if group.live { ACCENT } else { DIM })
            .with(label, DIM)
            .before(&tail, self.options.width)
    }

    pub(crate) fn files(&self, id: EntryId, files: &Files<'_>) -> Lines {
        let (stop, width) = (FocusTarget::Entry(id), self.options.width);
        let fold = self.fold(stop, false);
        let total = Line::new(&files.label, DIM).before(&diff::badge(" | ", files.counts), width);
        let mut lines = stop.heading(fold, vec![total]);
        for (index, file) in files.files.iter().enumerate().filter(|_| fold != Fold::Closed) {
            lines.extend(self.changed_file(
                FocusTarget::File(Some(id), index),
                &file.label,
                file.counts,
                &file.edits,
            )?);
        }
        Ok(lines)
    }

    /// A file's row, which opens to its diffs.
    pub fn changed_file(
        &self,
        stop: FocusTarget,
        label: &str,
        counts: Option<Counts>,
        edits: &[Edit],
    ) -> Lines {
        let (fold, inner) = (self.chosen(stop).unwrap_or(Fold::Closed), self.options.inset(3));
        let mut lines = stop.heading(fold, vec![diff::file_row(label, counts, self.options.width)]);
        for (number, edit) in edits.iter().enumerate().filter(|_| fold != Fold::Closed) {
            let Some(change) = self.viewer.session().call(edit.call.id).changes().nth(edit.index)
            else {
                continue;
            };
            let gap = (number > 0).then(|| Line::new("⋮", DIM));
            let hunks = gap
                .into_iter()
                .chain(diff::hunks(&self.viewer.file_diff(change, self.store)?, inner));
            lines.extend(wrap::hang(&Line::new("   ", PLAIN), hunks.collect()));
        }
        Ok(self.fitted(lines))
    }

    /// Each image's label, and room for the image itself where it can be drawn.
    pub(crate) fn images(&self, images: &[ImageView]) -> Vec<Line> {
        let each = |view: &ImageView| {
            let room =
                self.reader.and_then(|reader| reader.room_for(&view.image, self.options.width));
            let rows = room.into_iter().flat_map(|size| {
                (0..size.1).map(move |row| Slice { data: view.image.data.clone(), size, row })
            });
            let row = |slice: Slice| {
                let mut line = Line::new(" ", PLAIN);
                line.tags.image = Some(Box::new(slice));
                line
            };
            std::iter::once(Line::new(&view.label, DIM).clip(self.options.width))
                .chain(rows.map(row))
                .collect::<Vec<_>>()
        };
        images.iter().flat_map(each).collect()
    }

    pub(crate) fn notice(&self, stop: FocusTarget, notice: &NoticeView<'_>) -> Lines {
        let can_open = notice.detail.has_text() || !notice.entries.is_empty();
        let fold = if can_open { self.fold(stop, false) } else { Fold::Fixed };
        let (inner, expand) =
            (Options { whole: fold == Fold::Whole, ..self.options.inset(2) }, fold != Fold::Closed);
        let (mark, style, shows_detail) = match notice.about {
            About::Shell | About::Command => (Line::new("› ", ACCENT), PLAIN, true),
            About::Error => (Line::new("✗ ", BAD), BAD, true),
            About::Stopped => (Line::new("■ ", WARN), WARN, true),
            About::Unreadable => (Line::new("! ", WARN), WARN, true),
            About::Message => (Line::new("─ ", DIM), DIM, true),
            About::Compaction | About::Rewound | About::Inherited | About::Info => {
                (Line::new("─ ", DIM), DIM, expand)
            }
        };
        let mut lines = wrap::prose(&notice.text, style, inner.width);
        if let Some(note) = &notice.failure_note {
            let last = lines.pop().unwrap_or_default();
            lines.extend(last.with(" · ", DIM).with(note, BAD).wrap(inner.width));
        }
        if shows_detail {
            let count = inner.keep(if expand { DETAIL.1 } else { DETAIL.0 });
            let keep =
                if notice.about == About::Shell { Keep::Last(count) } else { Keep::First(count) };
            lines.extend(code::output(
                &notice.detail.text(self.store)?,
                keep,
                DIM,
                self.viewer.words,
                inner.width,
            ));
        }
        for entry in notice.entries.iter().filter(|_| expand) {
            lines.extend(wrap::bar(self.inset(4).entry(entry)?));
        }
        Ok(stop.heading(fold, wrap::hang(&mark, lines)))
    }
}
