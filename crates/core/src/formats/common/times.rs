//! Times, as agents write them.

use std::ops::Range;

use crate::event::{Emit, Event, Millis};
use crate::json::Json;

/// From 1970 until about the year 6400. A number outside this is not a time.
const PLAUSIBLE_MILLIS: Range<Millis> = 0..1 << 47;

/// A time that is written as text, or in milliseconds.
pub fn time(value: Json<'_>) -> Option<Millis> {
    match value.str() {
        Some(text) => Some(text.parse::<jiff::Timestamp>().ok()?.as_millisecond()),
        None => value.number().filter(|millis| PLAUSIBLE_MILLIS.contains(millis)),
    }
}

/// Sets the time of the events that follow, if `value` is a time.
pub fn emit_time(value: Json<'_>, emit: &mut Emit<'_>) {
    if let Some(now) = time(value) {
        emit(Event::Clock(now));
    }
}

/// The same, for a time that is written in seconds.
pub fn emit_seconds(value: Json<'_>, emit: &mut Emit<'_>) {
    let millis = value.number::<f64>().map(|seconds| (seconds * 1000.0) as Millis);
    if let Some(now) = millis.filter(|millis| PLAUSIBLE_MILLIS.contains(millis)) {
        emit(Event::Clock(now));
    }
}
