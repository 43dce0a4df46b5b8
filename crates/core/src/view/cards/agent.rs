//! The sub-agent card.

use super::{Card, CardBody, Head, Source};
use crate::classify::{Act, Bucket};
use crate::state::{CallState, Status};
use crate::{body, text};

/// The kinds of work that the subtitle counts.
const WORK: [(&str, &[Bucket]); 3] = [
    ("work.files", &[Bucket::Read, Bucket::Create, Bucket::Edit, Bucket::Delete]),
    ("work.searches", &[Bucket::Search, Bucket::WebSearch]),
    ("work.commands", &[Bucket::Command]),
];

pub fn card(source: &Source<'_>) -> Card {
    let message =
        if source.call.name.eq_ignore_ascii_case("task") { "task-card" } else { "agent-card" };
    let stage = match source.view.agent {
        Some(Status::Running | Status::Blocked) => "running",
        Some(Status::Success) => "success",
        Some(Status::Error) => "error",
        Some(Status::Cancelled | Status::Interrupted) => "interrupted",
        None => "started",
    };
    let name = source.call.acts.first().and_then(Act::target).map(|name| text::cut_to(name, 60));
    let head =
        Head::new(source.words.say(&format!("{message}.{stage}")), work(source).or(name.clone()));
    // A background agent's result only says that it started. Another's ends in notes for the model.
    let in_background = source.call.outcome.as_ref().is_some_and(|outcome| outcome.background);
    let reported =
        Some(body::content(source.detail.get("content"))).filter(|text| !text.is_empty());
    let result = reported
        .as_deref()
        .or(source.result().split("\nagentId: ").next())
        .filter(|_| !in_background);
    let card =
        source.card(head, CardBody::Agent { name, result: result.unwrap_or_default().to_owned() });
    // Starting a background agent can succeed where the agent then does not.
    let state = match source.view.agent {
        Some(Status::Error) => CallState::Error,
        Some(Status::Cancelled) => CallState::Cancelled,
        Some(Status::Interrupted) => CallState::Interrupted,
        Some(Status::Running | Status::Blocked | Status::Success) | None => card.state,
    };
    Card { state, ..card }
}

fn work(source: &Source<'_>) -> Option<String> {
    let (viewer, words, running) = (source.viewer, source.words, source.view.state.is_open());
    let mut buckets: Vec<Bucket> = Vec::new();
    viewer.walk(&viewer.nested(source.view), &mut |view| {
        let call = viewer.session.call(view.id);
        buckets.extend(call.acts.iter().filter(|_| call.nested.is_empty()).map(Act::bucket));
    });
    let counted = WORK[..if running { 2 } else { 3 }].iter().filter_map(|(key, kinds)| {
        let count = buckets.iter().filter(|bucket| kinds.contains(bucket)).count();
        (count > 0).then(|| words.counted(key, count))
    });
    match &*counted.collect::<Vec<_>>() {
        [] => None,
        [x, y] if !running => Some(words.with("work.two", &[("x", x.into()), ("y", y.into())])),
        [x, y, z] => {
            Some(words.with("work.three", &[("x", x.into()), ("y", y.into()), ("z", z.into())]))
        }
        parts => Some(parts.join(&words.say("group.comma"))),
    }
}
