//! The tool `ask_user`, which takes either a question with choices, or a message with a form.

use serde_json::{Map, Value};

use crate::event::Outcome;
use crate::json::Json;
use crate::state::Ending;

/// What is put before the user's answer.
const ANSWER_LABELS: &[&str] = &["User selected:", "User responded:"];
/// How the result starts if there is no answer.
const NO_ANSWER_STARTS: &[&str] = &[
    "User skipped question",
    "User cancelled the request",
    "User declined",
    "The user is not available to respond",
];

/// For the input of a form, that input with the keys of a question added. A form with one field
/// has that field's values as its choices.
pub fn input_for_form(input: Json<'_>) -> Option<String> {
    if input.get("question").exists() {
        return None;
    }
    let question = input.get("message").non_blank()?;
    let mut whole: Map<String, Value> = serde_json::from_str(input.raw()).ok()?;
    whole.insert("question".to_owned(), question.into());
    let fields: Vec<_> = input.get("requestedSchema").get("properties").entries().collect();
    if let [(_, field)] = fields[..] {
        let values = field.get("items").or(field).first_of(&["enum", "oneOf", "anyOf"]);
        let choices = values.items().filter_map(|value| value.get("const").or(value).non_blank());
        whole.insert("choices".to_owned(), choices.collect());
    }
    Some(Value::Object(whole).to_string())
}

/// Makes the bare answer the output.
pub fn read_answer(content: Json<'_>, outcome: &mut Outcome) {
    if NO_ANSWER_STARTS.iter().any(|start| content.raw_str().starts_with(start)) {
        outcome.ending = Ending::Cancelled;
    } else {
        outcome.output = content.body(bare_answer);
    }
}

fn bare_answer(content: Json<'_>) -> String {
    let text = content.text();
    let answer = ANSWER_LABELS.iter().find_map(|label| text.strip_prefix(label));
    answer.unwrap_or(&text).trim().to_owned()
}
