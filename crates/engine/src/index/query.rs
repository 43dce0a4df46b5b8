//! What is searched for, and whether a passage has it.

use std::ops::RangeInclusive;
use std::path::Path;

use regex::{Regex, RegexBuilder};
use tooltrail_core::event::Millis;
use tooltrail_core::passage::{Origin, Passage};
use tooltrail_core::search::{Query, Snippet};
use tooltrail_core::sidebar::SessionSummary;

use super::sieve::Grains;
use crate::error::Error;
use crate::{clock, places};

pub struct Matcher<'q> {
    query: &'q Query,
    pattern: Regex,
    file: Regex,
    period: RangeInclusive<Millis>,
    pub grains: Grains,
}

pub fn check(query: &Query) -> Result<(), Error> {
    Matcher::new(query).map(drop)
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
