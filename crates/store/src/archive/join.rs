//! Makes one transcript of two versions of it, so that a rewrite hides nothing that was there.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::Path;

use serde_json::{Map, Value};
use tooltrail_core::json::Document;

use super::compare::{Comparison, compare};
use super::layout::FileKind;

/// The keys by which a document tells apart the items that grow in place.
const GROWING_ITEM_KEYS: [&str; 2] = ["requestId", "messageId"];
const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// All of `old`, and then what `new` adds to it. `original` is the transcript's path.
pub fn join(original: &Path, old: Vec<u8>, new: Vec<u8>) -> Vec<u8> {
    match compare(FileKind::Transcript, &old, &new) {
        Comparison::NewHasAll => new,
        Comparison::NewAddsNothing => old,
        Comparison::Differ => match (document(&old), document(&new)) {
            (Some(old), Some(new)) => join_documents(old, new),
            _ if let (Some(old), Some(new)) = (list(&old), list(&new)) => {
                Value::from(join_lists(old, new)).to_string().into_bytes()
            }
            // The rows of a database have no extension. One that comes again is an update.
            _ => join_lines(&old, &new, original.extension().is_some()),
        },
    }
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

/// The text as one object, if it is a whole session in one document. That has its messages in a list.
fn document(text: &[u8]) -> Option<Map<String, Value>> {
    let object: Map<String, Value> = serde_json::from_slice(without_mark(text)).ok()?;
    object.values().any(Value::is_array).then_some(object)
}

/// Each list gets the items that it lacks, and each other field takes its new value.
fn join_documents(mut joined: Map<String, Value>, new: Map<String, Value>) -> Vec<u8> {
    for (key, value) in new {
        match (joined.get_mut(&key), value) {
            (Some(Value::Array(items)), Value::Array(new_items)) => {
                *items = join_lists(std::mem::take(items), new_items);
            }
            (_, value) => {
                joined.insert(key, value);
            }
        }
    }
    Value::Object(joined).to_string().into_bytes()
}

/// The text as one list, if it is a whole session's messages in one document.
fn list(text: &[u8]) -> Option<Vec<Value>> {
    serde_json::from_slice(without_mark(text)).ok()
}

/// An item that its agent fills in as it works takes the place of its earlier self.
fn join_lists(mut joined: Vec<Value>, mut new: Vec<Value>) -> Vec<Value> {
    let key_of = |item: &Value| GROWING_ITEM_KEYS.iter().find_map(|key| item.get(key)).cloned();
    new.retain(|item| !joined.contains(item));
    for item in new {
        let key = key_of(&item);
        match joined.iter_mut().find(|earlier| key.is_some() && key_of(earlier) == key) {
            Some(earlier) => *earlier = item,
            None => joined.push(item),
        }
    }
    joined
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    without_mark(text).split_inclusive(|&byte| byte == b'\n')
}

/// If `skips_edits`, a record that is only an edit of an old one is left out. Added at the end, it
/// would read as a second response, or as going back to that point.
fn join_lines(old: &[u8], new: &[u8], skips_edits: bool) -> Vec<u8> {
    let mut joined = Vec::with_capacity(old.len() + new.len());
    let mut unmatched = Counter::default();
    for line in lines(old) {
        let has_end = line.ends_with(b"\n");
        // Half a record would count as a bad line once another came after it.
        if has_end || serde_json::from_slice::<Value>(line).is_ok() {
            unmatched.add(line.trim_ascii());
            joined.extend_from_slice(line);
            if !has_end {
                joined.push(b'\n');
            }
        }
    }
    let mut added: Vec<&[u8]> = lines(new).collect();
    added.retain(|line| !unmatched.take(&line.trim_ascii()));
    if skips_edits {
        let time_of = |line| field(&Document::parse(&String::from_utf8_lossy(line)), "timestamp");
        let mut times = lines(old).filter_map(time_of);
        let first_time = times.next();
        let has_times = times.any(|time| Some(time) != first_time);
        let mut replaced = Counter::default();
        for line in lines(old).filter(|line| unmatched.take(&line.trim_ascii())) {
            if let Some(identity) = identity(line, has_times) {
                replaced.add(identity);
            }
        }
        added.retain(|line| !identity(line, has_times).is_some_and(|it| replaced.take(&it)));
    }
    joined.extend(added.concat());
    joined
}

/// What an edit leaves of a record: its type, and its id or else its time.
fn identity(line: &[u8], has_times: bool) -> Option<(Option<String>, String)> {
    let text = String::from_utf8_lossy(line);
    let record = Document::parse(&text);
    let id = field(&record, "uuid").or_else(|| field(&record, "id"));
    let id = id.or_else(|| field(&record, "timestamp").filter(|_| has_times))?;
    Some((field(&record, "type"), id))
}

fn field(record: &Document<'_>, name: &str) -> Option<String> {
    record.root().get(name).non_blank()
}

/// How many times each item has been added and not taken.
struct Counter<T>(HashMap<T, usize>);

impl<T> Default for Counter<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Eq + Hash> Counter<T> {
    fn add(&mut self, item: T) {
        *self.0.entry(item).or_default() += 1;
    }

    /// Returns false if there is none left.
    fn take(&mut self, item: &T) -> bool {
        let Some(count) = self.0.get_mut(item).filter(|count| **count > 0) else { return false };
        *count -= 1;
        true
    }
}
