//! What is searched for.

use serde::{Deserialize, Serialize};

use crate::formats::Agent;

/// A filter that is empty lets everything through.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Query {
    pub text: String,
    pub regex: bool,
    pub agent: Option<Agent>,
    /// An absolute path matches the sessions in or below it. Any other text matches a part of a path.
    pub folder: String,
    pub tool: String,
    /// Part of the path of a file that a call read or changed.
    pub file: String,
    pub failed: bool,
    /// Each is a date, an exact time, or an age such as `3d`.
    pub since: String,
    pub until: String,
    /// The most hits in all.
    pub limit: Option<usize>,
    /// The most hits in one session.
    pub each: Option<usize>,
}

impl Query {
    /// Reads a query from one line, in which words such as `tool:Bash` and `is:failed` are filters.
    pub fn typed(line: &str) -> Self {
        let mut query = Self::default();
        let mut words = Vec::new();
        for word in line.split(' ') {
            match word.split_once(':').filter(|(_, value)| !value.is_empty()) {
                Some(("folder", value)) => query.folder = value.to_owned(),
                Some(("tool", value)) => query.tool = value.to_owned(),
                Some(("file", value)) => query.file = value.to_owned(),
                Some(("since", value)) => query.since = value.to_owned(),
                Some(("until", value)) => query.until = value.to_owned(),
                Some(("is", "failed")) => query.failed = true,
                Some(("is", "regex")) => query.regex = true,
                Some(("agent", value)) if Agent::named(value).is_some() => {
                    query.agent = Agent::named(value);
                }
                _ => words.push(word),
            }
        }
        Self { text: words.join(" ").trim().to_owned(), ..query }
    }
}
