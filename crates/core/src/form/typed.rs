//! Reads the text that was typed into a field.

use std::cmp::Ordering;

use jiff::Timestamp;
use jiff::civil::Date;
use serde_json::{Number, Value};
use url::Url;

use crate::ask::TextFormat;

/// The value to send for `text`. Returns `None` if the text is not of that format.
pub fn value(text: &str, format: Option<TextFormat>) -> Option<Value> {
    let is_valid = match format {
        Some(TextFormat::Integer) => return text.parse::<i64>().ok().map(Value::from),
        Some(TextFormat::Number) => return number(text).map(Value::Number),
        Some(TextFormat::List) => return Some(list_items(text).collect()),
        Some(TextFormat::Email) => is_email(text),
        Some(TextFormat::Uri) => !text.contains(char::is_whitespace) && Url::parse(text).is_ok(),
        Some(TextFormat::Date) => is_date(text),
        Some(TextFormat::DateTime) => is_date_time(text),
        None => true,
    };
    is_valid.then(|| text.into())
}

pub fn list_items(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '，']).map(str::trim).filter(|item| !item.is_empty())
}

/// Compares two numbers, exactly if both are whole. Returns `None` if either is not a number.
pub fn compare(left: &str, right: &str) -> Option<Ordering> {
    if let (Ok(left), Ok(right)) = (left.parse::<i128>(), right.parse::<i128>()) {
        return Some(left.cmp(&right));
    }
    left.parse::<f64>().ok()?.partial_cmp(&right.parse().ok()?)
}

fn number(text: &str) -> Option<Number> {
    match text.parse::<i64>() {
        Ok(whole) => Some(whole.into()),
        Err(_) => Number::from_f64(text.parse().ok()?),
    }
}

fn is_email(text: &str) -> bool {
    let Some((name, domain)) = text.split_once('@') else { return false };
    let is_name_part = |part: &str| {
        !part.is_empty()
            && part.chars().all(|c| c.is_alphanumeric() || "!#$%&'*+-/=?^_`{|}~".contains(c))
    };
    let is_domain_part =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '-');
    name.split('.').all(is_name_part) && domain.split('.').all(is_domain_part)
}

/// jiff also reads the other forms of ISO 8601, which a schema's `date` does not allow.
fn is_date(text: &str) -> bool {
    has_shape(text, "0000-00-00") && text.parse::<Date>().is_ok()
}

/// A schema's `date-time` is that of RFC 3339, which needs the seconds and an offset.
fn is_date_time(text: &str) -> bool {
    const START: &str = "0000-00-00T00:00:00";
    let Some((start, rest)) = text.split_at_checked(START.len()) else { return false };
    let offset = rest.trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
    has_shape(start, START)
        && ["Z", "+00:00", "-00:00"].iter().any(|shape| has_shape(offset, shape))
        && text.parse::<Timestamp>().is_ok()
}

/// In `shape`, a zero stands for any digit.
fn has_shape(text: &str, shape: &str) -> bool {
    text.len() == shape.len()
        && text.bytes().zip(shape.bytes()).all(|(byte, wanted)| match wanted {
            b'0' => byte.is_ascii_digit(),
            _ => byte.eq_ignore_ascii_case(&wanted),
        })
}
