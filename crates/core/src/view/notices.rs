//! Entries that are neither the user's prompt nor the agent's work.

use serde::Serialize;

use super::{Entry, Scope, Viewer};
use crate::body::Body;
use crate::event::Notice;
use crate::state::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum About {
    /// A command that the user ran in the shell.
    Shell,
    /// A slash command.
    Command,
    Compaction,
    Rewound,
    Inherited,
    Stopped,
    Error,
    Message,
    Unreadable,
    Info,
}

pub struct NoticeView<'s> {
    pub about: About,
    pub text: String,
    /// `exit 1`, for a shell command that failed.
    pub failure_note: Option<String>,
    /// Output or a summary, shown on request.
    pub detail: Body,
    /// History, folded.
    pub entries: Vec<Entry<'s>>,
}

impl NoticeView<'_> {
    fn new(about: About, text: String) -> Self {
        Self { about, text, failure_note: None, detail: Body::Empty, entries: Vec::new() }
    }
}

impl<'s> Viewer<'s> {
    /// What is said after the last entry.
    pub fn footnotes(&self) -> Vec<NoticeView<'s>> {
        let unclaimed = self.session.unclaimed().iter().map(|&thread| NoticeView {
            entries: self.thread_entries(Scope { thread, live: self.live, depth: 1 }),
            ..NoticeView::new(About::Info, self.words.say("notice.unclaimed"))
        });
        let bad_lines: usize = self.session.logs().map(|(_, log)| log.bad_lines).sum();
        let skipped = (bad_lines > 0).then(|| {
            NoticeView::new(About::Unreadable, self.words.counted("notice.bad-lines", bad_lines))
        });
        unclaimed.chain(skipped).collect()
    }

    pub(super) fn notice(&self, notice: &Notice) -> NoticeView<'s> {
        let words = self.words;
        let with = |about: About, text: String, detail: Body| NoticeView {
            detail,
            ..NoticeView::new(about, text)
        };
        match notice {
            Notice::Typed(typed) if typed.shell => NoticeView {
                failure_note: self.exit_note(typed.exit),
                ..with(About::Shell, format!("! {}", typed.command), typed.output.clone())
            },
            Notice::Typed(typed) => {
                with(About::Command, typed.command.clone(), typed.output.clone())
            }
            Notice::Compacted { summary } => {
                with(About::Compaction, words.say("notice.compacted"), summary.clone())
            }
            Notice::BranchSummary { summary } => {
                with(About::Info, words.say("notice.branch-summary"), summary.clone())
            }
            Notice::Error(text) if text.is_empty() => {
                NoticeView::new(About::Error, words.say("notice.error"))
            }
            Notice::Error(text) => NoticeView::new(About::Error, text.clone()),
            Notice::Info(text) => NoticeView::new(About::Info, text.clone()),
            Notice::Recap(text) => {
                with(About::Info, words.say("notice.recap"), text.clone().into())
            }
            Notice::Message { from, text } => {
                with(About::Message, words.named("notice.message", from), text.clone().into())
            }
            Notice::PullRequest(url) => {
                NoticeView::new(About::Info, words.named("notice.pull-request", url))
            }
            Notice::Continues(id) => {
                NoticeView::new(About::Inherited, words.named("notice.continued", id))
            }
            Notice::Unknown(kind) => {
                NoticeView::new(About::Info, words.named("notice.unknown", kind))
            }
        }
    }

    pub(super) fn fold_notice(
        &self,
        rewound: bool,
        turns: usize,
        entries: Vec<Entry<'s>>,
    ) -> NoticeView<'s> {
        let (about, key) = if rewound {
            (About::Rewound, "notice.rewound")
        } else {
            (About::Inherited, "notice.inherited")
        };
        NoticeView { entries, ..NoticeView::new(about, self.words.counted(key, turns)) }
    }

    /// Says that a turn was stopped or cut off, when it has no last group to carry the tag.
    pub(super) fn ending_notice(&self, status: Status) -> NoticeView<'s> {
        NoticeView::new(About::Stopped, self.status_word(status))
    }

    pub(super) fn exit_note(&self, exit: Option<i32>) -> Option<String> {
        exit.filter(|&code| code != 0)
            .map(|code| self.words.with("card.exit", &[("n", code.into())]))
    }

    pub(super) fn status_word(&self, status: Status) -> String {
        self.words.say(&format!("status.{}", status.key()))
    }
}
