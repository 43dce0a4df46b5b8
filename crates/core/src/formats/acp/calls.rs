//! ACP's calls. Each message gives some of a call's fields, which replace those before.
//!
//! An agent need not name its tools or give their input. A call then has its kind for a name, and
//! an input made from its title and its location.

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::body::{self, Body};
use crate::classify::PATH_KEYS;
use crate::classify::change::{Change, Op};
use crate::diff::{self, Counts};
use crate::event::{Amendment, CallStart, Emit, Event, Image, Outcome};
use crate::json::{Document, Json};
use crate::state::Ending;

#[derive(Default)]
pub struct Calls(FxHashMap<String, Known>);

#[derive(Default)]
struct Known {
    name: Option<String>,
    kind: Option<String>,
    title: Option<String>,
    path: Option<String>,
    has_own_input: bool,
    /// A hash of the input that was last told.
    told: Option<u64>,
    changes: Vec<Change>,
    output: Body,
    images: Vec<Image>,
    exit: Option<i32>,
}

impl Known {
    /// A name that tells the tool's kind, and the key of what it is aimed at.
    fn tool(&self) -> (&str, &'static str) {
        let (like, key) = match self.kind.as_deref().unwrap_or_default() {
            "execute" => ("shell", "command"),
            "read" => ("read", "path"),
            "edit" => ("edit", "path"),
            "search" => ("grep", "query"),
            "fetch" => ("webfetch", "url"),
            _ => (self.title.as_deref().unwrap_or_default(), ""),
        };
        (self.name.as_deref().unwrap_or(like), key)
    }

    fn tell_input(&mut self, id: &str, update: Json<'_>, emit: &mut Emit<'_>) {
        let (raw, key) = (update.get("rawInput"), self.tool().1);
        let is_usable = raw.entries().next().is_some()
            && (key != "path" || self.name.is_some() || raw.first_filled(PATH_KEYS).is_some());
        let is_usable = is_usable || (raw.is_string() && key == "command");
        self.has_own_input |= is_usable;
        let made = match key {
            "" => json!({}),
            "path" => json!({key: self.path}),
            _ => json!({key: self.title}),
        };
        let made = made.to_string();
        let (made, streaming) = (
            Document::parse(&made),
            raw.raw() == "{}"
                && update.get("status").tag() == "pending"
                && self.name.is_some()
                && self.told.is_none(),
        );
        let input = if is_usable || streaming { raw } else { made.root() };
        let hash = Some(body::hash(&format!("{}{streaming}", input.raw())));
        if (is_usable || !self.has_own_input) && std::mem::replace(&mut self.told, hash) != hash {
            let name = self.name.as_deref().or(self.kind.as_deref()).unwrap_or("other");
            let start = CallStart::new(id, name, input);
            emit(Event::CallStarted(CallStart {
                full_name: self.tool().0,
                streaming,
                revises: true,
                ..start
            }));
        }
    }
}

impl Calls {
    pub fn read(&mut self, update: Json<'_>, emit: &mut Emit<'_>) {
        let id = update.get("toolCallId").text();
        let (known, content) = (self.0.entry(id.to_string()).or_default(), update.get("content"));
        let location = update.get("locations").items().chain(content.items_of("diff")).next();
        for (field, given) in [
            (&mut known.name, update.get("name")),
            (&mut known.kind, update.get("kind")),
            (&mut known.title, update.get("title")),
            (&mut known.path, location.map_or(Json::missing(), |location| location.get("path"))),
        ] {
            *field = given.filled().or(field.take());
        }
        let (status, is_new) = (update.get("status").tag(), known.told.is_none());
        let has_ended = matches!(status, "completed" | "failed" | "cancelled");
        if is_new || !has_ended || update.get("rawInput").exists() {
            known.tell_input(&id, update, emit);
        }
        if content.items_of("diff").next().is_some() {
            known.changes = content.items_of("diff").map(change).collect();
        }
        emit(Event::CallAmended(&id, Amendment::Changes(known.changes.clone())));
        let (meta, raw) = (update.get("_meta"), update.get("rawOutput"));
        known.exit = meta.get("terminal_exit").get("exit_code").number().or(known.exit);
        let plain = Some(raw)
            .filter(|raw| raw.is_string())
            .unwrap_or(meta.get("terminal_output").get("data"));
        // Until a call runs, its content describes it.
        let has_text = content.items_of("content").next().is_some()
            && (has_ended || (!is_new && status == "in_progress"));
        if plain.exists() || has_text || raw.exists() {
            known.output = if plain.exists() || !has_text {
                plain.or(raw).body(body::plain)
            } else {
                content.body(text)
            };
            known.images =
                blocks(content).filter(|block| block.kind() == "image").map(super::image).collect();
            emit(Event::CallAmended(&id, Amendment::Progress(known.output.clone())));
        }
        let ending = match status {
            "completed" => Ending::Success,
            "failed" => Ending::Error,
            "cancelled" => Ending::Cancelled,
            "in_progress" => return emit(Event::CallAmended(&id, Amendment::Asking(false))),
            _ => return,
        };
        let (output, images) = (known.output.clone(), known.images.clone());
        emit(Event::CallEnded(
            &id,
            Outcome {
                ending,
                exit: known.exit,
                silent: !output.has_text(),
                output,
                images,
                ..Outcome::default()
            },
        ));
    }

    pub fn ask(&mut self, call: Json<'_>, emit: &mut Emit<'_>) {
        self.read(call, emit);
        emit(Event::CallAmended(&call.get("toolCallId").text(), Amendment::Asking(true)));
    }

    /// Reads the client's response to a request with these `params`.
    pub fn answered(&mut self, params: Json<'_>, outcome: Json<'_>, emit: &mut Emit<'_>) {
        let Some(id) = params.get("toolCall").get("toolCallId").str() else { return };
        emit(Event::CallAmended(&id, Amendment::Asking(false)));
        let chosen = params
            .get("options")
            .items()
            .find(|option| option.get("optionId").raw() == outcome.get("optionId").raw());
        if !chosen.is_some_and(|option| option.get("kind").tag().starts_with("allow")) {
            // Not every agent tells the end of a call that it was refused.
            emit(Event::CallAmended(&id, Amendment::Ended(Ending::Cancelled)));
            emit(Event::CallEnded(
                &id,
                Outcome { ending: Ending::Cancelled, ..Outcome::default() },
            ));
        }
    }
}

fn blocks(content: Json<'_>) -> impl Iterator<Item = Json<'_>> {
    content.items_of("content").map(|item| item.get("content"))
}

/// Agents fence an output, since clients take content for Markdown.
fn text(content: Json<'_>) -> String {
    let unfenced = |text: &str| {
        let inside = text
            .strip_prefix("```")
            .and_then(|rest| rest.split_once('\n')?.1.trim_end().strip_suffix("```"));
        inside.map_or(text, str::trim_end).to_owned()
    };
    blocks(content)
        .filter_map(|block| block.get("text").str())
        .map(|text| unfenced(&text))
        .collect::<Vec<_>>()
        .join("\n")
}

fn change(item: Json<'_>) -> Change {
    let (path, old, new) =
        (item.get("path").filled(), item.get("oldText").text(), item.get("newText"));
    if old.is_empty() {
        return Change::reported_whole(path, Op::Create, new);
    }
    let diff = item
        .body(|item| diff::unified(&item.get("oldText").text(), &item.get("newText").text(), None));
    Change::reported(path, Op::Edit, Some(Counts::between(&old, &new.text())), diff)
}
