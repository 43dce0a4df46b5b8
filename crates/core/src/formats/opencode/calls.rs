//! OpenCode's calls. A part of the type `tool` holds a call and its state so far.

use crate::body;
use crate::classify::change::{Change, Op};
use crate::event::{Amendment, CallStart, Emit, Event, Image, Outcome};
use crate::formats::common::{emit_time, time};
use crate::json::Json;
use crate::state::Ending;

/// An error that has one of these in it means that the user declined or stopped the call.
const CANCELLED_PHRASES: &[&str] =
    &["rejected permission", "execution aborted", "dismissed this question"];

pub fn read(part: Json<'_>, emit: &mut Emit<'_>) {
    let id = part.get("callID").text();
    let name = part.get("tool").text();
    let state = part.get("state");
    let status = state.get("status").raw_str();
    let metadata = state.get("metadata");
    emit_time(state.get("time").get("start"), emit);
    let start = CallStart::new(&id, &name, state.get("input"));
    emit(Event::CallStarted(CallStart { streaming: status == "pending", ..start }));
    if let Some(sub_agent) = metadata.get("sessionId").non_blank() {
        emit(Event::CallAmended(&id, Amendment::AgentKey(sub_agent)));
    }
    let error = state.get("error").raw_str();
    let ending = match status {
        "completed" => Ending::Success,
        "error" if CANCELLED_PHRASES.iter().any(|phrase| error.contains(phrase)) => {
            Ending::Cancelled
        }
        "error" => Ending::Error,
        _ => {
            let output = metadata.get("output").body(body::plain);
            emit(Event::CallAmended(&id, Amendment::Progress(output)));
            return;
        }
    };
    emit(Event::CallAmended(&id, Amendment::Changes(changes(metadata))));
    let file_existed = metadata.get("exists");
    if file_existed.exists() {
        let op = if file_existed.is_true() { Op::Edit } else { Op::Create };
        emit(Event::CallAmended(&id, Amendment::Wrote(op)));
    }
    let output = state.first_of(&["output", "error"]);
    let attached_images = state.get("attachments").items().filter(|&file| is_image(file));
    let is_timed = name == "bash" || name == "task";
    let outcome = Outcome {
        ending,
        exit: metadata.get("exit").number(),
        output: output.body(body::plain),
        silent: matches!(output.raw_str(), "" | "(no output)"),
        images: attached_images.map(|file| Image::data_url(file.get("url"))).collect(),
        duration: if is_timed { duration(state.get("time")) } else { None },
        ..Outcome::default()
    };
    emit_time(state.get("time").get("end"), emit);
    emit(Event::CallEnded(&id, outcome));
}

/// True if a file that is attached to a prompt or a result holds an image.
pub fn is_image(file: Json<'_>) -> bool {
    file.get("url").raw_str().starts_with("data:image")
}

fn duration(times: Json<'_>) -> Option<u64> {
    Some(time(times.get("end"))?.abs_diff(time(times.get("start"))?))
}

/// A patch lists its `files`. An edit has one `diff`, of the file that its input names.
fn changes(metadata: Json<'_>) -> Vec<Change> {
    let files = metadata.get("files");
    if !files.exists() && metadata.get("diff").is_string() {
        return vec![Change::reported_diff(None, metadata.get("diff"))];
    }
    let mut changes = Vec::new();
    for file in files.items() {
        let diff = file.first_of(&["patch", "diff"]);
        if !diff.is_string() {
            continue;
        }
        let op = match file.kind() {
            "add" => Op::Create,
            "delete" => Op::Delete,
            _ => Op::Edit,
        };
        changes
            .push(Change { op, ..Change::reported_diff(file.get("filePath").non_blank(), diff) });
    }
    changes
}
