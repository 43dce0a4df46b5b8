//! Cards that are only a title, a subtitle and plain text.

use super::source::CardSource;
use super::tense::Tense;
use super::{Card, CardBody, Head, arguments};
use crate::json::Json;
use crate::{body, paths, text};

/// An argument that is put into a host's template is cut to this length.
const MAX_ARGUMENT_CHARS: usize = 80;
const MAX_SUBJECT_CHARS: usize = 200;
/// The arguments that say what a call of a worded tool is about, best first.
const SUBJECT_KEYS: &[&str] = &[
    "message",
    "objective",
    "condition",
    "title",
    "description",
    "reason",
    "prompt",
    "fact",
    "name",
    "uri",
    "query",
];

fn card(source: &CardSource<'_>, title: String, subtitle: Option<String>) -> Card {
    let output = source.result().to_owned();
    source.card(Head::new(title, subtitle), CardBody::Generic { output, is_telling: false })
}

fn file_name(source: &CardSource<'_>) -> Option<String> {
    source.call.target().map(|path| paths::name(path).to_owned())
}

/// For a tool that reads a file or lists a folder.
pub fn path_card(source: &CardSource<'_>, message: &str) -> Card {
    card(source, source.in_tense(message), file_name(source))
}

pub fn fetch_card(source: &CardSource<'_>) -> Card {
    let host =
        source.call.target().map(|url| text::host(url).trim_start_matches("www.").to_owned());
    card(source, source.in_tense("fetch-card"), host)
}

pub fn skill_card(source: &CardSource<'_>) -> Card {
    card(source, source.in_tense("skill-card"), source.call.target().map(str::to_owned))
}

/// For a tool that the agent calls in order to think aloud.
pub fn thinking_card(source: &CardSource<'_>) -> Card {
    let thought = source.input.first_non_blank(&["thought", "text"]);
    let body = CardBody::Thinking(thought.unwrap_or_else(|| source.output.clone()));
    source.card(Head::new(source.in_tense("thinking-card"), None), body)
}

/// For a tool that has a phrase in the summary line and no more to show.
pub fn summary_line_card(source: &CardSource<'_>) -> Card {
    let title = source.summary_line();
    let subtitle = file_name(source).or_else(|| arguments::summary(source.input));
    let subtitle = subtitle.filter(|subtitle| !title.ends_with(subtitle));
    card(source, title, subtitle)
}

/// For a tool that has only its words.
pub fn worded_card(source: &CardSource<'_>) -> Card {
    let subtitle = match source.input.first_non_blank(SUBJECT_KEYS) {
        Some(subject) => Some(text::cut_to(&text::one_line(&subject), MAX_SUBJECT_CHARS)),
        None => arguments::summary(source.input),
    };
    card(source, source.summary_line(), subtitle)
}

/// Returns `None` unless the host has described the call's tool.
pub fn host_described_card(source: &CardSource<'_>) -> Option<Card> {
    let row = source.viewer.session.log(0).known_tools.row_of(&source.call.name)?;
    let title = match &row.running {
        Some(running) if !source.succeeded() => running,
        _ => &row.title,
    };
    let subtitle = row.subtitle.as_ref().map(|template| fill_template(template, source.input));
    Some(card(source, fill_template(title, source.input), subtitle))
}

/// Replaces each `{key}` with that argument of the input.
fn fill_template(template: &str, input: Json<'_>) -> String {
    let mut filled = String::new();
    for piece in template.split_inclusive('}') {
        match piece.strip_suffix('}').and_then(|rest| rest.rsplit_once('{')) {
            Some((before, key)) => {
                let argument = text::one_line(&body::plain(input.get(key)));
                filled.push_str(before);
                filled.push_str(&text::cut_to(&argument, MAX_ARGUMENT_CHARS));
            }
            None => filled.push_str(piece),
        }
    }
    filled
}

/// For a tool of which nothing is known but its name.
pub fn fallback_card(source: &CardSource<'_>) -> Card {
    let name = &source.call.name;
    let is_at_work = source.tense() == Tense::Present;
    let title = if is_at_work { source.words.named("card.running", name) } else { name.clone() };
    let body = CardBody::Generic { output: source.result().to_owned(), is_telling: true };
    source.card(Head::new(title, arguments::summary(source.input)), body)
}
