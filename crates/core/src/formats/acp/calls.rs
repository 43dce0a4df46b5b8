//! ACP's calls. Each message gives some of a call's fields, which replace those before.
//!
//! An agent need not name its tools or give their input. A call then has its kind for a name, and
//! an input made from its title and its location.

use rustc_hash::FxHashMap;
use serde_json::json;

use super::content;
use crate::body::{self, Body};
use crate::classify::PATH_KEYS;
use crate::classify::change::Change;
use crate::classify::tools::Tool;
use crate::event::{Amendment, CallStart, Emit, Event, Image, Outcome};
use crate::json::{Document, Json};
use crate::state::Ending;

/// Every call so far, by its id.
#[derive(Default)]
pub struct Calls(FxHashMap<String, CallFields>);

/// The latest value of each of a call's fields.
#[derive(Default)]
struct CallFields {
    name: Option<String>,
    kind: Option<String>,
    title: Option<String>,
    path: Option<String>,
    /// The agent has given a usable input, which a made-up one must not replace.
    has_own_input: bool,
    /// A hash of the input that was last emitted.
    emitted_input: Option<u64>,
    changes: Vec<Change>,
    output: Body,
    images: Vec<Image>,
    exit: Option<i32>,
}

impl Calls {
    /// Reads a `tool_call` or a `tool_call_update`.
    pub fn read_update(&mut self, update: Json<'_>, emit: &mut Emit<'_>) {
        let id = update.get("toolCallId").text();
        let status = update.get("status").raw_str();
        let ending = match status {
            "completed" => Some(Ending::Success),
            "failed" => Some(Ending::Error),
            "cancelled" => Some(Ending::Cancelled),
            _ => None,
        };
        let call = self.0.entry(id.to_string()).or_default();
        let is_new = call.emitted_input.is_none();
        call.merge(update);
        if is_new || ending.is_none() || update.get("rawInput").exists() {
            call.emit_input_if_changed(&id, update, emit);
        }
        emit(Event::CallAmended(&id, Amendment::Changes(call.changes.clone())));
        // Until a call runs, its content describes it and is not its output.
        let has_run = ending.is_some() || (!is_new && status == "in_progress");
        if let Some(output) = output_in(update, has_run) {
            call.output = output;
            call.images = content::images(update.get("content"));
            emit(Event::CallAmended(&id, Amendment::Progress(call.output.clone())));
        }
        if let Some(ending) = ending {
            emit(Event::CallEnded(&id, call.outcome(ending)));
        } else if status == "in_progress" {
            emit(Event::CallAmended(&id, Amendment::Asking(false)));
        }
    }

    /// Reads the `toolCall` of a request for permission.
    pub fn read_permission_request(&mut self, call: Json<'_>, emit: &mut Emit<'_>) {
        self.read_update(call, emit);
        emit(Event::CallAmended(&call.get("toolCallId").text(), Amendment::Asking(true)));
    }
}

/// Reads the client's response to a request with these `params`, if that was for a permission.
pub fn read_permission_response(params: Json<'_>, outcome: Json<'_>, emit: &mut Emit<'_>) {
    let Some(id) = params.get("toolCall").get("toolCallId").str() else { return };
    emit(Event::CallAmended(&id, Amendment::Asking(false)));
    let chosen_id = outcome.get("optionId").raw();
    let chosen =
        params.get("options").items().find(|option| option.get("optionId").raw() == chosen_id);
    let is_allowed = chosen.is_some_and(|option| option.get("kind").raw_str().starts_with("allow"));
    if !is_allowed {
        // Not every agent reports the end of a call that was refused.
        emit(Event::CallAmended(&id, Amendment::Ended(Ending::Cancelled)));
        emit(Event::CallEnded(&id, Outcome { ending: Ending::Cancelled, ..Outcome::default() }));
    }
}

/// The output that an update gives, from the best of the places where agents put it.
fn output_in(update: Json<'_>, has_run: bool) -> Option<Body> {
    let raw = update.get("rawOutput");
    let terminal = update.get("_meta").get("terminal_output").get("data");
    let content = update.get("content");
    if raw.is_string() {
        Some(raw.body(body::plain))
    } else if terminal.exists() {
        Some(terminal.body(body::plain))
    } else if has_run && content.has_item_of("content") {
        Some(content.body(content::text))
    } else if raw.exists() {
        Some(raw.body(body::plain))
    } else {
        None
    }
}

impl CallFields {
    /// Takes the fields that `update` gives, apart from the input and the output.
    fn merge(&mut self, update: Json<'_>) {
        let replace = |field: &mut Option<String>, given: Json<'_>| {
            if let Some(text) = given.non_blank() {
                *field = Some(text);
            }
        };
        replace(&mut self.name, update.get("name"));
        replace(&mut self.kind, update.get("kind"));
        replace(&mut self.title, update.get("title"));
        let content = update.get("content");
        if let Some(location) =
            update.get("locations").items().chain(content.items_of("diff")).next()
        {
            replace(&mut self.path, location.get("path"));
        }
        if content.has_item_of("diff") {
            self.changes = content.items_of("diff").map(content::change).collect();
        }
        if let Some(exit) = update.get("_meta").get("terminal_exit").get("exit_code").number() {
            self.exit = Some(exit);
        }
    }

    /// The kind of tool that the call's `kind` stands for.
    fn stated_tool(&self) -> Option<Tool> {
        match self.kind.as_deref()? {
            "execute" => Some(Tool::Command),
            "read" => Some(Tool::Read),
            "edit" => Some(Tool::Edit),
            "search" => Some(Tool::Grep),
            "fetch" => Some(Tool::Fetch),
            _ => None,
        }
    }

    /// True if the call can be classified from the agent's own input.
    fn is_usable_input(&self, input: Json<'_>) -> bool {
        let has_keys = input.entries().next().is_some();
        match self.stated_tool() {
            Some(Tool::Command) => has_keys || input.is_string(),
            Some(Tool::Read | Tool::Edit) if self.name.is_none() => {
                input.first_non_blank(PATH_KEYS).is_some()
            }
            _ => has_keys,
        }
    }

    /// An input, as JSON, for a call that has no usable one.
    fn made_up_input(&self) -> String {
        let input = match self.stated_tool() {
            Some(Tool::Command) => json!({"command": self.title}),
            Some(Tool::Read | Tool::Edit) => json!({"path": self.path}),
            Some(Tool::Grep) => json!({"query": self.title}),
            Some(Tool::Fetch) => json!({"url": self.title}),
            _ => json!({}),
        };
        input.to_string()
    }

    fn emit_input_if_changed(&mut self, id: &str, update: Json<'_>, emit: &mut Emit<'_>) {
        let own_input = update.get("rawInput");
        let is_usable = self.is_usable_input(own_input);
        if is_usable {
            self.has_own_input = true;
        } else if self.has_own_input {
            return;
        }
        // A named tool is announced with an empty input while the model still writes it.
        let streaming = own_input.raw() == "{}"
            && update.get("status").raw_str() == "pending"
            && self.name.is_some()
            && self.emitted_input.is_none();
        let made_up = self.made_up_input();
        let made_up = Document::parse(&made_up);
        let input = if is_usable || streaming { own_input } else { made_up.root() };
        let hash = body::hash(&format!("{}{streaming}", input.raw()));
        if self.emitted_input == Some(hash) {
            return;
        }
        self.emitted_input = Some(hash);
        let name = self.name.as_deref().or(self.kind.as_deref()).unwrap_or("other");
        let mut start = CallStart { streaming, revises: true, ..CallStart::new(id, name, input) };
        // A tool's name says more than ACP's few kinds do, so the kind counts only without one.
        if self.name.is_none() {
            start.tool = self.stated_tool();
            if start.tool.is_none() {
                // The title of a call of no known kind is often its tool's name.
                start.full_name = self.title.as_deref().unwrap_or_default();
            }
        }
        emit(Event::CallStarted(start));
    }

    fn outcome(&self, ending: Ending) -> Outcome {
        Outcome {
            ending,
            exit: self.exit,
            output: self.output.clone(),
            silent: !self.output.has_text(),
            images: self.images.clone(),
            ..Outcome::default()
        }
    }
}
