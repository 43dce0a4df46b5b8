//! Finds the whole records at the end of a line that is not JSON.
//!
//! An agent that is killed while it writes leaves part of a record. When it goes on, it appends
//! the next record to the same line.

use std::ops::Range;

use super::value::Document;

/// Where each whole record is in `line`, in order. The first starts at 0 if nothing was torn.
pub fn whole_records_at_end(line: &str) -> Vec<Range<usize>> {
    let mut records = Vec::new();
    let mut rest = line.trim_ascii_end();
    // Lines that end in CR alone are a fault of the whole file, which is reported as such.
    if rest.contains('\r') {
        return records;
    }
    while let Some(start) = start_of_last_object(rest.as_bytes()) {
        let (before, object) = rest.split_at(start);
        let before = before.trim_ascii_end();
        if !is_record(object, before) {
            break;
        }
        records.push(start..rest.len());
        rest = before;
    }
    records.reverse();
    records
}

/// The position of the brace that matches the one with which `text` ends.
fn start_of_last_object(text: &[u8]) -> Option<usize> {
    if text.last() != Some(&b'}') {
        return None;
    }
    let mut depth = 0_usize;
    let mut is_in_string = false;
    for (at, &byte) in text.iter().enumerate().rev() {
        if byte == b'"' && !is_escaped(text, at) {
            is_in_string = !is_in_string;
        } else if !is_in_string && byte == b'}' {
            depth += 1;
        } else if !is_in_string && byte == b'{' {
            depth -= 1;
            if depth == 0 {
                return Some(at);
            }
        }
    }
    None
}

fn is_escaped(text: &[u8], at: usize) -> bool {
    text[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

fn is_record(object: &str, before: &str) -> bool {
    let document = Document::parse(object);
    let root = document.root();
    // Where a value could start, the object may be only the last whole part of the torn record.
    if can_precede_value(before) {
        let has = |key: &str| root.get(key).exists();
        return (has("type") && has("timestamp")) || has("jsonrpc");
    }
    // A brace inside a string can make the text between two strings look like a key.
    let first_key = root.entries().next().map_or("", |(key, _)| key.raw_str());
    first_key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '$')
}

fn can_precede_value(text: &str) -> bool {
    text.ends_with([':', ',', '['])
}

/// True if `line` ends in a whole record, and so cannot be the start of a longer one.
pub fn surely_ends_in_record(line: &str) -> bool {
    let last = whole_records_at_end(line).pop();
    last.is_some_and(|record| !can_precede_value(line[..record.start].trim_ascii_end()))
}
