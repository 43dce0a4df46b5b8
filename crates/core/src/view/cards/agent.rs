//! The card of a call that starts a sub-agent.

use super::source::CardSource;
use super::{Card, CardBody, Head};
use crate::classify::ActKind;
use crate::state::{CallState, Status};
use crate::view::viewer::MAX_AGENT_DEPTH;
use crate::view::{CallView, Entry, EntryKind, Viewer};
use crate::{body, text};

const MAX_NAME_CHARS: usize = 60;

/// The work that a sub-agent's subtitle counts.
#[derive(Default)]
struct WorkCounts {
    files: usize,
    searches: usize,
    commands: usize,
}

pub fn card(source: &CardSource<'_>) -> Card {
    let entries = source.viewer.nested(source.view);
    let name = source.call.target().map(|name| text::cut_to(name, MAX_NAME_CHARS));
    let head = Head::new(title(source), work_subtitle(source, &entries).or(name.clone()));
    // A sub-agent's last reply is its result, and is not shown twice.
    let result = if ends_with_reply(&entries) { String::new() } else { result(source) };
    let card = source.card(head, CardBody::Agent { name, result });
    // Starting a background agent can succeed even though the agent then does not.
    let state = match source.view.agent {
        Some(Status::Error) => CallState::Error,
        Some(Status::Cancelled) => CallState::Cancelled,
        Some(Status::Interrupted) => CallState::Interrupted,
        Some(Status::Running | Status::Blocked | Status::Success) | None => card.state,
    };
    Card { state, ..card }
}

fn title(source: &CardSource<'_>) -> String {
    let is_task = source.call.name.eq_ignore_ascii_case("task");
    let message = if is_task { "task-card" } else { "agent-card" };
    if source.view.state == CallState::Waiting || source.viewer.is_rejected(source.view) {
        return source.in_tense(message);
    }
    let stage = match source.view.agent {
        Some(Status::Running | Status::Blocked) => "running",
        Some(Status::Success) => "success",
        Some(Status::Error) => "error",
        Some(Status::Cancelled | Status::Interrupted) => "interrupted",
        None => "started",
    };
    source.words.say(&format!("{message}.{stage}"))
}

/// A card does not list a sub-agent's thinking, so thinking that follows the reply does not count.
fn ends_with_reply(entries: &[Entry<'_>]) -> bool {
    let is_only_thinking =
        |entry: &Entry<'_>| entry.group().is_some_and(|group| group.calls().next().is_none());
    let last = entries.iter().rfind(|entry| !is_only_thinking(entry));
    last.is_some_and(|entry| matches!(entry.kind, EntryKind::Reply(_)))
}

fn result(source: &CardSource<'_>) -> String {
    let mut paragraphs = Vec::new();
    let has_work = !source.viewer.session.children(source.view.id).is_empty();
    if has_work && source.view.depth >= MAX_AGENT_DEPTH {
        paragraphs.push(source.words.counted("notice.too-deep", MAX_AGENT_DEPTH.into()));
    }
    // The result of starting a background agent only says that it has started.
    if !source.call.in_background() {
        paragraphs.push(reported_result(source));
    }
    paragraphs.join("\n\n")
}

fn reported_result(source: &CardSource<'_>) -> String {
    let content = body::content(source.detail.get("content"));
    if !content.is_empty() {
        return content;
    }
    // The output ends in notes that are meant for the model.
    let output = source.result();
    output.split_once("\nagentId: ").map_or(output, |(result, _notes)| result).to_owned()
}

fn work_subtitle<'s>(source: &CardSource<'s>, entries: &[Entry<'s>]) -> Option<String> {
    let viewer = source.viewer;
    let mut counts = WorkCounts::default();
    viewer.walk(entries, &mut |call| viewer.count_work(call, &mut counts));
    viewer.work_label(&counts, source.view.state.is_open())
}

impl Viewer<'_> {
    /// A running sub-agent's subtitle after each of `calls`, for a surface that reveals them one by one.
    pub fn work_so_far(&self, calls: impl Iterator<Item = CallView>) -> Vec<Option<String>> {
        let mut counts = WorkCounts::default();
        let mut labels = Vec::new();
        for call in calls {
            self.count_work(call, &mut counts);
            labels.push(self.work_label(&counts, true));
        }
        labels
    }

    fn count_work(&self, view: CallView, counts: &mut WorkCounts) {
        let call = self.session.call(view.id);
        // A script's work is that of the calls which it made, and those are counted by themselves.
        if !call.nested.is_empty() {
            return;
        }
        for act in &call.acts {
            match act.kind() {
                ActKind::Read | ActKind::Create | ActKind::Edit | ActKind::Delete => {
                    counts.files += 1
                }
                ActKind::Search | ActKind::WebSearch => counts.searches += 1,
                ActKind::Command => counts.commands += 1,
                _ => {}
            }
        }
    }

    /// `3 files, 1 search` while the sub-agent runs, and then `3 files, 1 search, and 2 commands`.
    fn work_label(&self, counts: &WorkCounts, is_running: bool) -> Option<String> {
        let words = self.words;
        let mut parts = Vec::new();
        if counts.files > 0 {
            parts.push(words.counted("work.files", counts.files));
        }
        if counts.searches > 0 {
            parts.push(words.counted("work.searches", counts.searches));
        }
        if counts.commands > 0 && !is_running {
            parts.push(words.counted("work.commands", counts.commands));
        }
        match parts.as_slice() {
            [] => None,
            [x, y] if !is_running => {
                Some(words.with("work.two", &[("x", x.into()), ("y", y.into())]))
            }
            [x, y, z] => {
                Some(words.with("work.three", &[("x", x.into()), ("y", y.into()), ("z", z.into())]))
            }
            _ => Some(parts.join(&words.say("group.comma"))),
        }
    }
}
