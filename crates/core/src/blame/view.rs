//! Puts an answer about a file in words.

use serde::{Deserialize, Serialize};

use super::answer::{Authorship, Blame, BlamedEdit, ChangedBy};
use crate::diff::Counts;
use crate::event::Millis;
use crate::formats::Agent;
use crate::review::FileChange;
use crate::words::Words;
use crate::{paths, text};

const MAX_PROMPT_CHARS: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct BlameView {
    /// The file, and its line if one was asked about.
    pub subject: String,
    /// The text of that line.
    pub line: Option<String>,
    /// The answer in one sentence.
    pub summary: String,
    /// Newest first.
    pub groups: Vec<RequestGroup>,
    /// Says that further edits are not listed.
    pub more: Option<String>,
}

/// The edits in a row that one prompt led to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct RequestGroup {
    pub session: String,
    pub short_session: String,
    pub agent: Agent,
    /// The session's title, unless it only repeats the prompt.
    pub title: Option<String>,
    pub turn: Option<usize>,
    pub turn_label: Option<String>,
    /// The start of the prompt on one line, or words that say that it is not known.
    pub prompt: String,
    pub edits: Vec<EditRow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct EditRow {
    pub call: String,
    #[serde(deserialize_with = "crate::received::link_within_page")]
    pub link: String,
    pub time: Option<Millis>,
    /// Such as `Edited` or `Moved from old.rs`.
    pub label: String,
    pub counts: Option<Counts>,
    /// Such as `by a sub-agent` and `in worktree shop-fix`.
    pub notes: Vec<String>,
}

impl BlameView {
    /// Paths are given as they would be written in `folder`.
    pub fn new(blame: &Blame, folder: &str, words: &Words) -> Self {
        let path = paths::relative(folder, &blame.path);
        let listed = if blame.edits.is_empty() { &blame.possible } else { &blame.edits };
        let is_same_request = |a: &BlamedEdit, b: &BlamedEdit| {
            (&a.session, a.turn, &a.prompt) == (&b.session, b.turn, &b.prompt)
        };
        let more = if blame.more {
            Some(words.say("blame.more"))
        } else {
            (blame.filtered_out > 0).then(|| words.counted("blame.filtered", blame.filtered_out))
        };
        Self {
            subject: match &blame.line {
                Some(line) => format!("{path}:{}", line.number),
                None => path.to_owned(),
            },
            line: blame.line.as_ref().map(|line| line.text.trim().to_owned()),
            summary: summary_of(blame, words),
            groups: listed
                .chunk_by(is_same_request)
                .map(|it| group_of(it, folder, words))
                .collect(),
            more,
        }
    }
}

fn summary_of(blame: &Blame, words: &Words) -> String {
    if let Some(line) = &blame.line {
        return words.say(match line.authorship {
            Authorship::Whole => "blame.wrote-line",
            Authorship::Part => "blame.wrote-part",
            Authorship::Unknown => "blame.unknown-author",
            Authorship::None => "blame.no-author",
        });
    }
    if blame.edits.is_empty() {
        return words.say(if blame.filtered_out > 0 {
            "blame.none-admitted"
        } else {
            "blame.none"
        });
    }
    let mut sessions: Vec<&str> = blame.edits.iter().map(|edit| edit.session.as_str()).collect();
    sessions.sort_unstable();
    sessions.dedup();
    let key = if blame.more { "blame.latest" } else { "blame.all" };
    words.with(key, &[("n", blame.edits.len().into()), ("m", sessions.len().into())])
}

fn group_of(edits: &[BlamedEdit], folder: &str, words: &Words) -> RequestGroup {
    let first = &edits[0];
    let prompt = first.prompt.as_deref().map(text::one_line).filter(|text| !text.is_empty());
    let repeats_prompt = |title: &String| {
        prompt.as_ref().is_some_and(|prompt| prompt.starts_with(title.trim_end_matches('…')))
    };
    RequestGroup {
        session: first.session.clone(),
        short_session: first.short_session.clone(),
        agent: first.agent,
        title: first.title.clone().filter(|title| !repeats_prompt(title)),
        turn: first.turn,
        turn_label: first.turn.map(|turn| words.counted("blame.turn", turn)),
        prompt: match &prompt {
            Some(prompt) => text::excerpt(prompt, MAX_PROMPT_CHARS),
            None => words.say("blame.no-prompt"),
        },
        edits: edits.iter().map(|edit| row_of(edit, folder, words)).collect(),
    }
}

fn row_of(edit: &BlamedEdit, folder: &str, words: &Words) -> EditRow {
    let short = |path: &str| {
        let in_worktree = paths::relative(edit.worktree.as_deref().unwrap_or_default(), path);
        paths::relative(folder, in_worktree).to_owned()
    };
    let label = match edit.change {
        FileChange::Created => words.say("blame.created"),
        FileChange::Edited => words.say("blame.edited"),
        FileChange::Deleted => words.say("blame.deleted"),
        FileChange::Moved => {
            let from = short(edit.moved_from.as_deref().unwrap_or_default());
            words.with("blame.moved", &[("x", from.into()), ("y", short(&edit.path).into())])
        }
    };
    let mut notes = Vec::new();
    if edit.earlier_path.is_some() {
        notes.push(words.named("blame.earlier-path", &short(&edit.path)));
    }
    if edit.by == ChangedBy::Command {
        notes.push(words.say("changed-file.by-command"));
    }
    if edit.sub_agent {
        notes.push(words.say("blame.by-sub-agent"));
    }
    if let Some(worktree) = &edit.worktree {
        notes.push(words.named("blame.in-worktree", paths::name(worktree)));
    }
    let counts = edit.added.zip(edit.removed).map(|(added, removed)| Counts { added, removed });
    EditRow {
        call: edit.call.clone(),
        link: edit.link.clone(),
        time: edit.time,
        label,
        counts: counts.filter(|counts| *counts != Counts::default()),
        notes,
    }
}
