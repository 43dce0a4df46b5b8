//! The tools, and the parts of a response, which are the same in both programs.

use crate::classify::tools::Tool;
use crate::event::Emit;
use crate::formats::common::{Toolbox, blocks};
use crate::json::Json;

pub const TOOLBOX: Toolbox = Toolbox {
    kinds: &[
        ("StrReplaceFile", Tool::Edit),
        ("SetTodoList", Tool::Todo),
        ("TodoList", Tool::Todo),
        ("SearchWeb", Tool::WebSearch),
        ("FetchURL", Tool::Fetch),
        ("Think", Tool::Thinking),
    ],
    keys: &[("line_offset", "offset"), ("n_lines", "limit")],
    reshape: |name, input| {
        let edit = input.get("edit");
        let edits = edit.items().chain(edit.is_object().then_some(edit));
        let edits: Vec<_> = edits.map(|it| serde_json::json!({"old_string": it.get("old").str(), "new_string": it.get("new").str()})).collect();
        (name == "StrReplaceFile").then(|| {
            (Tool::Edit, serde_json::json!({"path": input.get("path").str(), "edits": edits}))
        })
    },
};

pub fn read_part(part: Json<'_>, emit: &mut Emit<'_>) {
    match part.kind() {
        "think" => blocks::thinking(part.get("think"), emit),
        _ => blocks::reply(&part.get("text").text(), true, emit),
    }
}
