//! The errors of a model's service, as agents store them.

use crate::event::{Emit, Event, Notice};
use crate::json::Document;
use crate::state::Ending;

/// The sentence in a service's error, which agents often store as `429 {"error":{"message":…}}`.
pub fn error_text(error: &str) -> String {
    let (before, json) = error.split_at(error.find('{').unwrap_or(error.len()));
    let document = Document::parse(json);
    let root = document.root();
    match root.get("error").or(root).first_non_blank(&["message", "detail"]) {
        Some(message) => format!("{before}{message}"),
        None => error.trim().to_owned(),
    }
}

/// Shows a service's error, and ends the turn with it.
pub fn fail_turn(error: &str, emit: &mut Emit<'_>) {
    emit(Event::Notice(Notice::Error(error_text(error))));
    emit(Event::TurnEnded(Ending::Error));
}
