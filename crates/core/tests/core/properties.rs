//! What holds for any input. The seed is fixed, so a run can be repeated.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tooltrail_core::json::Document;

use crate::records::claude::*;
use crate::support::{Read, jsonl, read, read_bytes};

static FIXTURES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let entries = |folder: &Path| {
        fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
    };
    let folders = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures"));
    let mut files: Vec<_> = folders
        .flat_map(|folder| entries(&folder))
        .flat_map(|path| if path.is_dir() { entries(&path).collect() } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|end| end == "jsonl"))
        .collect();
    files.sort();
    files.iter().map(|path| fs::read(path).unwrap()).collect()
});

fn everything(read: &Read) -> String {
    let cards: Vec<_> =
        read.cards().into_iter().map(|card| (card.head, card.state, card.body)).collect();
    format!("{} {cards:?}", read.json())
}

fn ids(value: &Value) -> Vec<String> {
    let inner = ["entries", "calls"]
        .into_iter()
        .filter_map(|list| value[list].as_array())
        .flatten()
        .flat_map(ids);
    value["id"].as_str().map(str::to_owned).into_iter().chain(inner).collect()
}

/// The length of the longest common subsequence, by the textbook table.
fn common(old: &[&str], new: &[&str]) -> usize {
    let mut row = vec![0; new.len() + 1];
    for line in old {
        let above = row.clone();
        for (index, other) in new.iter().enumerate() {
            row[index + 1] =
                if line == other { above[index] + 1 } else { above[index + 1].max(row[index]) };
        }
    }
    row[new.len()]
}

fn pointers(value: &Value, path: String) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (key.replace('/', "~1"), field)).collect()
        }
        _ => Vec::new(),
    };
    inner
        .into_iter()
        .flat_map(|(key, inner)| pointers(inner, format!("{path}/{key}")))
        .chain([path.clone()])
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_split_gives_the_same_session(file: Index, size in 1..3000_usize, first: Index) {
        let bytes = file.get(&FIXTURES);
        let (start, rest) = bytes.split_at(first.index(bytes.len()));
        let pieces = start.chunks(size).chain(rest.chunks(1 + size % 7));
        prop_assert_eq!(everything(&read_bytes(pieces).with_pages()), everything(&read_bytes([&**bytes]).with_pages()));
    }

    #[test]
    fn any_prefix_opens_and_has_no_call_that_the_whole_lacks(file: Index, end: Index, live: bool) {
        let bytes = file.get(&FIXTURES);
        let prefix = &bytes[..end.index(bytes.len())];
        let read = if live { read_bytes([prefix]).live() } else { read_bytes([prefix]) };
        prop_assert!(read.session.feeds()[0].agent().is_ok() || !prefix.contains(&b'\n'));
        prop_assert_eq!(&read.json()["session"]["bad_lines"], 0);
        let some = ids(&read.json());
        let all = ids(&read_bytes([&**bytes]).json());
        prop_assert!(all.starts_with(&some));
        prop_assert_eq!(read.cards().len(), some.len());
    }

    #[test]
    fn mistyped_fields_never_stop_the_reading(file: Index, changes in prop::collection::vec(any::<(Index, Index, Index)>(), 1..150)) {
        let odd = [json!(null), json!(""), json!("应<\u{1b}"), json!(-1), json!(u64::MAX), json!(1e300), json!(true), json!([]), json!([[null]]), json!({})];
        // A fixture may have a line that is not JSON.
        let lines = file.get(&FIXTURES).split(|&byte| byte == b'\n');
        let mut records: Vec<Value> = lines.filter_map(|line| serde_json::from_slice(line).ok()).collect();
        for (record, field, value) in changes {
            let record = record.get_mut(&mut records);
            let pointer = field.get(&pointers(record, String::new())).clone();
            *record.pointer_mut(&pointer).unwrap() = value.get(&odd).clone();
        }
        let read = read_bytes([&*jsonl(&records)]).with_pages();
        prop_assert_eq!(read.cards().len(), ids(&read.json()).len());
    }

    #[test]
    fn page_sessions_lose_no_call_and_show_none_twice(parts in prop::collection::vec((0..9_usize, 0..4_usize), 0..40), live: bool) {
        let mut records = vec![user("go")];
        let mut late = Vec::new();
        let mut acts = 0;
        for (index, (kind, ending)) in parts.into_iter().enumerate() {
            let id = format!("c{index}");
            acts += match kind {
                0 | 2 => 1,
                1 => 2,
                _ => 0,
            };
            records.push(match kind {
                0 => call(&id, "mcp__p__browser_click", json!({"target": "e1"})),
                1 => call(&id, "mcp__p__browser_fill_form", json!({"fields": [{}, {}]})),
                2 => call(&id, "Bash", json!({"command": "agent-browser back"})),
                3 => call(&id, "mcp__p__browser_snapshot", json!({})),
                4 => call(&id, "Bash", json!({"command": "make"})),
                5 => block(json!({"type": "thinking", "thinking": "hm"})),
                6 => block(json!({"type": "text", "text": " "})),
                7 => reply("so"),
                _ => user("more"),
            });
            match ending {
                _ if kind > 4 => {}
                0 => records.push(result(&id, "")),
                1 => records.push(failure(&id, "no")),
                2 => late.push(result(&id, "")),
                _ => {}
            }
        }
        let records = session(records.into_iter().chain(late));
        let [plain, grouped] = [read(&records), read(&records).with_pages()].map(|read| if live { read.live() } else { read }.json());
        prop_assert_eq!(ids(&grouped), ids(&plain));
        let steps = |report: &Value| report["entries"].as_array().unwrap().iter().filter_map(|entry| entry["steps"].as_array()).map(Vec::len).sum::<usize>();
        prop_assert_eq!((steps(&grouped), steps(&plain)), (acts, 0));
    }

    #[test]
    fn the_badge_agrees_with_an_independent_diff(texts in prop::array::uniform2(prop::collection::vec(select(&["a", "b", "c", "d", "+", "@@", " "][..]), 0..60))) {
        let [old, new] = &texts;
        let input = json!({"file_path": "a", "old_string": old.join("\n"), "new_string": new.join("\n")});
        let read = read(&session([call("a", "Edit", input), result("a", "")]));
        let summary = &read.json()["entries"][0]["summary"];
        let kept = common(old, new);
        prop_assert_eq!([&summary["added"], &summary["removed"]], [new.len() - kept, old.len() - kept]);
        let card = format!("{:?}", read.cards()[0].body);
        prop_assert_eq!([card.matches("Added").count(), card.matches("Removed").count()], [new.len() - kept, old.len() - kept]);
    }

    #[test]
    fn a_torn_record_is_json_only_if_serde_agrees(at: Index, length in 0..4_usize, put in select(&["", ",", ":", "\"", "{", "}", "[", "]", " ", "1", "-"][..])) {
        let mut text = r#"{"a":[1,-2.5e3,{"b":null},[]],"c":"d e","f":{},"g":true}"#.to_owned();
        let at = at.index(text.len());
        text.replace_range(at..(at + length).min(text.len()), put);
        prop_assert_eq!(!Document::parse(&text).root().raw().is_empty(), serde_json::from_str::<Value>(&text).is_ok(), "{}", text);
    }
}
