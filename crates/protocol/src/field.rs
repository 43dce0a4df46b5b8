//! What a form's schema demands of the reply to one of its fields.

use serde::{Deserialize, Serialize};

use crate::answer::Reply;

/// The limits of a number are kept as the schema wrote them, so that none is rounded.
#[derive(Clone, Debug, Default, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default)]
pub struct FieldRules {
    pub is_required: bool,
    /// The reply that the field starts with.
    pub default: Reply,
    pub format: Option<TextFormat>,
    pub minimum: Option<String>,
    pub maximum: Option<String>,
    pub exclusive_minimum: Option<String>,
    pub exclusive_maximum: Option<String>,
    /// A length counts characters, or the items of a [`TextFormat::List`].
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    /// A regular expression, in JavaScript's syntax, that must match somewhere in the text.
    pub pattern: Option<String>,
}

/// What the text that is typed into a field stands for.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TextFormat {
    Integer,
    Number,
    Email,
    Uri,
    Date,
    DateTime,
    /// Items with commas between them.
    List,
}
