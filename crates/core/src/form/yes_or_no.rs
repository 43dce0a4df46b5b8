//! A field that is true or false. It is published with those two labels, since each viewer has a
//! language of their own.

use crate::ask::Question;
use crate::words::Words;

pub fn is_yes_or_no(question: &Question) -> bool {
    question.options.iter().map(|option| option.label.as_str()).eq(["true", "false"])
}

/// Words `true` or `false` for a person. Any other text stays as it is.
pub fn yes_or_no_label(label: &str, words: &Words) -> String {
    match label {
        "true" => words.say("form.yes"),
        "false" => words.say("form.no"),
        other => other.to_owned(),
    }
}

/// The index of the option that a typed text means, if the question is such a field.
pub fn typed_yes_or_no(text: &str, question: &Question) -> Option<usize> {
    if !is_yes_or_no(question) {
        return None;
    }
    match text.trim_end_matches('.').to_lowercase().as_str() {
        "y" | "yes" | "true" => Some(0),
        "n" | "no" | "false" => Some(1),
        _ => None,
    }
}
