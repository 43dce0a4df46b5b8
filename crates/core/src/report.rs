//! A session as plain data, which programs and scripts rely on.
//!
//! Invariant: fields are only ever added. These types stand apart from the
//! views so that a change to a view cannot change them.

use serde::Serialize;

use crate::diff::Counts;
use crate::view::{CallView, EntryKind, NoticeView, StepView, Viewer};

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[non_exhaustive]
        $item
    )*};
}

data! {
    /// What is known of a session as a whole.
    pub struct Session {
        /// The agent's own id for it.
        pub id: Option<String>,
        /// The format, such as `claude` or `ai-sdk`. Plain calls have none.
        pub agent: Option<&'static str>,
        /// Its name, or else the first line of its first prompt.
        pub title: String,
        /// The folder that it started in.
        pub cwd: Option<String>,
        /// The git branch.
        pub branch: Option<String>,
        /// The model that answered last.
        pub model: Option<String>,
        /// `running`, `blocked`, `success`, `error`, `cancelled` or `interrupted`.
        pub status: Option<&'static str>,
        /// The lines that were skipped, since they were not JSON.
        pub bad_lines: usize,
        /// The tokens that it has spent.
        pub usage: Option<Usage>,
    }

    /// Tokens. Copilot CLI may tell its input only when it exits.
    pub struct Usage {
        /// Input that was not cached.
        pub input: Option<u64>,
        /// Input that was read from the cache.
        pub cache_read: Option<u64>,
        /// Input that was written to the cache.
        pub cache_write: Option<u64>,
        /// Output, with reasoning.
        pub output: u64,
    }

    /// One thing in a transcript.
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Entry {
        /// What the user wrote.
        #[non_exhaustive]
        Prompt {
            /// As it was typed.
            text: String,
            /// How many images came with it.
            images: usize,
        },
        /// What the agent said.
        #[non_exhaustive]
        Reply {
            /// Markdown.
            text: String,
        },
        /// A run of calls.
        #[non_exhaustive]
        Group {
            /// The one line that tells of them.
            summary: Summary,
            /// In order. A group that is only thinking has none.
            calls: Vec<Call>,
        },
        /// A run of actions on a web page.
        #[non_exhaustive]
        Page {
            /// `Edited the page`.
            title: String,
            /// The page's host and path.
            address: Option<String>,
            /// What was done.
            steps: Vec<Step>,
            /// All its calls, those that only read too.
            calls: Vec<Call>,
        },
        /// The files that a turn changed.
        #[non_exhaustive]
        Files {
            /// The lines added to them all, if that is known.
            added: Option<u64>,
            /// The lines removed.
            removed: Option<u64>,
            /// In the order of their first changes.
            files: Vec<File>,
        },
        /// Anything else.
        #[non_exhaustive]
        Notice {
            /// `error`, `stopped`, `compaction`, `rewound` and so on.
            about: String,
            /// Words for people.
            text: String,
            /// Rewound or inherited history.
            entries: Vec<Entry>,
        },
    }

    /// A group's line.
    pub struct Summary {
        /// `Read 2 files, ran a command`.
        pub label: String,
        /// How many of its calls failed.
        pub failed: usize,
        /// The lines that its calls added, if all of that is known.
        pub added: Option<u64>,
        /// The lines that they removed.
        pub removed: Option<u64>,
    }

    /// A call of a tool.
    pub struct Call {
        /// The agent's own id for it.
        pub id: String,
        /// The agent's own name for the tool.
        pub name: String,
        /// `streaming`, `running`, `waiting`, `success`, `error`, `cancelled` or `interrupted`.
        pub state: String,
        /// The id of the approval that was asked for it, where its format has one.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "ts", ts(optional))]
        pub approval: Option<String>,
        /// A sub-agent's work, or the calls that a script made.
        pub entries: Vec<Entry>,
    }

    /// One action on a web page.
    pub struct Step {
        /// `click`, `fill`, `navigate` and so on.
        pub verb: &'static str,
        /// The element, by its name where that is known.
        pub target: String,
        /// What was typed or chosen.
        pub value: Option<String>,
        /// `active`, `complete`, `error` or `aborted`.
        pub state: String,
        /// The id of its call.
        pub call: String,
    }

    /// A file that was changed.
    pub struct File {
        /// Its whole path, if the session's folder is known.
        pub path: String,
        /// The lines added, if that is known.
        pub added: Option<u64>,
        /// The lines removed.
        pub removed: Option<u64>,
    }

    /// One call, with its words and its texts.
    pub struct Card {
        /// As a [`Call`]'s.
        pub state: String,
        /// `Ran command: npm`.
        pub title: String,
        /// What it was aimed at.
        pub subtitle: Option<String>,
        /// `exit 2`, or `Waiting for you`.
        pub status: Option<String>,
        /// JSON, or the text that a free-form tool was given.
        pub input: String,
        /// What it has printed or returned.
        pub output: String,
        /// For each file that it changes, its path and a unified diff.
        pub diffs: Vec<(String, String)>,
    }

    /// How the entries differ from when they were last asked for.
    pub struct Changes {
        /// The entries before this index are as they were.
        pub first: usize,
        /// These take the place of all the rest.
        pub entries: Vec<Entry>,
    }
}

/// The name that a value of one of our enums has in JSON.
pub(crate) fn name_of(value: impl Serialize) -> String {
    serde_json::to_value(value)
        .ok()
        .and_then(|name| name.as_str().map(str::to_owned))
        .unwrap_or_default()
}

fn sides(counts: Option<Counts>) -> (Option<u64>, Option<u64>) {
    counts.map(|counts| (counts.added, counts.removed)).unzip()
}

pub(crate) fn session(viewer: &Viewer<'_>) -> Session {
    let header = viewer.header();
    let facts = header.facts;
    let usage = header.usage.map(|tokens| {
        let known = |count: u64| (tokens.input_total() > 0 || tokens.output == 0).then_some(count);
        Usage {
            input: known(tokens.input),
            cache_read: known(tokens.cache_read),
            cache_write: known(tokens.cache_write),
            output: tokens.output,
        }
    });
    Session {
        id: facts.id.clone().or(facts.file_stem.clone()),
        agent: header.agent.map(|agent| agent.key()),
        title: header.title,
        cwd: facts.cwd.clone(),
        branch: facts.branch.clone(),
        model: facts.model.clone(),
        status: header.status.map(|status| status.key()),
        bad_lines: viewer.session().log(0).bad_lines,
        usage,
    }
}

/// Some of the session's last entries, and the notes that follow them.
pub(crate) fn to_end(viewer: &Viewer<'_>, entries: Vec<crate::view::Entry<'_>>) -> Vec<Entry> {
    list(viewer, entries)
        .into_iter()
        .chain(viewer.footnotes().into_iter().map(|note| notice(viewer, note)))
        .collect()
}

/// The session as one line of JSON.
pub fn to_json(viewer: &Viewer<'_>) -> String {
    #[derive(Serialize)]
    struct Report {
        version: u32,
        session: Session,
        entries: Vec<Entry>,
    }
    json_line(&Report {
        version: 1,
        session: session(viewer),
        entries: to_end(viewer, viewer.entries(None)),
    })
}

/// One line of JSON. It could hold DEL and the C1 controls as they are, but a terminal would act on them.
pub fn json_line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("a report has only string keys");
    if !json.contains(char::is_control) {
        return json;
    }
    json.chars().fold(String::new(), |mut out, next| {
        match next.is_control() {
            true => out.push_str(&format!("\\u{:04x}", u32::from(next))),
            false => out.push(next),
        }
        out
    })
}

fn list(viewer: &Viewer<'_>, entries: Vec<crate::view::Entry<'_>>) -> Vec<Entry> {
    let entry = |kind: EntryKind<'_>| match kind {
        EntryKind::Prompt { text, images } => {
            Entry::Prompt { text: text.to_owned(), images: images.len() }
        }
        EntryKind::Reply(text) => Entry::Reply { text: text.to_owned() },
        EntryKind::Group(group) => {
            let made = group.calls().filter(|view| !viewer.session().call(view.id).is_implied);
            let (calls, (added, removed)) =
                (made.map(|view| call(viewer, view)).collect(), sides(group.summary.counts));
            Entry::Group {
                summary: Summary {
                    label: group.summary.label,
                    failed: group.summary.failed,
                    added,
                    removed,
                },
                calls,
            }
        }
        EntryKind::Browser(group, page) => {
            let step = |step: StepView| Step {
                verb: step.verb.key(),
                target: step.target,
                value: step.value,
                state: name_of(step.state),
                call: viewer.session().call(step.call.id).id.clone(),
            };
            let calls = group.calls().map(|view| call(viewer, view)).collect();
            Entry::Page {
                title: page.title,
                address: page.address,
                steps: page.steps.into_iter().map(step).collect(),
                calls,
            }
        }
        EntryKind::Files(card) => {
            let files = card.files.iter().map(|file| {
                let (added, removed) = sides(file.counts);
                File { path: file.path.to_owned(), added, removed }
            });
            let (added, removed) = sides(card.counts);
            Entry::Files { added, removed, files: files.collect() }
        }
        EntryKind::Notice(view) => notice(viewer, view),
    };
    entries.into_iter().map(|each| entry(each.kind)).collect()
}

fn notice(viewer: &Viewer<'_>, view: NoticeView<'_>) -> Entry {
    Entry::Notice {
        about: name_of(view.about),
        text: view.text,
        entries: list(viewer, view.entries),
    }
}

fn call(viewer: &Viewer<'_>, view: CallView) -> Call {
    let call = viewer.session().call(view.id);
    Call {
        id: call.id.clone(),
        name: call.name.clone(),
        state: name_of(view.state),
        approval: call.approval.clone(),
        entries: list(viewer, viewer.nested(view)),
    }
}
