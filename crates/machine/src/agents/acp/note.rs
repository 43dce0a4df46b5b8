//! Writes the note of a request for permission.
//!
//! Invariant: the card and the note together show all that the agent has said of the call. What a
//! card shows depends on how the core classifies its call, so the core is asked for that card.

use serde_json::{Value, json};
use tooltrail_core::session::Session;
use tooltrail_core::view::Viewer;
use tooltrail_core::view::cards::CardBody;
use tooltrail_core::{Lang, diff};
use tooltrail_runtime::Logged as _;

use super::calls::Call;

/// What a card shows of its call.
#[derive(Default)]
pub struct Shown {
    /// Texts that it shows whole, such as a command.
    texts: Vec<String>,
    has_input: bool,
    diff_count: usize,
}

impl Shown {
    /// What an ask's own card shows of a call.
    pub fn input() -> Self {
        Self { has_input: true, ..Self::default() }
    }

    pub fn text(text: &str) -> Self {
        Self { texts: vec![text.to_owned()], ..Self::default() }
    }

    /// What the call's card in the transcript shows.
    pub fn on_card_of(call: &Call) -> Self {
        let mut records = String::new();
        for update in &call.updates {
            let mut update = update.clone();
            update.insert("toolCallId".to_owned(), "call".into());
            let params = json!({"sessionId": "session", "toolCall": update});
            let method = "session/request_permission";
            records +=
                &format!("{}\n", json!({"jsonrpc": "2.0", "method": method, "params": params}));
        }
        Self::on_card_in(records.into_bytes(), call.field("rawInput")).unwrap_or_default()
    }

    fn on_card_in(records: Vec<u8>, input: &Value) -> Option<Self> {
        let mut session = Session::default();
        session.feeds_mut()[0].feed(&records);
        let id = session.find_call("call")?;
        let viewer = Viewer::new(&session, Lang::En, true);
        let card = viewer.card(viewer.call(id)?, &records).or_debug("build a call's card")?;
        let cards_input = session.call(id).input.text(&records).or_debug("read a call's input")?;

        // A card's footer has whatever its body leaves out of the input.
        let has_input = serde_json::from_str::<Value>(&cards_input).is_ok_and(|own| own == *input);
        let mut shown = Self { has_input, ..Self::default() };
        match card.body {
            CardBody::Command { command, description, .. } => {
                shown.texts.push(command);
                shown.texts.extend(description);
            }
            CardBody::Diff(files) => {
                shown.diff_count = files.iter().filter(|file| !file.hunks.is_empty()).count();
            }
            CardBody::Plan(_) | CardBody::Question { .. } => shown.has_input = false,
            CardBody::Cell(_)
            | CardBody::Script { .. }
            | CardBody::Search { .. }
            | CardBody::Thinking(_)
            | CardBody::Todo(_)
            | CardBody::Mcp { .. }
            | CardBody::Agent { .. }
            | CardBody::Generic { .. } => {}
        }
        Some(shown)
    }
}

/// All of the call that is not `shown`. Returns `None` if that is nothing.
pub fn of(call: &Call, shown: &Shown) -> Option<String> {
    let content = items(call.field("content"));
    let diffs: Vec<&Value> = content.iter().filter(|item| item["type"] == "diff").collect();

    let mut parts = vec![plain(call.field("title"))];
    for location in items(call.field("locations")) {
        let path = plain(&location["path"]);
        match location["line"].as_u64() {
            Some(line) => parts.push(format!("{path}:{line}")),
            None if diffs.iter().any(|diff| diff["path"] == path) => {}
            None => parts.push(path),
        }
    }
    for item in content {
        match item["type"].as_str() {
            Some("content") => parts.push(block_text(&item["content"])),
            Some("diff") if shown.diff_count == diffs.len() => {}
            Some("diff") => parts.push(diff_text(item)),
            // A terminal has only an id, until the call runs.
            Some("terminal") => {}
            _ => parts.push(item.to_string()),
        }
    }
    if !shown.has_input {
        match call.field("rawInput") {
            Value::Object(arguments) => {
                for (key, value) in arguments {
                    if !shown.texts.contains(&plain(value)) {
                        parts.push(format!("{key}: {}", plain(value)));
                    }
                }
            }
            other => parts.push(plain(other)),
        }
    }
    parts.retain(|part| !part.trim().is_empty() && !shown.texts.contains(part));
    (!parts.is_empty()).then(|| parts.join("\n"))
}

/// A single value counts as a list of one.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        single => std::slice::from_ref(single),
    }
}

fn block_text(block: &Value) -> String {
    let resource = &block["resource"];
    match block["type"].as_str() {
        Some("text") => plain(&block["text"]),
        Some("resource_link") => plain(&block["uri"]),
        Some("resource") => format!("{}\n{}", plain(&resource["uri"]), plain(&resource["text"])),
        Some("image" | "audio") => format!("[{}]", plain(&block["mimeType"])),
        _ => block.to_string(),
    }
}

fn diff_text(item: &Value) -> String {
    if item["path"].is_null() {
        return item.to_string();
    }
    let unified = diff::unified(&plain(&item["oldText"]), &plain(&item["newText"]), None);
    format!("{}\n{}", plain(&item["path"]), unified.trim_end())
}

/// A string's own text, nothing for null, and the JSON of any other value.
fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
