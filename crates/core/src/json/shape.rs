//! Describes a JSON value by its keys and types.
//!
//! Invariant: a shape holds no value. People paste shapes into public bug reports.

use super::value::Json;

const MAX_DEPTH: usize = 6;
const MAX_KEYS: usize = 40;
/// How many items of an array are looked at, and how many different shapes of them are shown.
const MAX_ITEMS: usize = 20;
const MAX_ITEM_SHAPES: usize = 4;
const MAX_KEY_BYTES: usize = 40;
/// A key with more digits than this is taken for an id.
const MAX_KEY_DIGITS: usize = 2;
/// What stands for a key that may be data, such as a path or an id.
const HIDDEN_KEY: &str = "*";

/// For example `{type: string, items: [{id: number}]}`.
pub fn shape(value: Json<'_>) -> String {
    shape_within(value, MAX_DEPTH)
}

fn shape_within(value: Json<'_>, depth: usize) -> String {
    if value.is_object() {
        format!("{{{}}}", if depth == 0 { "…".to_owned() } else { fields(value, depth - 1) })
    } else if value.is_array() {
        format!("[{}]", if depth == 0 { "…".to_owned() } else { items(value, depth - 1) })
    } else if value.is_string() {
        "string".to_owned()
    } else if value.is_true() || value.is_false() {
        "boolean".to_owned()
    } else if value.exists() {
        "number".to_owned()
    } else {
        "null".to_owned()
    }
}

fn fields(object: Json<'_>, depth: usize) -> String {
    let mut fields = Vec::new();
    for (key, value) in object.entries().take(MAX_KEYS) {
        let name = if is_field_name(key.raw_str()) { key.raw_str() } else { HIDDEN_KEY };
        let field = format!("{name}: {}", shape_within(value, depth));
        if !fields.contains(&field) {
            fields.push(field);
        }
    }
    fields.join(", ")
}

fn items(array: Json<'_>, depth: usize) -> String {
    let mut shapes = Vec::new();
    for item in array.items().take(MAX_ITEMS) {
        let shape = shape_within(item, depth);
        if shapes.len() < MAX_ITEM_SHAPES && !shapes.contains(&shape) {
            shapes.push(shape);
        }
    }
    shapes.join(" | ")
}

/// True if `key` looks like a name that a programmer chose. Objects are also used as maps, whose
/// keys are paths, ids or questions.
fn is_field_name(key: &str) -> bool {
    (1..=MAX_KEY_BYTES).contains(&key.len())
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$')
        && key.bytes().filter(u8::is_ascii_digit).count() <= MAX_KEY_DIGITS
}
