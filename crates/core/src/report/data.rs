//! The types of a report. Their names, their fields and their docs are public.
//!
//! Invariant: fields are only ever added. These types are kept apart from the
//! views so that a change to a view cannot change them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::dollars::Dollars;
use crate::session::CallId;

/// Gives each type the same derives, and room for more fields.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Serialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
        #[cfg_attr(feature = "schema", schemars(with = "Option<crate::state::Status>"))]
        pub status: Option<&'static str>,
        /// `passed`, `failed`, `stale`, `unknown` or `not_run`. It has none if it changed no code
        /// and ran no check.
        #[cfg_attr(feature = "schema", schemars(with = "Option<crate::review::WorkVerdict>"))]
        pub verdict: Option<&'static str>,
        /// The lines that were skipped, since they were not JSON.
        pub bad_lines: usize,
        /// The tokens in its own transcript.
        pub usage: Option<Usage>,
        /// The tokens that it has spent together with its sub-agents.
        pub total_usage: Option<Usage>,
        /// What those cost in US dollars, apart from those of the `unpriced` models. The library
        /// has no prices, so there it is known only where the agent recorded it.
        #[cfg_attr(feature = "ts", ts(type = "number | null"))]
        pub cost: Option<Dollars>,
        /// Some of the cost is an estimate at API prices.
        pub estimated: bool,
        /// More was spent than the cost says.
        pub partial: bool,
        /// The models whose tokens have no cost, since no price is known for them.
        pub unpriced: Vec<String>,
        /// Its last turn failed because a limit of the user's plan was reached.
        pub stopped_at_limit: bool,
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
        /// How many of its calls the user or a rule refused.
        pub rejected: usize,
        /// The lines that its calls added, if all of that is known.
        pub added: Option<u64>,
        /// The lines that they removed.
        pub removed: Option<u64>,
        /// What its commands achieved, in words for people: `41 tests passed`.
        pub notes: Vec<String>,
    }

    /// A call of a tool.
    pub struct Call {
        /// The agent's own id for it.
        pub id: String,
        /// The agent's own name for the tool.
        pub name: String,
        /// What it does, in the same word for every agent: `command`, `read`, `edit` and so on.
        pub kind: &'static str,
        /// `streaming`, `running`, `waiting`, `success`, `error`, `cancelled` or `interrupted`.
        #[cfg_attr(feature = "schema", schemars(with = "crate::state::CallState"))]
        pub state: String,
        /// The id of the approval that was asked for it, where its format has one.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "ts", ts(optional))]
        pub approval: Option<String>,
        /// When it was made, in RFC 3339.
        pub started: Option<String>,
        /// When its result came, in RFC 3339.
        pub ended: Option<String>,
        /// The tests, builds, linters and type checkers that it ran.
        pub checks: Vec<Check>,
        /// Only `show --json --expand` has these.
        #[serde(flatten)]
        #[cfg_attr(feature = "ts", ts(skip))]
        pub(super) details: Option<Box<CallDetails>>,
        /// Where it is in its session. A sub-agent may use the same `id` again.
        #[serde(skip)]
        pub(super) source: CallId,
        /// A sub-agent's work, or the calls that a script made.
        pub entries: Vec<Entry>,
    }

    /// One run of tests, a build, a linter or a type checker.
    pub struct Check {
        /// `test`, `build`, `lint` or `types`.
        pub kind: &'static str,
        /// As it was written, without its pipes and redirects.
        pub command: String,
        /// `passed`, `failed`, `no_tests` or `unknown`.
        pub outcome: &'static str,
        /// How many tests passed, if the runner said.
        pub passed: Option<u32>,
        /// How many failed.
        pub failed: Option<u32>,
        /// How many were skipped.
        pub skipped: Option<u32>,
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
        /// The path that it had before, if it was renamed.
        pub moved_from: Option<String>,
        /// `command` if a shell command made any of its changes, and otherwise `tool`.
        pub by: &'static str,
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

/// A session as commands tell of it: with what only the computer that has it knows.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct SessionOnMachine {
    #[serde(flatten)]
    pub session: Session,
    /// The name of the computer that has its transcript.
    pub machine: Option<String>,
}

/// What a call was given and what it returned, for `--expand`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CallDetails {
    /// With `--expand`: the agent's own JSON, or as a string the text that a free-form tool was given.
    pub input: Value,
    /// With `--expand`: what it printed or returned, without colours. It is null while the call has
    /// printed nothing and has no result.
    pub output: Option<String>,
    /// With `--expand`: its command's exit code, if the agent recorded one.
    pub exit_code: Option<i32>,
    /// With `--expand`: the files that it read or changed.
    pub paths: Vec<String>,
}
