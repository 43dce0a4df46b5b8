//! Hides the values that were typed into password fields.
//!
//! A value that could be an ordinary word, such as `test`, is hidden only in the
//! calls of browser tools. Hiding it everywhere would spoil the session, and give it away.

use std::sync::Arc;

use url::form_urlencoded::byte_serialize;

pub const MASK: &str = "••••••";
/// A shorter password counts as an ordinary word, whatever is in it.
const MIN_DISTINCTIVE_CHARS: usize = 6;
/// A password this long is not an ordinary word, even if it is all lower-case letters.
const ALWAYS_DISTINCTIVE_BYTES: usize = 12;

/// One way in which a password may be written.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Spelling {
    text: String,
    /// The password could be an ordinary word.
    is_word: bool,
}

/// Every spelling of each password, longest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Secrets(Arc<[Spelling]>);

impl Secrets {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The number of spellings.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|spelling| spelling.text.as_str())
    }

    pub fn of(password: &str) -> Self {
        let is_word = could_be_word(password);
        let mut spellings = Vec::new();
        for quoted in quoted_spellings(password) {
            // It may be in a JSON string, and that in another.
            let in_json = escape_for_json(&quoted);
            let in_nested_json = escape_for_json(&in_json);
            for text in [quoted, in_json, in_nested_json] {
                if !text.trim().is_empty() {
                    spellings.push(Spelling { text, is_word });
                }
            }
        }
        Self::from_unsorted(spellings)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::from_unsorted([&*self.0, &*other.0].concat())
    }

    /// The passwords that are not ordinary words, and so are hidden outside browser calls too.
    pub fn distinctive(&self) -> Self {
        Self(self.0.iter().filter(|spelling| !spelling.is_word).cloned().collect())
    }

    fn from_unsorted(mut spellings: Vec<Spelling>) -> Self {
        spellings.sort_by(|a, b| b.text.len().cmp(&a.text.len()).then_with(|| b.text.cmp(&a.text)));
        spellings.dedup();
        Self(spellings.into())
    }

    /// Replaces each password in `text` with the mask.
    pub fn hide(&self, text: &mut String) {
        for spelling in self.0.iter() {
            spelling.hide(text);
        }
    }
}

impl Spelling {
    fn hide(&self, text: &mut String) {
        let mut hidden = String::new();
        let mut copied_up_to = 0;
        for (start, _) in text.match_indices(&self.text) {
            let end = start + self.text.len();
            if self.is_word && is_inside_word(&text[..start], &text[end..]) {
                continue;
            }
            hidden.push_str(&text[copied_up_to..start]);
            hidden.push_str(MASK);
            copied_up_to = end;
        }
        if copied_up_to > 0 {
            *text = hidden + &text[copied_up_to..];
        }
    }
}

/// True if the text between `before` and `after` is only part of a longer word.
fn is_inside_word(before: &str, after: &str) -> bool {
    // In JSON a word can follow `\n`, whose `n` is not part of it.
    let joins_before = before.ends_with(char::is_alphanumeric) && !before.ends_with("\\n");
    joins_before || after.starts_with(char::is_alphanumeric)
}

fn could_be_word(password: &str) -> bool {
    let is_short = password.chars().count() < MIN_DISTINCTIVE_CHARS;
    let is_lower_case = password.chars().all(|c| c.is_ascii_lowercase());
    (is_short || is_lower_case) && password.len() < ALWAYS_DISTINCTIVE_BYTES
}

/// The password as it is, and as it is written in a URL, a script, YAML and the shell.
fn quoted_spellings(password: &str) -> [String; 7] {
    let in_query: String = byte_serialize(password.as_bytes()).collect();
    let in_path = in_query.replace('+', "%20");
    let escaped = password.replace('\\', "\\\\");
    let in_script = escaped.replace('\'', "\\'");
    let in_yaml = password.replace('\'', "''");
    let in_double_quotes = escaped.replace('"', "\\\"").replace('$', "\\$").replace('`', "\\`");
    let in_single_quotes = password.replace('\'', r"'\''");
    [password.to_owned(), in_query, in_path, in_script, in_yaml, in_double_quotes, in_single_quotes]
}

/// `text` as it is written between the quotes of a JSON string.
fn escape_for_json(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
