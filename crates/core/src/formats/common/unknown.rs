//! Reports what a reader does not know. A reader lists by name the records that it knows and does
//! not show, so that all others arrive here.

use crate::event::{Emit, Event, Notice, UnknownKind};
use crate::json::Json;

/// Counts a record. `name` is its type, with any subtype after a slash.
pub fn record(name: &str, record: Json<'_>, emit: &mut Emit<'_>) {
    emit(Event::Unknown { kind: UnknownKind::Record, name, sample: record });
}

/// Counts a part of a message, and shows that something is missing there.
pub fn block(name: &str, block: Json<'_>, emit: &mut Emit<'_>) {
    emit(Event::Unknown { kind: UnknownKind::Block, name, sample: block });
    emit(Event::Notice(Notice::Unknown(name.to_owned())));
}
