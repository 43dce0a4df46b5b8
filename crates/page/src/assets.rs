//! The built page, and its words.

use std::collections::BTreeMap;

use tooltrail_core::Lang;
use tooltrail_core::formats::Agent;
use tooltrail_core::view::legend::Legend;
use tooltrail_core::words::Words;

use crate::wire::Vocabulary;

pub const SCRIPT: &str = include_str!("../dist/page.js");
pub const STYLE: &str = include_str!("../dist/page.css");
/// The document that draws Mermaid diagrams, packed with gzip.
pub const DIAGRAM_FRAME: &[u8] = include_bytes!("../dist/diagram.html.gz");
const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E\
    %3Crect width='16' height='16' rx='4' fill='%231d1d1b'/%3E\
    %3Cpath d='M4 5h8M6 8h6M8 11h4' stroke='%23fff' stroke-width='1.5' stroke-linecap='round'/%3E%3C/svg%3E";

/// The language's tag in HTML.
pub fn tag(lang: Lang) -> &'static str {
    if lang == Lang::Zh { "zh" } else { "en" }
}

/// The start of a document, up to and including its words and its legend. `head` links or holds the style.
pub fn opening(lang: Lang, head: &str) -> String {
    let words: BTreeMap<&str, Vocabulary> =
        [Lang::En, Lang::Zh].map(|lang| (tag(lang), vocabulary(lang))).into();
    let legends: BTreeMap<&str, Legend> =
        [Lang::En, Lang::Zh].map(|lang| (tag(lang), Legend::new(Words::of(lang)))).into();
    format!(
        "<!doctype html>\n<html lang=\"{}\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"referrer\" content=\"no-referrer\">\n{head}\n\
         <title>tooltrail</title>\n<link rel=\"icon\" href=\"{ICON}\">\n</head>\n<body>\n\
         <script type=\"application/json\" id=\"words\">{}</script>\n\
         <script type=\"application/json\" id=\"legends\">{}</script>\n",
        tag(lang),
        inert_json(&words),
        inert_json(&legends),
    )
}

/// The words that the page itself uses, and each agent's name and icon.
pub fn vocabulary(lang: Lang) -> Vocabulary {
    let words = Words::of(lang);
    let mut vocabulary = Vocabulary::new();
    for (key, text) in words.templates("page") {
        vocabulary.insert(key.to_owned(), text);
    }
    for (key, text) in words.templates("changes-page") {
        vocabulary.insert(format!("changes-{key}"), text);
    }
    for (key, text) in words.templates("digest-page") {
        vocabulary.insert(format!("digest-{key}"), text);
    }
    for (key, text) in words.templates("history-page") {
        vocabulary.insert(format!("history-{key}"), text);
    }
    for (key, text) in words.templates("team-page") {
        vocabulary.insert(format!("team-{key}"), text);
    }
    for (key, text) in words.templates("time") {
        vocabulary.insert(format!("time-{key}"), text);
    }
    for agent in Agent::ALL {
        vocabulary.insert(format!("agent-{}", agent.key()), agent.name().to_owned());
        vocabulary.insert(format!("icon-{}", agent.key()), agent.icon().to_owned());
    }
    vocabulary
}

/// JSON with no `<` in it, so that it cannot end the element that holds it.
pub fn inert_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("only string keys").replace('<', "\\u003c")
}
