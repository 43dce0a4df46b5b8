//! Turns a form that an agent wants filled in into questions, and the replies into its response.
//!
//! The request is read into types of our own. The schema crate's types would sort the fields by
//! name. They would also refuse a whole form for one field outside their subset of JSON Schema, and
//! an agent passes on whatever its MCP servers ask.

use std::collections::BTreeMap;

use agent_client_protocol_schema::v1::{
    CreateElicitationResponse, ElicitationAcceptAction, ElicitationAction, ElicitationContentValue,
};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Number, Value, json};
use tooltrail_protocol::{Answer, Ask, AskContent, Question, QuestionOption, Reply};
use tooltrail_runtime::Logged as _;

/// Some agents give each question a second field for a typed answer. Its key is the
/// question's key with this at the end.
const TYPED_ANSWER_SUFFIX: &str = "_custom";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    mode: Option<String>,
    message: Option<String>,
    tool_call_id: Option<String>,
    requested_schema: Option<FormSchema>,
}

#[derive(Deserialize)]
struct FormSchema {
    /// This map keeps the agent's order.
    properties: Option<Map<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FieldSchema {
    #[serde(rename = "type")]
    kind: Option<FieldKind>,
    title: Option<String>,
    description: Option<String>,
    /// A field that takes several choices lists them here.
    items: Option<Box<FieldSchema>>,
    one_of: Option<Vec<Value>>,
    any_of: Option<Vec<Value>>,
    #[serde(rename = "enum")]
    values: Option<Vec<Value>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum FieldKind {
    Array,
    Boolean,
    Integer,
    Number,
    #[serde(untagged)]
    Text(IgnoredAny),
}

pub struct Form {
    message: Option<String>,
    tool_call_id: Option<String>,
    fields: Vec<Field>,
}

struct Field {
    key: String,
    schema: FieldSchema,
    choices: Vec<Choice>,
    /// True if the form has a second field for a typed answer to this one.
    has_field_for_text: bool,
}

struct Choice {
    /// What is sent to the agent.
    value: Value,
    /// What is shown to the person.
    option: QuestionOption,
}

impl Form {
    /// Returns `None` for a request that cannot be read, or that asks to open an address.
    pub fn parse(params: Value) -> Option<Self> {
        let params: Params = serde_json::from_value(params).or_debug("read a form")?;
        if params.mode.as_deref() == Some("url") {
            return None;
        }
        let properties = params.requested_schema.and_then(|schema| schema.properties);
        let properties = properties.unwrap_or_default();
        let mut fields = Vec::new();
        for (key, schema) in &properties {
            let question_key = key.strip_suffix(TYPED_ANSWER_SUFFIX);
            if question_key.is_some_and(|question_key| properties.contains_key(question_key)) {
                continue;
            }
            // A field that cannot be read is still asked, as a field for text.
            let schema = FieldSchema::deserialize(schema)
                .or_debug("read a form's field")
                .unwrap_or_default();
            fields.push(Field {
                key: key.clone(),
                choices: schema.choices(),
                schema,
                has_field_for_text: properties.contains_key(&typed_answer_key(key)),
            });
        }
        Some(Self { message: params.message, tool_call_id: params.tool_call_id, fields })
    }

    pub fn ask(&self) -> Ask {
        let mut note = self.message.clone();
        let mut questions = Vec::new();
        for field in &self.fields {
            let mut text = field.schema.description.clone();
            // If a form's only field has no description, the form's message is the question.
            if text.is_none() && self.fields.len() == 1 {
                text = note.take();
            }
            let text = text.or_else(|| field.schema.title.clone());
            questions.push(field.question(text.unwrap_or_else(|| field.key.clone())));
        }
        Ask {
            call: self.tool_call_id.clone(),
            note,
            stands_alone: true,
            ..Ask::new(AskContent::Questions(questions))
        }
    }

    /// The `action` and the `content` that answer the request, as both MCP and ACP write them.
    pub fn result(&self, answer: &Answer) -> Value {
        match answer {
            Answer::Replies { replies } => json!(self.response(replies)),
            Answer::Approve { .. } | Answer::Reject { .. } => json!(Self::cancellation()),
        }
    }

    /// There must be one reply for each field. If all of them skip theirs, the form is declined.
    fn response(&self, replies: &[Reply]) -> CreateElicitationResponse {
        let mut content = BTreeMap::new();
        for (field, reply) in self.fields.iter().zip(replies) {
            if let Some(value) = field.chosen_value(reply) {
                content.insert(field.key.clone(), value);
            }
            let typed = reply.text.trim();
            if !typed.is_empty() {
                content.insert(field.key_for_text(), field.typed_value(typed));
            }
        }
        if content.is_empty() && !replies.is_empty() {
            return CreateElicitationResponse::new(ElicitationAction::Decline);
        }
        let accept = ElicitationAcceptAction::new().content(content);
        CreateElicitationResponse::new(ElicitationAction::Accept(accept))
    }

    pub fn cancellation() -> CreateElicitationResponse {
        CreateElicitationResponse::new(ElicitationAction::Cancel)
    }
}

impl FieldSchema {
    fn choices(&self) -> Vec<Choice> {
        let list = self.items.as_deref().unwrap_or(self);
        if let Some(listed) = list.one_of.as_ref().or(list.any_of.as_ref()).or(list.values.as_ref())
        {
            listed.iter().map(Choice::parse).collect()
        } else if matches!(self.kind, Some(FieldKind::Boolean)) {
            vec![Choice::parse(&true.into()), Choice::parse(&false.into())]
        } else {
            Vec::new()
        }
    }
}

impl Choice {
    /// `listed` is either the value itself, or an object with the value in `const`.
    fn parse(listed: &Value) -> Self {
        let value = listed.get("const").unwrap_or(listed);
        let label = to_text(listed.get("title").unwrap_or(value));
        let description = listed["description"].as_str().filter(|text| !text.trim().is_empty());
        let option = QuestionOption { label, description: description.map(str::to_owned) };
        Self { value: value.clone(), option }
    }
}

impl Field {
    fn takes_several_choices(&self) -> bool {
        matches!(self.schema.kind, Some(FieldKind::Array))
    }

    fn question(&self, text: String) -> Question {
        Question {
            text,
            options: self.choices.iter().map(|choice| choice.option.clone()).collect(),
            min_choices: 1,
            max_choices: if self.takes_several_choices() { self.choices.len() } else { 1 },
            allows_text: self.choices.is_empty() || self.has_field_for_text,
        }
    }

    /// Returns `None` if the reply chooses nothing.
    fn chosen_value(&self, reply: &Reply) -> Option<ElicitationContentValue> {
        let chosen = reply.choices.iter().filter_map(|&index| self.choices.get(index));
        let values: Vec<&Value> = chosen.map(|choice| &choice.value).collect();
        let first = values.first()?;
        if self.takes_several_choices() {
            // The protocol has no lists of anything but strings.
            let texts = values.into_iter().map(to_text).collect();
            return Some(ElicitationContentValue::StringArray(texts));
        }
        Some(to_content_value(first))
    }

    fn key_for_text(&self) -> String {
        if self.choices.is_empty() { self.key.clone() } else { typed_answer_key(&self.key) }
    }

    /// Text that is not a number is sent as it was typed, even for a field that wants a number.
    fn typed_value(&self, typed: &str) -> ElicitationContentValue {
        if matches!(self.schema.kind, Some(FieldKind::Integer | FieldKind::Number))
            && let Ok(number) = typed.parse::<Number>()
        {
            return to_content_value(&Value::Number(number));
        }
        ElicitationContentValue::String(typed.to_owned())
    }
}

fn typed_answer_key(key: &str) -> String {
    format!("{key}{TYPED_ANSWER_SUFFIX}")
}

/// A value of a type that the protocol does not allow is sent as its JSON text.
fn to_content_value(value: &Value) -> ElicitationContentValue {
    ElicitationContentValue::deserialize(value)
        .unwrap_or_else(|_| ElicitationContentValue::String(value.to_string()))
}

/// A string's own text, or the JSON of any other value.
fn to_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
