//! A session's calls as rows, for `tooltrail calls`.
//!
//! Invariant: the fields of a row are only ever added to.

use serde::{Deserialize, Serialize};

use super::data::{CallDetails, Check};
use super::details::details_of;
use super::{convert, received_calls};
use crate::body::{BodyStore, Stale};
use crate::event::Millis;
use crate::model::call_kind::kind_of;
use crate::passage::{self, Passage};
use crate::state::CallState;
use crate::text;
use crate::view::Viewer;

const MAX_TARGET_CHARS: usize = 200;

/// One call, with where it was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CallRow {
    /// Its session's id, as `show` takes it.
    pub session: String,
    /// The session's agent, such as `claude`.
    pub agent: Option<String>,
    /// The folder that the session started in.
    pub cwd: Option<String>,
    /// The name of the machine that has the session. It is there only if that is another than this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<String>,
    /// The number of its turn, as `show --turn` takes it. Rewound and inherited turns have none.
    pub turn: Option<usize>,
    /// The id of the script that made it, or else of the call that started its sub-agent.
    pub parent: Option<String>,
    /// The agent's own id for it.
    pub id: String,
    /// The agent's own name for the tool.
    pub name: String,
    /// What it does, in the same word for every agent: `command`, `read`, `edit` and so on.
    pub kind: String,
    /// Its command, path, pattern or address, on one line of at most 200 characters.
    pub target: Option<String>,
    pub state: CallState,
    /// It ended in an error, or a check in it failed.
    pub failed: bool,
    /// The session copied it from an earlier one.
    pub inherited: bool,
    /// When it was made, in RFC 3339.
    pub started: Option<String>,
    /// When its result came, in RFC 3339.
    pub ended: Option<String>,
    /// The tests, builds, linters and type checkers that it ran.
    #[serde(deserialize_with = "received_calls::checks")]
    pub checks: Vec<Check>,
    #[serde(flatten)]
    pub details: Option<Box<CallDetails>>,
}

/// A row, with what is needed to draw it and to tell it from its copies.
#[derive(Serialize, Deserialize)]
pub struct ListedCall {
    pub row: CallRow,
    pub started: Option<Millis>,
    /// Its tool's name with any namespace, as its passage has it.
    pub tool: String,
    /// Its target, with a path as the user would write it in the session's folder.
    pub short_target: String,
    /// `exit 2`, if its command failed with a code.
    pub exit_label: Option<String>,
}

/// The calls of a session for which `is_wanted` is true, in the order in which they started.
/// It is shown each call's passage, without the text. With `expand`, the rows have details.
pub fn call_rows(
    viewer: &Viewer<'_>,
    store: &dyn BodyStore,
    session_id: &str,
    expand: bool,
    is_wanted: &dyn Fn(&Passage<'_>) -> bool,
) -> Result<Vec<ListedCall>, Stale> {
    let session = viewer.session();
    let agent = session.feeds()[0].agent().ok().map(|agent| agent.key());
    let turn_of = viewer.turn_numbers_of_calls();
    let mut listed = Vec::new();
    for made in viewer.all_calls() {
        let view = made.view;
        let call = session.call(view.id);
        if !passage::with_facts_of_call(session.log(view.id.file), view.id.index, is_wanted) {
            continue;
        }
        let gist = text::one_line(&viewer.call_gist(view, store, str::to_owned)?);
        let target = text::excerpt(&gist, MAX_TARGET_CHARS - 1);
        let exit_code = viewer.exit_code(view).filter(|&code| code != 0 && call.has_failed());
        listed.push(ListedCall {
            started: call.started,
            tool: call.full_name().to_owned(),
            short_target: viewer.short_path(&target),
            exit_label: exit_code.map(|code| viewer.words.with("card.exit", &[("n", code.into())])),
            row: CallRow {
                session: session_id.to_owned(),
                agent: agent.map(str::to_owned),
                machine: viewer.other_machine().map(str::to_owned),
                cwd: session.log(0).facts.cwd.clone(),
                turn: turn_of(view.id),
                parent: made.parent.map(|parent| session.call(parent).id.clone()),
                id: call.id.clone(),
                name: call.name.clone(),
                kind: kind_of(call).to_owned(),
                target: Some(target).filter(|target| !target.is_empty()),
                state: view.state,
                failed: call.has_failed(),
                inherited: session.is_inherited(view.id),
                started: call.started.and_then(convert::timestamp),
                ended: call.ended.and_then(convert::timestamp),
                checks: convert::checks(call),
                details: if expand { Some(Box::new(details_of(call, store)?)) } else { None },
            },
        });
    }
    Ok(listed)
}
