//! Cards that are a title, a subtitle and plain output.

use super::{Card, CardBody, CardSource, Head, arguments, edits};
use crate::{body, paths, text};

fn card(source: &CardSource<'_>, title: String, subtitle: Option<String>) -> Card {
    source
        .card(Head::new(title, subtitle), CardBody::Generic { output: source.result().to_owned() })
}

pub fn with_path(source: &CardSource<'_>, message: &str) -> Card {
    card(
        source,
        source.tense(message),
        source.call.target().map(|path| paths::name(path).to_owned()),
    )
}

pub fn fetch(source: &CardSource<'_>) -> Card {
    let host =
        source.call.target().map(|url| text::host(url).trim_start_matches("www.").to_owned());
    card(source, source.tense("fetch-card"), host)
}

pub fn skill(source: &CardSource<'_>) -> Card {
    card(source, source.tense("skill-card"), source.call.target().map(str::to_owned))
}

/// For a tool that has a phrase in the summary line and no more to show.
pub fn phrased(source: &CardSource<'_>) -> Card {
    let title = edits::phrase(source);
    let subtitle = source
        .call
        .target()
        .map(|path| paths::name(path).to_owned())
        .or_else(|| arguments::summary(source.input));
    let subtitle = subtitle.filter(|subtitle| !title.ends_with(subtitle));
    card(source, title, subtitle)
}

/// For a tool that the host has described.
pub fn described(source: &CardSource<'_>) -> Option<Card> {
    let row = source.viewer.session.log(0).aliases.row_of(&source.call.name)?;
    let filled = |template: &String| {
        let piece =
            |piece: &str| match piece.strip_suffix('}').and_then(|rest| rest.rsplit_once('{')) {
                Some((before, key)) => format!(
                    "{before}{}",
                    text::cut_to(&text::one_line(&body::plain(source.input.get(key))), 80)
                ),
                None => piece.to_owned(),
            };
        template.split_inclusive('}').map(piece).collect::<String>()
    };
    let title = row.running.as_ref().filter(|_| !source.succeeded()).unwrap_or(&row.title);
    Some(card(source, filled(title), row.subtitle.as_ref().map(filled)))
}

pub fn fallback(source: &CardSource<'_>) -> Card {
    let name = &source.call.name;
    let title = if source.view.state.is_open() {
        source.words.named("card.running", name)
    } else {
        name.clone()
    };
    card(source, title, arguments::summary(source.input))
}
