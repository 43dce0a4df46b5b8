//! The search card, for code and for the web.

use serde::Serialize;

use super::{Card, CardBody, CardSource, Head};
use crate::classify::tools::Tool;
use crate::classify::{PATH_KEYS, PATTERN_KEYS};
use crate::json::{Document, Json};
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Hit {
    pub title: String,
    /// Its date or source.
    pub note: Option<String>,
    pub url: Option<String>,
}

/// Lines that a tool adds to its results.
const REMARKS: &[&str] = &[
    "No files found",
    "No matches found",
    "(Results are truncated",
    "[Showing results with pagination",
];

fn card(source: &CardSource<'_>, query: &str, hits: Option<Vec<Hit>>, row: Head) -> Card {
    let heading = source.words.named("search-card.query", query);
    let head = match &hits {
        _ if !source.succeeded() => {
            Head::new(source.words.say("search-card.now"), Some(query.to_owned()))
        }
        Some(hits) => {
            Head::new(source.words.counted("search-card.found", hits.len()), Some(query.to_owned()))
        }
        None if query.is_empty() => row.clone(),
        None => Head::new(heading.clone(), None),
    };
    Card { row, ..source.card(head, CardBody::Search { heading, hits: hits.unwrap_or_default() }) }
}

pub fn code(source: &CardSource<'_>) -> Card {
    let words = source.words;
    let pattern = source.input.first_filled(PATTERN_KEYS).unwrap_or_default();
    let is_total = |line: &str| {
        line.strip_prefix("Found ")
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_hit = |line: &&str| {
        !matches!(line.trim(), "" | "--")
            && !is_total(line)
            && !REMARKS.iter().any(|start| line.starts_with(start))
    };
    let lines = source.result().lines().filter(is_hit);
    let hits: Vec<Hit> = lines
        .map(|line| Hit { title: source.viewer.short_path(line), note: None, url: None })
        .collect();
    let is_grep = source.call.tool == Tool::Grep;
    let message = if is_grep { "grep-card" } else { "glob-card" };
    let title = match hits.len() {
        _ if !source.succeeded() => words.say(&format!("{message}.now")),
        0 => words.say(&format!("{message}.none")),
        _ => words.counted(&format!("{message}.found"), files_among(&hits)),
    };
    let subtitle = match source.input.first_filled(PATH_KEYS).filter(|_| is_grep) {
        Some(path) => words.with(
            "grep-card.where",
            &[("x", pattern.as_str().into()), ("y", source.viewer.short_path(&path).into())],
        ),
        None => pattern.clone(),
    };
    card(source, &pattern, Some(hits), Head::new(title, Some(text::cut_to(&subtitle, 40))))
}

/// A hit is `path`, `path:…`, or in a search of one file, `line:…`.
fn files_among(hits: &[Hit]) -> usize {
    let paths = hits.iter().filter_map(|hit| hit.title.split(':').next());
    let mut paths: Vec<&str> =
        paths.filter(|path| !path.starts_with(|c: char| c.is_ascii_digit())).collect();
    paths.dedup();
    paths.len().max(1)
}

pub fn web(source: &CardSource<'_>) -> Card {
    let asked =
        source.input.any(&["search_query", "queries"]).items().next().unwrap_or(source.input);
    let query = asked.first_filled(&["query", "q"]).or(asked.filled()).unwrap_or_default();
    let listed =
        source.detail.get("results").items().flat_map(|result| result.get("content").items());
    let mut hits: Vec<Hit> = listed.filter_map(link).collect();
    if hits.is_empty() {
        for links in source.result().lines().filter_map(|line| line.strip_prefix("Links: ")) {
            hits.extend(Document::parse(links).root().items().filter_map(link));
        }
    }
    let row = Head::new(source.tense("web-card"), Some(text::cut_to(&query, 40)));
    card(source, &query, Some(hits).filter(|hits| !hits.is_empty()), row)
}

fn link(result: Json<'_>) -> Option<Hit> {
    let url = result.get("url").filled();
    let note = result.first_filled(&["date", "page_age"]).or(url.as_deref().map(text::host));
    Some(Hit { title: result.first_filled(&["title", "url"])?, note, url })
}
