//! The type that lays out a session. The other files give it a method for each kind of view.

use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::event::Millis;
use tooltrail_core::view::{Viewer, Wait};

use crate::Options;
use crate::folds::{FocusTarget, Fold, Heading, ViewState};
use crate::line::Line;
use crate::theme::WARN;

#[derive(Clone, Copy)]
pub struct Layout<'s> {
    pub viewer: Viewer<'s>,
    pub store: &'s (dyn BodyStore + Sync),
    pub options: Options,
    /// The state of the screen on which someone folds and unfolds things. A printout has none.
    pub reader: Option<&'s ViewState>,
    /// The time now. Without it, nothing says how long a call has run or waited.
    pub now: Option<Millis>,
}

pub type Lines = Result<Vec<Line>, Stale>;

impl Layout<'_> {
    /// The layout for what is indented by `columns`.
    pub(crate) fn inset(self, columns: usize) -> Self {
        Self { options: self.options.inset(columns), ..self }
    }

    /// The layout for the content of something that is unfolded as far as `fold`.
    pub(crate) fn within(self, fold: Fold) -> Self {
        Self { options: Options { whole: fold == Fold::Whole, ..self.options }, ..self }
    }

    pub(crate) fn is_printout(&self) -> bool {
        self.reader.is_none()
    }

    /// How far the reader has unfolded something. Returns `None` if they have not touched it.
    pub(crate) fn chosen_fold(&self, target: FocusTarget) -> Option<Fold> {
        self.reader?.folds.get(&target).copied()
    }

    /// How far something is unfolded: as the reader has chosen, or else as it starts.
    pub(crate) fn fold(&self, target: FocusTarget, starts_open: bool) -> Fold {
        let initial = if starts_open || self.options.expand { Fold::Open } else { Fold::Closed };
        self.chosen_fold(target).unwrap_or(initial)
    }

    /// ` · 12s` for a wait that has lasted so long. It is empty if that time is not known.
    pub(crate) fn wait_note(&self, wait: Option<Wait>) -> Line {
        let millis = wait.zip(self.now).and_then(|(wait, now)| wait.millis_until(now));
        match millis.and_then(|millis| self.viewer.words.long_duration(millis)) {
            Some(time) => Line::new(&format!(" · {time}"), WARN),
            None => Line::default(),
        }
    }

    /// Cuts the lines that are still too wide, as when deep indents leave no room on a narrow screen.
    pub(crate) fn clipped(&self, lines: Vec<Line>) -> Vec<Line> {
        lines.into_iter().map(|line| line.clip(self.options.width)).collect()
    }
}

/// Lets the cursor stop on the first of `lines`, which all belong to `target`.
pub fn focusable(target: FocusTarget, fold: Fold, mut lines: Vec<Line>) -> Vec<Line> {
    let mut own_lines = lines.iter().take_while(|line| line.tags.stop.is_none());
    let has_more_to_show = own_lines.any(|line| line.tags.is_clip);
    let next = match fold {
        Fold::Fixed => Fold::Fixed,
        Fold::Closed => Fold::Open,
        Fold::Open if has_more_to_show => Fold::Whole,
        Fold::Open | Fold::Whole => Fold::Closed,
    };
    if let Some(first) = lines.first_mut() {
        first.tags.stop = Some(Heading { stop: target, fold, next });
    }
    lines
}
