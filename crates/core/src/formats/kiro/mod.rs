//! Kiro CLI: one record for each prompt, response and batch of results. Only prompts have a time.

use serde_json::{Value, json};

use super::common::{Toolbox, blocks, emit_seconds, exit_code_after, unknown};
use super::format::{self, Format, ListingRules};
use crate::body;
use crate::classify::tools::Tool;
use crate::event::{Amendment, Emit, Event, Millis, Notice, Outcome, Prompt};
use crate::json::Json;
use crate::state::Ending;

pub const FORMAT: Format = Format {
    name: "Kiro",
    mark: "◒",
    icon: "M3.5 13.5V7a4.5 4.5 0 019 0v6.5l-3-1.5L8 13.5 6.5 12zM7 6.5v1M10 6.5v1",
    recognises,
    new_reader: || Box::new(Reader),
    tools: &[
        ("todo_list", Tool::Worded("todo")),
        ("code", Tool::Worded("code-search")),
        ("introspect", Tool::Worded("docs-read")),
        ("use_aws", Tool::Rare),
    ],
    resume_command: |_| None,
    asks_through_hooks: false,
    has_own_prompt: true,
    listing: ListingRules { hides_empty: true, ..ListingRules::USUAL },
};

const TOOLBOX: Toolbox = Toolbox {
    kinds: &[("execute_bash", Tool::Command), ("use_subagent", Tool::Agent)],
    keys: &[("__tool_use_purpose", "description"), ("working_dir", "cwd")],
    reshape,
};

fn recognises(record: Json<'_>) -> bool {
    record.get("version").raw_str() == "v1"
        && record.get("kind").is_string()
        && record.get("data").get("content").is_array()
}

struct Reader;

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        let data = record.get("data");
        let content = data.get("content");
        emit_seconds(data.get("meta").get("timestamp"), emit);
        match record.get("kind").raw_str() {
            "Prompt" => emit(Event::Prompt(Prompt::new(text_of(content), Vec::new()))),
            "AssistantMessage" => read_response(content, emit),
            "ToolResults" => {
                for result in data_of(content, "toolResult") {
                    read_result(result, emit);
                }
            }
            "Compaction" => {
                emit(Event::Notice(Notice::compacted(data.get("summary").body(body::plain))))
            }
            kind => unknown::record(kind, record, emit),
        }
    }
}

/// The data of each block of this kind.
fn data_of<'a>(content: Json<'a>, kind: &'a str) -> impl Iterator<Item = Json<'a>> {
    content
        .items()
        .filter(move |block| block.get("kind").raw_str() == kind)
        .map(|block| block.get("data"))
}

fn read_response(content: Json<'_>, emit: &mut Emit<'_>) {
    let has_call = data_of(content, "toolUse").next().is_some();
    for block in content.items() {
        let data = block.get("data");
        match block.get("kind").raw_str() {
            "text" => blocks::reply(&data.text(), !has_call, emit),
            "thinking" => blocks::thinking(data.get("text").or(data), emit),
            "toolUse" => TOOLBOX.start(
                &data.get("toolUseId").text(),
                &data.get("name").text(),
                data.get("input"),
                emit,
            ),
            kind => unknown::block(kind, block, emit),
        }
    }
    if !has_call {
        emit(Event::TurnEnded(Ending::Success));
    }
}

fn read_result(result: Json<'_>, emit: &mut Emit<'_>) {
    let (id, content) = (result.get("toolUseId").text(), result.get("content"));
    let ending =
        if result.get("status").raw_str() == "error" { Ending::Error } else { Ending::Success };
    let text = text_of(content);
    if ending == Ending::Error && text.starts_with("Tool use was cancelled") {
        emit(Event::CallAmended(&id, Amendment::Ended(Ending::Cancelled)));
    }
    let status = data_of(content, "json").find_map(|data| data.get("exit_status").str());
    let exit = status.and_then(|status| exit_code_after("", status.rsplit(':').next()?));
    emit(Event::CallEnded(
        &id,
        Outcome {
            ending,
            exit,
            silent: text.is_empty(),
            output: content.body(text_of),
            ..Outcome::default()
        },
    ));
}

fn text_of(content: Json<'_>) -> String {
    let mut texts: Vec<String> = data_of(content, "text").map(body::plain).collect();
    for data in data_of(content, "json") {
        if data.get("exit_status").exists() {
            texts.extend(
                ["stdout", "stderr"].into_iter().filter_map(|key| data.get(key).non_blank()),
            );
        } else {
            texts.push(body::content(data.get("filePaths").or(data)));
        }
    }
    texts.join("\n")
}

fn reshape(name: &str, input: Json<'_>) -> Option<(Tool, Value)> {
    let text = |keys: &[&str]| input.first_of(keys).str();
    let path = text(&["path"]);
    Some(match (name, input.get("command").raw_str()) {
        ("read" | "fs_read", _) => {
            let first = input.get("operations").items().next()?;
            let tool =
                if first.get("mode").raw_str() == "Directory" { Tool::List } else { Tool::Read };
            (
                tool,
                json!({"path": first.get("path").str(), "offset": first.get("offset").number::<u64>()}),
            )
        }
        ("write" | "fs_write", "create") => {
            (Tool::Write, json!({"path": path, "content": text(&["content", "file_text"])}))
        }
        ("write" | "fs_write", _) => {
            let old = text(&["oldStr", "old_str"]).unwrap_or_default();
            (
                Tool::Edit,
                json!({"path": path, "old_string": old, "new_string": text(&["newStr", "new_str", "content"])}),
            )
        }
        _ => return None,
    })
}
