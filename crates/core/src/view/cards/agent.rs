//! The sub-agent card.

use super::{Card, CardBody, CardSource, Head};
use crate::classify::Bucket;
use crate::state::{CallState, Status};
use crate::view::{CallView, MAX_DEPTH, Viewer};
use crate::{body, text};

/// The kinds of work that the subtitle counts.
const WORK: [(&str, &[Bucket]); 3] = [
    ("work.files", &[Bucket::Read, Bucket::Create, Bucket::Edit, Bucket::Delete]),
    ("work.searches", &[Bucket::Search, Bucket::WebSearch]),
    ("work.commands", &[Bucket::Command]),
];

pub fn card(source: &CardSource<'_>) -> Card {
    let message =
        if source.call.name.eq_ignore_ascii_case("task") { "task-card" } else { "agent-card" };
    let stage = match source.view.agent {
        Some(Status::Running | Status::Blocked) => "running",
        Some(Status::Success) => "success",
        Some(Status::Error) => "error",
        Some(Status::Cancelled | Status::Interrupted) => "interrupted",
        None => "started",
    };
    let name = source.call.target().map(|name| text::cut_to(name, 60));
    let head =
        Head::new(source.words.say(&format!("{message}.{stage}")), work(source).or(name.clone()));
    // A background agent's result only says that it started. Another's ends in notes for the model.
    let reported =
        Some(body::content(source.detail.get("content"))).filter(|text| !text.is_empty());
    let result = reported
        .as_deref()
        .or(source.result().split("\nagentId: ").next())
        .filter(|_| !source.call.in_background());
    let is_cut = source.view.depth >= MAX_DEPTH
        && !source.viewer.session.children(source.view.id).is_empty();
    let cut = is_cut.then(|| source.words.counted("notice.too-deep", MAX_DEPTH.into()));
    let result = cut.as_deref().into_iter().chain(result).collect::<Vec<_>>().join("\n\n");
    let card = source.card(head, CardBody::Agent { name, result });
    // Starting a background agent can succeed where the agent then does not.
    let state = match source.view.agent {
        Some(Status::Error) => CallState::Error,
        Some(Status::Cancelled) => CallState::Cancelled,
        Some(Status::Interrupted) => CallState::Interrupted,
        Some(Status::Running | Status::Blocked | Status::Success) | None => card.state,
    };
    Card { state, ..card }
}

fn work(source: &CardSource<'_>) -> Option<String> {
    let (viewer, mut counts) = (source.viewer, [0; 3]);
    viewer.walk(&viewer.nested(source.view), &mut |view| viewer.count_work(view, &mut counts));
    viewer.work_label(counts, source.view.state.is_open())
}

impl Viewer<'_> {
    /// A running sub-agent's subtitle after each of `calls`, for a surface that shows them one by one.
    pub fn work_so_far(&self, calls: impl Iterator<Item = CallView>) -> Vec<Option<String>> {
        let mut counts = [0; 3];
        let label = |view: CallView| {
            self.count_work(view, &mut counts);
            self.work_label(counts, true)
        };
        calls.map(label).collect()
    }

    fn count_work(&self, view: CallView, counts: &mut [usize; 3]) {
        let call = self.session.call(view.id);
        // A script's work is that of the calls which it made.
        let acts = if call.nested.is_empty() { &*call.acts } else { &[] };
        for (count, (_, kinds)) in counts.iter_mut().zip(WORK) {
            *count += acts.iter().filter(|act| kinds.contains(&act.bucket())).count();
        }
    }

    fn work_label(&self, counts: [usize; 3], running: bool) -> Option<String> {
        let words = self.words;
        let kinds = WORK.iter().zip(counts).take(if running { 2 } else { 3 });
        let counted = kinds
            .filter(|(_, count)| *count > 0)
            .map(|((key, _), count)| words.counted(key, count));
        match &*counted.collect::<Vec<_>>() {
            [] => None,
            [x, y] if !running => Some(words.with("work.two", &[("x", x.into()), ("y", y.into())])),
            [x, y, z] => {
                Some(words.with("work.three", &[("x", x.into()), ("y", y.into()), ("z", z.into())]))
            }
            parts => Some(parts.join(&words.say("group.comma"))),
        }
    }
}
