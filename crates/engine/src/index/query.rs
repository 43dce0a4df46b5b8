//! What is searched for, and whether a passage has it.

use std::ops::{Range, RangeInclusive};
use std::path::Path;

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use tooltrail_core::event::Millis;
use tooltrail_core::formats::Agent;
use tooltrail_core::passage::{Origin, Passage};
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::text;

use super::sieve::Grains;
use crate::error::Error;
use crate::{clock, places};

/// The characters shown before a match, of the match, and after it.
const SHOWN: (usize, usize, usize) = (40, 200, 120);

/// A filter that is empty lets everything through.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Query {
    pub text: String,
    pub regex: bool,
    pub agent: Option<Agent>,
    /// A whole path, for the sessions in or below it, or any part of one.
    pub folder: String,
    pub tool: String,
    /// Part of the path of a file that a call read or changed.
    pub file: String,
    pub failed: bool,
    /// As [`clock::period`] takes them.
    pub since: String,
    pub until: String,
    /// The most hits in all, and in one session.
    pub limit: Option<usize>,
    pub each: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Snippet {
    pub before: String,
    pub found: String,
    pub after: String,
}

pub struct Matcher<'q> {
    query: &'q Query,
    pattern: Regex,
    file: Regex,
    period: RangeInclusive<Millis>,
    pub grains: Grains,
}

impl Query {
    /// A query from one line, in which words such as `tool:Bash` and `is:failed` are filters.
    pub fn typed(line: &str) -> Self {
        let (mut query, mut text) = (Self::default(), Vec::new());
        for word in line.split(' ') {
            match word.split_once(':').filter(|(_, value)| !value.is_empty()) {
                Some(("folder", value)) => value.clone_into(&mut query.folder),
                Some(("tool", value)) => value.clone_into(&mut query.tool),
                Some(("file", value)) => value.clone_into(&mut query.file),
                Some(("since", value)) => value.clone_into(&mut query.since),
                Some(("until", value)) => value.clone_into(&mut query.until),
                Some(("is", "failed")) => query.failed = true,
                Some(("is", "regex")) => query.regex = true,
                Some(("agent", value)) if Agent::named(value).is_some() => {
                    query.agent = Agent::named(value)
                }
                _ => text.push(word),
            }
        }
        Self { text: text.join(" ").trim().to_owned(), ..query }
    }

    /// Fails if a pattern or a date is not one.
    pub fn check(&self) -> Result<(), Error> {
        Matcher::new(self).map(drop)
    }
}

impl<'q> Matcher<'q> {
    pub fn new(query: &'q Query) -> Result<Self, Error> {
        let compiled = |source: &str| {
            let built = RegexBuilder::new(source)
                .case_insensitive(true)
                .multi_line(true)
                .crlf(true)
                .build();
            built.map_err(|error| {
                let said = error.to_string();
                Error::Query(format!(
                    "cannot search for that: {}",
                    said.lines().last().unwrap_or_default().trim_start_matches("error: ")
                ))
            })
        };
        let period = |text: &str| match text.trim() {
            "" => Ok((Millis::MIN, Millis::MAX)),
            text => clock::period(text).ok_or_else(|| {
                Error::Query(format!(
                    "`{text}` is not a date such as 2026-01-31, or an age such as 3d"
                ))
            }),
        };
        let escaped = regex::escape(&query.text);
        Ok(Self {
            query,
            pattern: compiled(if query.regex { &query.text } else { &escaped })?,
            file: compiled(&regex::escape(&query.file))?,
            period: period(&query.since)?.0..=period(&query.until)?.1,
            grains: if query.regex && escaped != query.text {
                Grains::default()
            } else {
                Grains::of(&query.text)
            },
        })
    }

    pub fn admits(&self, session: &SessionSummary) -> bool {
        let (cwd, folder) = (
            session.transcript.cwd.as_deref().unwrap_or_default(),
            places::expanded(Path::new(&self.query.folder)),
        );
        let is_inside = match folder.is_absolute() {
            true => [cwd, &session.workspace].iter().any(|own| Path::new(own).starts_with(&folder)),
            false => cwd.to_lowercase().contains(&self.query.folder.to_lowercase()),
        };
        is_inside
            && self.query.agent.is_none_or(|agent| agent == session.transcript.agent)
            && session.transcript.updated.max(Some(session.updated)) >= Some(*self.period.start())
    }

    /// `time` is the passage's own, or else its session's.
    pub fn find(&self, passage: &Passage<'_>, time: Millis) -> Option<Snippet> {
        let Query { tool, file, failed, .. } = self.query;
        // A tool of an MCP server also goes by the last part of its name.
        let names = [passage.tool, passage.tool.rsplit("__").next().unwrap_or_default()];
        let is_admitted = (passage.failed || !failed)
            && self.period.contains(&time)
            && (tool.is_empty() || names.iter().any(|name| name.eq_ignore_ascii_case(tool)))
            && (file.is_empty()
                || (passage.origin == Origin::Call && self.file.is_match(passage.files)));
        is_admitted
            .then(|| self.pattern.find(passage.text))?
            .map(|found| Snippet::around(passage.text, found.range()))
    }
}

impl Snippet {
    /// The match, with some of its line on each side.
    fn around(whole: &str, found: Range<usize>) -> Self {
        let before = whole[..found.start].rsplit('\n').next().unwrap_or_default().trim_start();
        let after = whole[found.end..].split('\n').next().unwrap_or_default().trim_end();
        let start = before.char_indices().nth_back(SHOWN.0).map(|(at, cut)| at + cut.len_utf8());
        Self {
            before: start
                .map_or_else(|| before.to_owned(), |start| format!("…{}", &before[start..])),
            found: text::first(&whole[found], SHOWN.1),
            after: text::first(after, SHOWN.2),
        }
    }
}
