//! The wall clock, for times that are shown, stored, or compared with those in a transcript.
//!
//! The wall clock can be set back. To measure how long something has taken, use
//! [`Instant`].

use std::time::{Instant, SystemTime};

use jiff::civil::Date;
use jiff::fmt::temporal::DateTimeParser;
pub use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

/// A time, in milliseconds since the Unix epoch.
pub type Millis = i64;

pub fn now() -> Millis {
    millis(SystemTime::now())
}

pub fn millis(time: SystemTime) -> Millis {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis)
}

/// The time of an earlier moment, by the wall clock as it is set now.
pub fn time_of(moment: Instant) -> Millis {
    now() - moment.elapsed().as_millis() as Millis
}

/// When today began, in the local time zone.
pub fn midnight() -> Millis {
    ZonedDateTime::now().start_of_day().map_or(0, |start| start.timestamp().as_millisecond())
}

pub fn timestamp(time: Millis) -> Timestamp {
    Timestamp::from_millisecond(time).unwrap_or_default()
}

/// The local date and time, to the minute.
pub fn local(time: Millis) -> String {
    timestamp(time).to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

/// The zone with a name such as `Asia/Tokyo` or `+09:00`, or this computer's if the name is empty.
pub fn zone(name: &str) -> Option<TimeZone> {
    match name {
        "" => Some(TimeZone::system()),
        // This one is known even where there is no database of zones.
        "UTC" | "utc" => Some(TimeZone::UTC),
        _ if name.starts_with(['+', '-']) => DateTimeParser::new().parse_time_zone(name).ok(),
        _ => TimeZone::get(name).ok(),
    }
}

/// The name of a zone, if it has one, and its present offset such as `+09:00`. Another computer may
/// know only the second.
pub fn names_of(zone: &TimeZone) -> Vec<String> {
    let offset = Timestamp::now().to_zoned_datetime(zone.clone()).strftime("%:z").to_string();
    zone.iana_name().map(str::to_owned).into_iter().chain([offset]).collect()
}

/// The first and last moment that `text` names: a date in `zone`, an exact time, or an age such as `3d`.
pub fn period(text: &str, zone: &TimeZone) -> Option<(Millis, Millis)> {
    if let Ok(day) = Date::strptime("%Y-%m-%d", text).or_else(|_| Date::strptime("%Y%m%d", text)) {
        return Some((start_of(day, zone)?, start_of(day.tomorrow().ok()?, zone)? - 1));
    }
    let moment = text.parse::<Timestamp>().ok().or_else(|| ago(text))?.as_millisecond();
    Some((moment, moment))
}

fn start_of(day: Date, zone: &TimeZone) -> Option<Millis> {
    Some(zone.to_timestamp(day.into()).ok()?.as_millisecond())
}

fn ago(age: &str) -> Option<Timestamp> {
    let span = age.parse::<Span>().ok()?.abs();
    Some(ZonedDateTime::now().checked_sub(span).ok()?.timestamp())
}
