//! What an interrupt wants for an answer: a yes or a no, or the values that its schema describes.

use serde_json::{Value, json};

use crate::formats::common::question;
use crate::json::Json;

/// One thing that an interrupt asks for.
#[derive(Clone)]
pub struct Field {
    /// Its key in the answer, if the schema has several.
    pub key: Option<String>,
    pub question: String,
    options: Vec<String>,
}

impl Field {
    /// The field as one of the questions in a call's input.
    pub fn to_question(&self) -> Value {
        let mut question = json!({"question": self.question});
        if !self.options.is_empty() {
            question["options"] = json!(self.options);
            question["allowCustom"] = json!(false);
        }
        question
    }
}

/// True if the interrupt is to be approved or rejected. As a question, it could only be approved.
pub fn wants_approval(interrupt: Json<'_>) -> bool {
    let schema = interrupt.get("responseSchema");
    if schema.get("properties").get("approved").exists() || schema.kind() == "boolean" {
        return true;
    }
    match interrupt.get("reason").raw_str() {
        "input_required" => false,
        "tool_call" => true,
        "confirmation" => question::options_in(schema).is_empty(),
        _ => interrupt.get("toolCallId").non_blank().is_some(),
    }
}

/// A field for each of the schema's properties, in their order. If it has just one or none, the one
/// field's question is `message`.
pub fn fields(schema: Json<'_>, message: &str) -> Vec<Field> {
    let properties: Vec<_> = schema.get("properties").entries().collect();
    if properties.len() <= 1 {
        let options = question::options_in(schema);
        return vec![Field { key: None, question: message.to_owned(), options }];
    }
    let mut fields: Vec<Field> = Vec::new();
    for (key, property) in properties {
        let key = key.text().into_owned();
        // A card finds each reply by its question's text, so no two may be the same.
        let title = property
            .first_non_blank(&["title", "description"])
            .filter(|title| fields.iter().all(|other| other.question != *title));
        let question = title.unwrap_or_else(|| key.clone());
        fields.push(Field { key: Some(key), question, options: question::options_in(property) });
    }
    fields
}
