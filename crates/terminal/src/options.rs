//! How lines are laid out.

/// Even an output that is shown whole is cut after this many lines. The rest is for a pager.
const MAX_WHOLE_OUTPUT_LINES: usize = 2000;
/// One wide character needs this many columns.
const MIN_WIDTH: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// No line is wider. For a pipe it is `usize::MAX`, and nothing is wrapped or cut.
    pub width: usize,
    /// True if styles will be shown, so that the marks which stand in for them can be left out.
    pub styled: bool,
    pub highlight: bool,
    /// True if groups and cards start open.
    pub expand: bool,
    /// True if long outputs are not cut to a few lines.
    pub whole: bool,
}

impl Options {
    /// How many lines to show of an output that is usually cut to `usual_limit`.
    pub(crate) fn line_limit(self, usual_limit: usize) -> usize {
        if self.whole { MAX_WHOLE_OUTPUT_LINES } else { usual_limit }
    }

    /// The options for what is indented by `columns`.
    pub(crate) fn inset(self, columns: usize) -> Self {
        Self { width: self.width.saturating_sub(columns).max(MIN_WIDTH), ..self }
    }
}
