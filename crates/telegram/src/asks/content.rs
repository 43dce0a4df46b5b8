//! What an ask's messages say, and their buttons.

use tooltrail_core::ask::{Answer, AskStage, Surface};
use tooltrail_core::diff::Sign;
use tooltrail_core::model::asks::PlacedAsk;
use tooltrail_core::state::Ending;
use tooltrail_core::view::cards::menu::{MenuItem, Pick};
use tooltrail_core::view::cards::{Card, CardBody, FileDiff, Question};
use tooltrail_core::view::{Decision, Verdict, Viewer};
use tooltrail_core::words::Words;
use tooltrail_engine::Mask;

use super::Ask;
use crate::markup::{BOLD, ITALIC, Text};
use crate::messages::{self, flat};
use crate::narrator::{Voice, masked};

/// In UTF-16 units. The rest of the last part is for the notes, and for how the ask ended.
const PART: usize = 3300;
const MAX_PARTS: usize = 3;
/// In characters.
const ANSWER: usize = 120;
const LABEL: usize = 60;
/// Labels that are all this short stand side by side.
const SHORT: usize = 12;
const MAX_BUTTONS: usize = 90;

fn diff(files: &[FileDiff]) -> String {
    let mut lines = Vec::new();
    for file in files {
        lines.extend((files.len() > 1).then(|| format!("=== {}", file.path)));
        for (index, hunk) in file.hunks.iter().enumerate() {
            lines.extend((index > 0).then(|| "@@".to_owned()));
            lines.extend(hunk.iter().map(|line| match line.sign {
                Sign::Added => format!("+{}", line.text),
                Sign::Removed => format!("-{}", line.text),
                Sign::Same => format!(" {}", line.text),
            }));
        }
    }
    lines.join("\n")
}

fn whole(ask: &Ask, card: &Card, mask: &Mask, words: &Words) -> Text {
    let question = |question: &Question| {
        let options: Vec<_> = question
            .choices
            .iter()
            .map(|choice| {
                (
                    mask.text(&choice.label),
                    choice.description.as_deref().map(|text| mask.text(text)),
                )
            })
            .collect();
        let place = question.position.iter().map(|place| format!(" ({place})")).collect::<String>();
        messages::question(
            &(mask.text(&question.text) + &place),
            &options,
            question.free_text && ask.kind().is_some(),
            words,
        )
    };
    let (language, code, files): (&str, String, &[FileDiff]) = match &card.body {
        CardBody::Question { questions, .. } => {
            return ask.form.question(card).map_or_else(
                || questions.iter().fold(Text::default(), |text, each| text.line(&question(each))),
                question,
            );
        }
        CardBody::Plan(plan) => {
            return messages::plan(
                &mask.text(plan.title.as_ref().unwrap_or(&card.row.title)),
                &mask.text(&plan.summary),
            );
        }
        CardBody::Command { command: code, .. } | CardBody::Script { code, .. } => {
            ("", code.clone(), &[])
        }
        CardBody::Cell(cell) => ("", cell.code.clone(), &[]),
        CardBody::Diff(files) => ("diff", diff(files), files),
        CardBody::Search { .. }
        | CardBody::Thinking(_)
        | CardBody::Todo(_)
        | CardBody::Mcp { .. }
        | CardBody::Agent { .. }
        | CardBody::Generic { .. } => ("", String::new(), &[]),
    };
    let paths: Vec<String> = files.iter().map(|file| mask.text(&file.path)).collect();
    // A button cuts its label, and what it allows for good must be seen too.
    let ways = card
        .controls()
        .into_iter()
        .flat_map(|controls| &controls.options)
        .filter(|way| flat(way, LABEL) != **way);
    let notes =
        card.footer.iter().flat_map(|footer| &footer.details).chain(&ask.description).chain(ways);
    messages::permission(
        &ask.name,
        (language, &mask.text(&code)),
        &paths,
        &notes.map(|note| mask.text(note)).collect::<Vec<_>>(),
        words,
    )
}

/// Its messages, and whether they hold all of it.
pub fn parts(ask: &Ask, voice: &Voice<'_>) -> (Vec<Text>, bool) {
    let (mask, words) = (Mask::default(), voice.chat.words);
    let unknown = || {
        Text::new("⏳ ")
            .with(&flat(&ask.name, LABEL), BOLD)
            .plain(" ")
            .plain(&words.say("chat.waiting"))
    };
    let text = ask.card.as_ref().map_or_else(unknown, |card| whole(ask, card, &mask, words));
    let mut parts: Vec<Text> = text.split(PART).take(MAX_PARTS + 1).collect();
    let is_whole = parts.len() <= MAX_PARTS;
    parts.truncate(MAX_PARTS);
    let notes = [
        (mask.secrets() > 0, "chat.masked"),
        (!is_whole, "chat.cut"),
        (ask.kind().is_none(), "chat.observed"),
    ];
    let notes = notes
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, key)| Text::default().with(&words.say(key), ITALIC));
    let last = notes.fold(parts.pop().unwrap_or_default(), |text, note| text.line(&note));
    parts.push(last.line(&voice.signature));
    (parts, is_whole)
}

/// The core's menu, without what a typed reply does.
pub fn menu(ask: &Ask, is_whole: bool, words: &Words) -> Vec<(String, Pick)> {
    let Some(card) = &ask.card else { return Vec::new() };
    let is_single = ask.form.question(card).is_some_and(|question| question.max == 1);
    let entry = |MenuItem { label, chosen, pick, .. }: MenuItem| {
        let label = match &pick {
            Pick::Answer(Answer::Reject { .. }) if label == words.say("approval.reject") => {
                words.say("chat.deny")
            }
            Pick::Answer(Answer::Reject { .. }) | Pick::Skip => label,
            _ if !is_whole => return None,
            Pick::Answer(_) if label == words.say("approval.approve") => words.say("chat.allow"),
            Pick::Write if matches!(card.body, CardBody::Plan(_)) => label,
            Pick::Write | Pick::Back => return None,
            Pick::Next if is_single => return None,
            Pick::Toggle(_) if !is_single => {
                format!("{} {label}", if chosen == Some(true) { "☑" } else { "☐" })
            }
            Pick::Answer(_) | Pick::Toggle(_) | Pick::Next => label,
        };
        Some((
            Some(flat(&masked(&label), LABEL))
                .filter(|label| !label.is_empty())
                .unwrap_or("…".to_owned()),
            pick,
        ))
    };
    ask.form.menu(card, words).into_iter().filter_map(entry).take(MAX_BUTTONS).collect()
}

pub fn buttons(menu: &[(String, Pick)], key: &str) -> Vec<Vec<(String, String)>> {
    let all: Vec<(String, String)> = menu
        .iter()
        .enumerate()
        .map(|(index, (label, _))| (label.clone(), format!("{key}:{index}")))
        .collect();
    let runs = all.chunk_by(|a, b| a.0.chars().count().max(b.0.chars().count()) <= SHORT);
    runs.flat_map(|run| run.chunks(3)).map(<[_]>::to_vec).collect()
}

pub fn answered(answer: &str) -> Text {
    Text::new("✅ ").plain(&flat(&masked(answer), ANSWER))
}

/// An answer that the agent has not borne out yet is told as on its way.
pub fn ending(ask: &Ask, held: Option<&PlacedAsk>, viewer: &Viewer<'_>) -> Text {
    let words = viewer.words;
    let ended = ask
        .call
        .filter(|&id| viewer.call(id).is_some())
        .and_then(|id| viewer.session().call(id).ending());
    let (Verdict { decision, place }, is_final) =
        match (held.and_then(|held| viewer.verdict(held)), held.map(|held| &held.ask.stage)) {
            (Some(verdict), _) => (verdict, true),
            (None, Some(AskStage::Answered(Answer::Reject { .. }, place))) => {
                (Verdict { decision: Decision::Rejected, place: Some(*place) }, false)
            }
            (None, None) if ended.is_some_and(|ending| ending != Ending::Interrupted) => {
                (Verdict { decision: Decision::Answered, place: None }, true)
            }
            (None, _) => return Text::default().with(&words.say("approval.closed"), ITALIC),
        };
    let given = match (held.map(|held| &held.ask.stage), &ask.card) {
        (Some(AskStage::Answered(Answer::Replies { replies }, _)), Some(card)) => {
            ask.form.with(replies.clone()).worded(card)
        }
        _ => None,
    };
    let text = match decision {
        Decision::Approved => answered(&words.say("chat.allowed")),
        Decision::Rejected => Text::new("🚫 ").plain(&words.say("chat.denied")),
        Decision::Answered => answered(&given.unwrap_or_else(|| words.say("chat.answered"))),
    };
    let notes = [
        (place != Some(Surface::Telegram)).then(|| viewer.place_words(place)),
        (!is_final).then(|| words.say("approval.sending")),
    ];
    notes
        .into_iter()
        .flatten()
        .fold(text, |text, note| text.plain(" · ").plain(&flat(&note, LABEL)))
}
