//! The answer to `/digest`.

use tooltrail_core::Lang;
use tooltrail_core::digest::{Digest, DigestSession};
use tooltrail_core::text;
use tooltrail_core::words::Words;
use tooltrail_service::{Backend, DigestQuery, SessionList};

use crate::markup::{BOLD, ITALIC, Style, Text};
use crate::masking::{masked, masked_json};
use crate::messages::{self, status_icon, verdict_icon};

/// The most sessions in each part of the digest. With these limits it is seldom more than one message.
const MAX_SESSIONS: usize = 10;
const MAX_NAME_CHARS: usize = 64;
const MAX_PROSE_CHARS: usize = 160;

/// `since` is a date or an age. If it is empty, the digest is of the last 24 hours.
pub fn answer(backend: &dyn Backend, since: &str, lang: Lang) -> Text {
    let words = Words::of(lang);
    let query =
        DigestQuery { since: since.to_owned(), limit: Some(MAX_SESSIONS), ..Default::default() };
    let mut text = match backend.digest(&query, lang, Some(&masked_json)) {
        Ok((digest, _)) => digest_text(&digest, words),
        Err(error) => return Text::new(&short(&error.to_string(), MAX_PROSE_CHARS)),
    };
    let list = backend.sessions();
    if !list.is_complete {
        let percent = list.indexing.percent().to_string();
        add_paragraph(&mut text, &Text::italic(&words.named("page.indexing", &percent)));
    }
    add_machine_notes(&mut text, &list, words);
    text
}

/// Says which machines are not connected.
pub fn add_machine_notes(text: &mut Text, list: &SessionList, words: &Words) {
    for machine in &list.absent {
        add_paragraph(text, &Text::italic(&machine.note(words).text));
    }
}

fn digest_text(digest: &Digest, words: &Words) -> Text {
    let mut text = Text::default();
    if !digest.waiting.is_empty() {
        text.push_line(&Text::italic(&digest.waiting_heading));
        for session in digest.waiting.iter().take(MAX_SESSIONS) {
            add_paragraph(&mut text, &title_with_project(session).line(&details(session, words)));
        }
        text.push_line(&rest(&digest.waiting, words));
    }
    add_paragraph(&mut text, &Text::italic(&digest.finished_heading));
    text.push_line(&Text::new(digest.note.as_deref().unwrap_or_default()));
    for project in &digest.projects {
        add_paragraph(&mut text, &Text::new("📁 ").plain(&short(&project.name, MAX_NAME_CHARS)));
        for (index, session) in project.sessions.iter().enumerate() {
            let lines = title(session).line(&details(session, words));
            if index == 0 {
                text.push_line(&lines);
            } else {
                add_paragraph(&mut text, &lines);
            }
        }
    }
    if let Some(more) = &digest.more {
        add_paragraph(&mut text, &Text::new(more));
    }
    if !digest.running.is_empty() {
        add_paragraph(&mut text, &Text::italic(&digest.running_heading));
        for session in digest.running.iter().take(MAX_SESSIONS) {
            text.push_line(&title_with_project(session));
        }
        text.push_line(&rest(&digest.running, words));
    }
    text
}

fn add_paragraph(text: &mut Text, paragraph: &Text) {
    if !text.as_str().is_empty() {
        text.push("\n", Style::Plain);
    }
    text.push_line(paragraph);
}

/// Counts the sessions that there is no room for. It is empty if there are none.
fn rest(sessions: &[DigestSession], words: &Words) -> Text {
    match sessions.len().saturating_sub(MAX_SESSIONS) {
        0 => Text::default(),
        count => Text::new(&words.counted("workspace.more", count)),
    }
}

/// Masks the text, and only then puts it on one line and cuts it.
fn short(whole: &str, max_chars: usize) -> String {
    // With an excerpt's `…` on it, the last line of a private key would not be recognised.
    let masked = match whole.strip_suffix('…') {
        Some(excerpt) => masked(excerpt) + "…",
        None => masked(whole),
    };
    text::cut_to(&text::one_line(&masked), max_chars)
}

fn title(session: &DigestSession) -> Text {
    Text::new(status_icon(session.row.status))
        .with(&short(&session.row.title, MAX_NAME_CHARS), BOLD)
}

fn title_with_project(session: &DigestSession) -> Text {
    let mut text = title(session).plain(&format!(" · {}", short(&session.project, MAX_NAME_CHARS)));
    if let Some(label) = session.row.wait.as_ref().and_then(|wait| wait.label.as_ref()) {
        text.push(&format!(" · {label}"), Style::Plain);
    }
    text
}

fn details(session: &DigestSession, words: &Words) -> Text {
    let mut text = Text::default();
    if let Some(request) = &session.request {
        let label = words.say("digest-page.request");
        text.push(&format!("{label} {}", short(request, MAX_PROSE_CHARS)), ITALIC);
    }
    for asked in &session.asks {
        let style = if asked.is_code { Style::Code } else { Style::Plain };
        let subject = messages::one_line(&masked(&asked.text), MAX_PROSE_CHARS);
        let label = Text::new(&short(&asked.label, MAX_NAME_CHARS));
        text.push_line(&label.plain(" ").with(&subject, style));
    }
    if let Some(last_words) = session.last_words.as_ref().filter(|_| session.asks.is_empty()) {
        text.push_line(&Text::new(&short(last_words, MAX_PROSE_CHARS)));
    }
    text.line(&Text::new(&facts(session).join(" · ")))
}

fn facts(session: &DigestSession) -> Vec<String> {
    let mut facts = Vec::new();
    facts.extend(session.ending.clone());
    if let Some(chip) = &session.row.verdict {
        facts.push(format!("{} {}", verdict_icon(chip.verdict), chip.label));
    }
    if let Some(changes) = &session.changes {
        let mut parts = vec![changes.label.clone()];
        parts.extend(changes.counts_prefix.clone());
        parts.extend(changes.counts.map(|counts| counts.to_string()));
        facts.push(parts.join(" "));
    }
    facts.extend(session.cost.clone());
    facts
}
