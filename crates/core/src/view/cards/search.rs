//! The search card, for code and for the web.

use super::source::CardSource;
use super::{Card, CardBody, Head, Hit};
use crate::classify::tools::Tool;
use crate::classify::{PATH_KEYS, PATTERN_KEYS};
use crate::json::{Document, Json};
use crate::text;

const MAX_SUBTITLE_CHARS: usize = 40;

/// The starts of lines that a tool adds to its results, and that are not hits.
const REMARKS: &[&str] = &[
    "No files found",
    "No matches found",
    "(Results are truncated",
    "[Showing results with pagination",
];

/// The card of a search for files, or in them.
pub fn code_card(source: &CardSource<'_>) -> Card {
    let words = source.words;
    let pattern = source.input.first_non_blank(PATTERN_KEYS).unwrap_or_default();
    let lines = source.result().lines().filter(|line| is_hit(line));
    let hits: Vec<Hit> = lines
        .map(|line| Hit { title: source.viewer.short_path(line), note: None, url: None })
        .collect();

    let is_grep = source.call.tool == Tool::Grep;
    let message = if is_grep { "grep-card" } else { "glob-card" };
    let title = if !source.succeeded() {
        source.in_tense(message)
    } else if hits.is_empty() {
        words.say(&format!("{message}.none"))
    } else {
        words.counted(&format!("{message}.found"), count_files(&hits))
    };
    let subtitle = match source.input.first_non_blank(PATH_KEYS) {
        Some(path) if is_grep => {
            let path = source.viewer.short_path(&path);
            words.with("grep-card.where", &[("x", pattern.as_str().into()), ("y", path.into())])
        }
        _ => pattern.clone(),
    };
    let row = Head::new(title, Some(text::cut_to(&subtitle, MAX_SUBTITLE_CHARS)));
    card(source, &pattern, Some(hits), row)
}

fn is_hit(line: &str) -> bool {
    let is_separator = matches!(line.trim(), "" | "--");
    let is_total = line.strip_prefix("Found ").is_some_and(starts_with_digit);
    let is_remark = REMARKS.iter().any(|start| line.starts_with(start));
    !is_separator && !is_total && !is_remark
}

/// A hit is `path` or `path:…`. In a search of one file it is `line:…`.
fn count_files(hits: &[Hit]) -> usize {
    let first_fields = hits.iter().filter_map(|hit| hit.title.split(':').next());
    let mut paths: Vec<&str> = first_fields.filter(|field| !starts_with_digit(field)).collect();
    paths.dedup();
    paths.len().max(1)
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

pub fn web_card(source: &CardSource<'_>) -> Card {
    // Some tools take a list of queries. The first one stands for them all.
    let request =
        source.input.first_of(&["search_query", "queries"]).items().next().unwrap_or(source.input);
    let query =
        request.first_non_blank(&["query", "q"]).or(request.non_blank()).unwrap_or_default();
    let results =
        source.detail.get("results").items().flat_map(|result| result.get("content").items());
    let mut hits: Vec<Hit> = results.filter_map(web_hit).collect();
    if hits.is_empty() {
        for links in source.result().lines().filter_map(|line| line.strip_prefix("Links: ")) {
            hits.extend(Document::parse(links).root().items().filter_map(web_hit));
        }
    }
    let row =
        Head::new(source.in_tense("web-card"), Some(text::cut_to(&query, MAX_SUBTITLE_CHARS)));
    // Many agents do not record what was found, so having no hits does not mean that there were none.
    let hits = if hits.is_empty() { None } else { Some(hits) };
    card(source, &query, hits, row)
}

fn web_hit(result: Json<'_>) -> Option<Hit> {
    let url = result.get("url").non_blank();
    let note = result.first_non_blank(&["date", "page_age"]).or(url.as_deref().map(text::host));
    Some(Hit { title: result.first_non_blank(&["title", "url"])?, note, url })
}

/// `hits` is `None` if it is not known what was found.
fn card(source: &CardSource<'_>, query: &str, hits: Option<Vec<Hit>>, row: Head) -> Card {
    let words = source.words;
    let heading = words.named("search-card.query", query);
    let head = if !source.succeeded() {
        Head::new(source.in_tense("search-card"), Some(query.to_owned()))
    } else if let Some(hits) = &hits {
        Head::new(words.counted("search-card.found", hits.len()), Some(query.to_owned()))
    } else if query.is_empty() {
        row.clone()
    } else {
        Head::new(heading.clone(), None)
    };
    Card { row, ..source.card(head, CardBody::Search { heading, hits: hits.unwrap_or_default() }) }
}
