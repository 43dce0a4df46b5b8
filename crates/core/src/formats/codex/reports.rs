//! The events in which Codex tells the screen how a tool's work ended.

use crate::body;
use crate::classify::change::{Change, Op};
use crate::classify::{Act, Bucket};
use crate::event::{Amendment, Outcome};
use crate::json::Json;
use crate::state::Ending;

pub struct Report<'a> {
    /// The tool's name, as a script would call it.
    pub name: String,
    pub input: Json<'a>,
    pub amendment: Option<Amendment>,
    pub outcome: Outcome,
}

impl<'a> Report<'a> {
    pub fn of(event: Json<'a>) -> Option<Self> {
        let result = event.get("result");
        let answer = result.get("Ok").or(result);
        let failed = event.get("success").is_false()
            || result.get("Err").exists()
            || answer.get("isError").is_true();
        let ending = match event.get("status").tag() {
            "declined" => Ending::Cancelled,
            status if failed || status == "failed" => Ending::Error,
            _ => Ending::Success,
        };
        let (name, input, amendment, output) = match event.kind() {
            "exec_command_end" | "CommandExecution"
                if event.get("source").tag() != "user_shell" =>
            {
                let reading = reading(event.get("parsed_cmd")).map(Amendment::Reading);
                (
                    "exec_command".to_owned(),
                    event.get("command"),
                    reading,
                    event.get("aggregated_output"),
                )
            }
            "patch_apply_end" | "FileChange" => {
                let changes =
                    Amendment::Changes(event.get("changes").entries().map(change).collect());
                let output = event.get(if ending == Ending::Success { "stdout" } else { "stderr" });
                ("apply_patch".to_owned(), Json::missing(), Some(changes), output)
            }
            "mcp_tool_call_end" | "McpToolCall" => {
                let call = event.get("invocation").or(event);
                let name =
                    format!("mcp__{}__{}", call.get("server").text(), call.get("tool").text());
                let output = answer.any(&["content", "Err"]).or(event.get("error").get("message"));
                (name, call.get("arguments"), None, output)
            }
            _ => return None,
        };
        let time = event.get("duration");
        let outcome = Outcome {
            ending,
            exit: event.get("exit_code").number(),
            output: output.body(body::content),
            silent: output.head(64).trim().is_empty(),
            duration: time.exists().then(|| {
                time.get("secs")
                    .count()
                    .saturating_mul(1000)
                    .saturating_add(time.get("nanos").count() / 1_000_000)
            }),
            ..Outcome::default()
        };
        Some(Self { name, input, amendment, outcome })
    }
}

/// Codex's own reading of a command, if it understood every part.
fn reading(parts: Json<'_>) -> Option<Vec<Act>> {
    let act = |part: Json<'_>| match part.kind() {
        "read" => Some(Act::Use(Bucket::Read, part.first_filled(&["path", "name"]))),
        "list_files" => Some(Act::Use(Bucket::List, part.get("path").filled())),
        "search" => Some(Act::Use(Bucket::Search, part.get("query").filled())),
        _ => None,
    };
    parts.items().map(act).collect()
}

fn change((path, change): (Json<'_>, Json<'_>)) -> Change {
    match change.kind() {
        "add" => Change::reported_whole(path.filled(), Op::Create, change.get("content")),
        "delete" => Change::reported_whole(path.filled(), Op::Delete, change.get("content")),
        _ => Change::reported_diff(path.filled(), change.get("unified_diff")),
    }
}
