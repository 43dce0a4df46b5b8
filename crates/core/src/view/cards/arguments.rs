//! Sums up the input of a tool that we know nothing about.

use serde_json::Value;

use crate::json::Json;
use crate::text;

/// The arguments that tend to say most about a call, best first.
const PREFERRED_KEYS: [&str; 11] = [
    "query", "question", "email", "name", "id", "customer", "url", "issue", "body", "summary",
    "title",
];
const MAX_ARGUMENTS: usize = 2;
const MAX_VALUE_CHARS: usize = 30;

/// The arguments that say most about a call, as `query: bug, limit: 5`.
pub fn summary(input: Json<'_>) -> Option<String> {
    let mut arguments: Vec<_> = input.entries().filter(|(_, value)| value.exists()).collect();
    arguments.sort_by_key(|(key, _)| {
        PREFERRED_KEYS
            .iter()
            .position(|name| *name == key.raw_str())
            .unwrap_or(PREFERRED_KEYS.len())
    });
    let mut shown = Vec::new();
    for (key, value) in arguments {
        let value = on_one_line(value);
        if !matches!(value.as_str(), "" | "[]" | "{}") {
            shown.push(format!("{}: {}", key.text(), text::cut_to(&value, MAX_VALUE_CHARS)));
        }
        if shown.len() == MAX_ARGUMENTS {
            break;
        }
    }
    (!shown.is_empty()).then(|| shown.join(", "))
}

fn on_one_line(value: Json<'_>) -> String {
    if let Some(text) = value.str() {
        return text::one_line(&text);
    }
    match serde_json::from_str::<Value>(value.raw()) {
        Ok(json) => json.to_string(),
        Err(_) => value.raw().to_owned(),
    }
}
