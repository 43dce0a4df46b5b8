//! Cards that are a title, a subtitle and plain output.

use super::{Card, CardBody, Head, Source, edits, mcp};
use crate::{paths, text};

fn card(source: &Source<'_>, title: String, subtitle: Option<String>) -> Card {
    source
        .card(Head::new(title, subtitle), CardBody::Generic { output: source.result().to_owned() })
}

pub fn with_path(source: &Source<'_>, message: &str) -> Card {
    card(
        source,
        source.tense(message),
        source.call.target().map(|path| paths::name(path).to_owned()),
    )
}

pub fn fetch(source: &Source<'_>) -> Card {
    let host =
        source.call.target().map(|url| text::host(url).trim_start_matches("www.").to_owned());
    card(source, source.tense("fetch-card"), host)
}

pub fn skill(source: &Source<'_>) -> Card {
    card(source, source.tense("skill-card"), source.call.target().map(str::to_owned))
}

/// For a tool that has a phrase in the summary line and no more to show.
pub fn phrased(source: &Source<'_>) -> Card {
    let title = edits::phrase(source);
    let subtitle = source
        .call
        .target()
        .map(|path| paths::name(path).to_owned())
        .or_else(|| mcp::arguments(source.input));
    let subtitle = subtitle.filter(|subtitle| !title.ends_with(subtitle));
    card(source, title, subtitle)
}

pub fn fallback(source: &Source<'_>) -> Card {
    let name = &source.call.name;
    let title = if source.view.state.is_open() {
        source.words.named("card.running", name)
    } else {
        name.clone()
    };
    card(source, title, mcp::arguments(source.input))
}
