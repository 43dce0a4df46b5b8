//! What the streams of AG-UI and the AI SDK have in common: calls whose input comes in pieces, and
//! turns that go on over several runs.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::body;
use crate::event::{Amendment, CallStart, Emit, Event, Notice, Outcome};
use crate::json::{self, Document, Json};
use crate::state::Ending;

/// Up to this many bytes, each piece of an input is told. After that, each time that it has grown by a quarter.
const EAGER: usize = 512;

#[derive(Default)]
pub struct Run {
    /// By the call's id: its name, its input so far, and how much of that has been told.
    inputs: FxHashMap<String, (String, String, usize)>,
    /// The calls that have no result, and those of them that wait for an approval.
    open: FxHashSet<String>,
    asking: FxHashSet<String>,
    ended: FxHashSet<u64>,
    is_in_turn: bool,
    has_failed: bool,
}

impl Run {
    /// A run that brings the outcome of the last one's calls is the same turn.
    pub fn start(&mut self, emit: &mut Emit<'_>) {
        (self.has_failed, self.open, self.asking) = Default::default();
        match std::mem::replace(&mut self.is_in_turn, true) {
            true => emit(Event::TurnPaused(false)),
            false => emit(Event::TurnStarted),
        }
    }

    /// The turn goes on if the app has a call to make, or the user one to approve.
    pub fn finish(&mut self, emit: &mut Emit<'_>) {
        self.inputs
            .keys()
            .cloned()
            .collect::<Vec<_>>()
            .iter()
            .for_each(|id| self.end_input(id, emit));
        match (self.has_failed, self.open.is_empty()) {
            (true, _) => {}
            (false, true) => self.end(Ending::Success, emit),
            (false, false) => emit(Event::TurnPaused(!self.asking.is_empty())),
        }
    }

    pub fn end(&mut self, ending: Ending, emit: &mut Emit<'_>) {
        *self = Self {
            ended: std::mem::take(&mut self.ended),
            has_failed: ending != Ending::Success,
            ..Self::default()
        };
        emit(Event::TurnEnded(ending));
    }

    pub fn fail(&mut self, message: &str, emit: &mut Emit<'_>) {
        emit(Event::Notice(Notice::Error(super::error_text(message))));
        self.end(Ending::Error, emit);
    }

    pub fn begin_input(&mut self, id: &str, name: &str, emit: &mut Emit<'_>) {
        self.inputs.insert(id.to_owned(), (name.to_owned(), String::new(), 0));
        self.call(CallStart { streaming: true, ..CallStart::new(id, name, Json::missing()) }, emit);
    }

    pub fn add_input(&mut self, id: &str, piece: &str, emit: &mut Emit<'_>) {
        let Some((name, input, told)) = self.inputs.get_mut(id) else { return };
        input.push_str(piece);
        if input.len() <= EAGER || input.len() > *told + *told / 4 {
            *told = input.len();
            let closed = json::close_partial(input);
            emit(Event::CallStarted(CallStart {
                streaming: true,
                ..CallStart::new(id, name, Document::parse(&closed).root())
            }));
        }
    }

    /// An input that is not JSON is kept as text.
    pub fn end_input(&mut self, id: &str, emit: &mut Emit<'_>) {
        let Some((name, input, _)) = self.inputs.remove(id) else { return };
        let input = if input.is_empty() { "".into() } else { json::quote_unless_json(&input) };
        self.call(CallStart::new(id, &name, Document::parse(&input).root()), emit);
    }

    pub fn call(&mut self, start: CallStart<'_>, emit: &mut Emit<'_>) {
        (!start.streaming).then(|| self.inputs.remove(start.id));
        self.open
            .extend((!self.ended.contains(&body::hash(start.id))).then(|| start.id.to_owned()));
        emit(Event::CallStarted(start));
    }

    /// `approval` is what the app knows the request by.
    pub fn ask(&mut self, id: &str, approval: &str, emit: &mut Emit<'_>) {
        self.end_input(id, emit);
        self.asking.insert(id.to_owned());
        emit(Event::CallAmended(id, Amendment::Approval(approval.to_owned())));
    }

    pub fn result(&mut self, id: &str, ending: Ending, output: Json<'_>, emit: &mut Emit<'_>) {
        self.end_input(id, emit);
        _ = (self.open.remove(id), self.asking.remove(id), self.ended.insert(body::hash(id)));
        let exit = output.unwrapped(|output| output.any(&["exitCode", "exit_code"]).number());
        emit(Event::CallEnded(
            id,
            Outcome { ending, exit, output: output.body(text), ..Outcome::default() },
        ));
    }
}

/// An app's result is any JSON, which may have been made a string once more.
pub fn text(output: Json<'_>) -> String {
    let plain = body::plain(output);
    let inner = Document::parse(&plain);
    let (value, blocks) = (inner.root(), inner.root().get("content").or(inner.root()));
    match value.str() {
        Some(text) => text.into_owned(),
        None if blocks.items_of("text").next().is_some() => body::content(blocks),
        None if value.get("stdout").is_string() => {
            [value.get("stdout").text(), value.get("stderr").text()].concat()
        }
        None if value.is_object() || value.is_array() => {
            serde_json::from_str::<serde_json::Value>(&plain)
                .map_or(plain.clone(), |json| format!("{json:#}"))
        }
        None => plain.clone(),
    }
}
