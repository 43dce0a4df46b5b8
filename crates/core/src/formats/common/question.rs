//! A question that a protocol asks without any call. It is shown as a call that asks it.

use serde_json::json;

use crate::body;
use crate::classify::tools::Tool;
use crate::event::{Amendment, CallStart, Emit, Event, Label, Notice, Outcome};
use crate::json::{Document, Json};
use crate::state::Ending;
use crate::text;

const MAX_HEADING_CHARS: usize = 200;

pub struct Question {
    /// The id of the call that stands for it.
    pub id: String,
    pub text: String,
}

impl Question {
    pub fn ask(&self, options: &[String], emit: &mut Emit<'_>) {
        let mut question = json!({"question": self.text});
        if !options.is_empty() {
            question["options"] = json!(options);
        }
        let input = json!({"questions": [question]}).to_string();
        let input = Document::parse(&input);
        let start = CallStart::new(&self.id, "question", input.root());
        emit(Event::CallStarted(CallStart { tool: Some(Tool::Ask), is_implied: true, ..start }));
        let heading = text::cut_to(text::first_line(&self.text), MAX_HEADING_CHARS);
        emit(Event::CallAmended(&self.id, Amendment::Heading(heading)));
    }

    pub fn answer(self, answer: &str, emit: &mut Emit<'_>) {
        if answer.is_empty() {
            self.close_without_answer(emit);
            return;
        }
        let detail = json!({"answers": {self.text: answer}}).to_string().into();
        let output = answer.to_owned().into();
        emit(Event::CallEnded(&self.id, Outcome { detail, output, ..Outcome::default() }));
    }

    pub fn cancel(self, emit: &mut Emit<'_>) {
        let outcome = Outcome { ending: Ending::Cancelled, ..Outcome::default() };
        emit(Event::CallEnded(&self.id, outcome));
    }

    /// The agent has gone on, and nothing says what it was told. A card would call that skipped.
    pub fn close_without_answer(self, emit: &mut Emit<'_>) {
        emit(Event::CallReplaced(&self.id, Notice::Labelled(Label::Asked, self.text)));
    }
}

/// The values that a JSON Schema allows, if it asks for just one thing and lists them.
pub fn options_in(schema: Json<'_>) -> Vec<String> {
    let fields: Vec<_> = schema.get("properties").entries().collect();
    let field = if let [(_name, only)] = fields[..] { only } else { schema };
    let choices = field.first_of(&["enum", "oneOf", "anyOf"]).items();
    choices.filter_map(|choice| choice.get("const").or(choice).non_blank()).collect()
}

/// The text of an answer, which is any JSON. A form with several fields is told field by field.
pub fn answer_text(answer: Json<'_>) -> String {
    let fields: Vec<_> = answer.entries().collect();
    match fields[..] {
        [] if answer.is_object() || !answer.exists() => String::new(),
        [] => value_text(answer),
        [(_name, value)] => value_text(value),
        _ => {
            let told = fields
                .iter()
                .map(|(name, value)| format!("{}: {}", name.text(), value_text(*value)));
            told.collect::<Vec<_>>().join(", ")
        }
    }
}

fn value_text(value: Json<'_>) -> String {
    if value.is_array() {
        value.items().map(body::plain).collect::<Vec<_>>().join(", ")
    } else {
        body::plain(value)
    }
}
