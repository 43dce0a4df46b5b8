//! What the bodies of the different kinds of card hold.

use serde::{Deserialize, Serialize};

use crate::ask::{self, Reply};
use crate::diff::{Counts, Hunk};
use crate::text;

/// A notebook cell that was run.
#[derive(Clone, Debug)]
pub struct Cell {
    /// It counts the session's cells from 1.
    pub number: usize,
    /// `python` or `shell`.
    pub language: &'static str,
    pub code: String,
    pub output: String,
    /// The traceback, or the error's name and value.
    pub error: Option<String>,
    pub error_name: Option<String>,
    /// `↑ 3 ↓ 12 lines`.
    pub size: String,
    /// The words to show when there is no output.
    pub placeholder: Option<String>,
    pub diffs: Vec<FileDiff>,
}

/// What failed in a call's checks. At least one of `tests` and `excerpt` is not empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckFailure {
    /// The names of the first few failing tests.
    pub tests: Vec<String>,
    /// `and 3 more`.
    pub more_tests: Option<String>,
    /// Some lines of the output, with their colour codes, from the account of the first failure on.
    /// A short output is here whole. It is empty if that place is not known.
    pub excerpt: String,
    /// True if the output has nothing beyond the excerpt.
    pub is_whole_output: bool,
}

#[derive(Clone, Debug)]
pub struct FileDiff {
    /// The path from the session's folder.
    pub path: String,
    pub counts: Option<Counts>,
    pub hunks: Vec<Hunk>,
}

/// One result of an agent's search, in code or on the web.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Hit {
    pub title: String,
    /// Its date or source.
    pub note: Option<String>,
    #[serde(deserialize_with = "crate::received::web_address")]
    pub url: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Todo {
    pub text: String,
    pub state: TodoState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TodoState {
    Pending,
    InProgress,
    Completed,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub title: Option<String>,
    /// `2/3 complete`, `Awaiting review` or `Approved`.
    pub progress: Option<String>,
    /// The plan itself, in Markdown.
    pub summary: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Question {
    /// `1 of 2`, if there are several.
    pub position: Option<String>,
    pub text: String,
    pub choices: Vec<Choice>,
    /// The fewest choices that a reply needs.
    pub min: usize,
    /// The most choices that a reply may have.
    pub max: usize,
    /// True if the user may type a reply.
    pub free_text: bool,
    /// It is `None` unless the question is a field of a form that waits for an answer.
    pub field: Option<FormField>,
}

/// What a field of a form has, beyond any other question.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct FormField {
    /// True if it cannot be skipped.
    pub required: bool,
    /// The reply that it starts with.
    pub default: Reply,
    /// `Enter a whole number. It must be at least 1.`
    pub hint: Option<String>,
    /// The label of the button that rejects the whole form.
    pub reject: String,
    /// The question as it was asked, against which a reply is checked.
    #[serde(skip)]
    pub asked: ask::Question,
}

/// One option of a question.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Choice {
    pub letter: char,
    pub label: String,
    pub description: Option<String>,
    pub chosen: bool,
}

impl Cell {
    /// The name that a highlighter knows its language by.
    pub fn grammar(&self) -> &'static str {
        if self.language == "shell" { "sh" } else { self.language }
    }
}

impl FileDiff {
    /// Spells out the characters that would not be seen, for a diff that is being approved.
    pub fn reveal_hidden_characters(&mut self) {
        self.path = text::revealed(&self.path);
        for line in self.hunks.iter_mut().flatten() {
            line.text = text::revealed(&line.text);
        }
    }
}

impl Question {
    pub fn is_single_choice(&self) -> bool {
        self.max == 1
    }

    pub fn is_required(&self) -> bool {
        self.field.as_ref().is_some_and(|field| field.required)
    }
}
