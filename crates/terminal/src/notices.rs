//! Draws a notice, with its detail and the history that it folds away.

use tooltrail_core::view::{About, NoticeView};

use crate::code::{self, Keep};
use crate::folds::{FocusTarget, Fold};
use crate::layout::{Layout, Lines, focusable};
use crate::line::Line;
use crate::theme::{ACCENT, BAD, DIM, PLAIN, WARN};
use crate::wrap;

const MAX_DETAIL_LINES_WHEN_CLOSED: usize = 3;
const MAX_DETAIL_LINES_WHEN_OPEN: usize = 40;

impl Layout<'_> {
    pub(crate) fn notice(&self, target: FocusTarget, notice: &NoticeView<'_>) -> Lines {
        let can_open = notice.detail.has_text() || !notice.entries.is_empty();
        let fold = if can_open { self.fold(target, false) } else { Fold::Fixed };
        let is_open = fold != Fold::Closed;
        let inner = self.inset(2).within(fold);

        let mut lines = inner.notice_text(notice);
        if is_open || shows_detail_when_closed(notice.about) {
            lines.extend(inner.notice_detail(notice, is_open)?);
        }
        if is_open {
            for entry in &notice.entries {
                lines.extend(wrap::bar(self.inset(4).entry(entry)?));
            }
        }
        Ok(focusable(target, fold, wrap::hang(&mark(notice.about), lines)))
    }

    fn notice_text(&self, notice: &NoticeView<'_>) -> Vec<Line> {
        let style = match notice.about {
            About::Shell | About::Command => PLAIN,
            About::Error => BAD,
            About::Stopped | About::Unreadable => WARN,
            About::Message
            | About::Compaction
            | About::Rewound
            | About::Inherited
            | About::Info => DIM,
        };
        let mut lines = wrap::prose(&notice.text, style, self.options.width);
        if let Some(note) = &notice.failure_note {
            let last = lines.pop().unwrap_or_default();
            lines.extend(last.with(" · ", DIM).with(note, BAD).wrap(self.options.width));
        }
        lines
    }

    fn notice_detail(&self, notice: &NoticeView<'_>, is_open: bool) -> Lines {
        let usual_limit =
            if is_open { MAX_DETAIL_LINES_WHEN_OPEN } else { MAX_DETAIL_LINES_WHEN_CLOSED };
        let limit = self.options.line_limit(usual_limit);
        let keep =
            if notice.about == About::Shell { Keep::Last(limit) } else { Keep::First(limit) };
        let detail = notice.detail.text(self.store)?;
        Ok(code::output(&detail, keep, DIM, self.viewer.words, self.options.width))
    }
}

fn mark(about: About) -> Line {
    match about {
        About::Shell | About::Command => Line::new("› ", ACCENT),
        About::Error => Line::new("✗ ", BAD),
        About::Stopped => Line::new("■ ", WARN),
        About::Unreadable => Line::new("! ", WARN),
        About::Message | About::Compaction | About::Rewound | About::Inherited | About::Info => {
            Line::new("─ ", DIM)
        }
    }
}

fn shows_detail_when_closed(about: About) -> bool {
    match about {
        About::Shell
        | About::Command
        | About::Error
        | About::Stopped
        | About::Unreadable
        | About::Message => true,
        About::Compaction | About::Rewound | About::Inherited | About::Info => false,
    }
}
