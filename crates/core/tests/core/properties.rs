//! What holds for any input. The seed is fixed, so a run can be repeated.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tooltrail_core::formats::Agent;
use tooltrail_core::json::Document;
use tooltrail_core::model::call::Call;
use tooltrail_core::{Lang, Transcript};

use crate::records::claude::*;
use crate::support::{Read, jsonl, read, read_bytes};

static FIXTURES: LazyLock<Vec<Sample>> = LazyLock::new(|| samples_in("../../fixtures"));

/// A transcript in any layout: lines, server-sent events, or one document.
struct Sample {
    name: String,
    bytes: Vec<u8>,
    agent: Agent,
}

/// Every transcript under `folder`, which is relative to the crate.
fn samples_in(folder: &str) -> Vec<Sample> {
    let mut samples = Vec::new();
    let mut paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path
            .extension()
            .is_some_and(|end| end == "jsonl" || end == "json" || end == "sse")
        {
            let bytes = fs::read(&path).unwrap();
            if let Ok(agent) = read_bytes([&*bytes]).session.feeds()[0].agent() {
                samples.push(Sample { name: path.display().to_string(), bytes, agent });
            }
        }
    }
    samples.sort_by(|a, b| a.name.cmp(&b.name));
    samples
}

impl Sample {
    /// The sample as one JSON value, if it is laid out over many lines.
    fn document(&self) -> Option<Value> {
        let text = String::from_utf8_lossy(&self.bytes);
        let text = text.trim_start_matches('\u{FEFF}').trim();
        serde_json::from_str(text).ok().filter(|_| text.contains('\n'))
    }

    fn records(&self) -> Vec<Value> {
        match self.document() {
            Some(Value::Array(records)) => records,
            Some(record) => vec![record],
            // A sample may have a line that is not JSON.
            None => {
                let text = String::from_utf8_lossy(&self.bytes);
                let lines = text.lines().map(|line| line.trim_start_matches("data:"));
                lines.filter_map(|line| serde_json::from_str(line).ok()).collect()
            }
        }
    }

    /// Feeds the first `first` bytes in pieces of `size`, and the rest in pieces of `later_size`.
    #[track_caller]
    fn check_split(&self, first: usize, size: usize, later_size: usize) {
        let (start, rest) = self.bytes.split_at(first);
        let split = read_bytes(start.chunks(size).chain(rest.chunks(later_size))).with_pages();
        let whole = read_bytes([&*self.bytes]).with_pages();
        assert!(
            everything(&split) == everything(&whole),
            "{}, split at {first}, {size}, {later_size}",
            self.name
        );
    }

    #[track_caller]
    fn check_each_call_is_shown_once(&self) {
        for read in [read_bytes([&*self.bytes]), read_bytes([&*self.bytes]).with_pages().live()] {
            let mut shown = ids(&read.json());
            shown.sort();
            assert_eq!(shown, made_calls(&read), "{}", self.name);
        }
    }
}

/// The ids of the calls that the agent made and did not take back, in sorted order.
fn made_calls(read: &Read) -> Vec<String> {
    let mut ids: Vec<_> =
        standing_calls(read).filter(|call| !call.is_implied).map(|call| call.id.clone()).collect();
    ids.sort();
    ids
}

fn standing_calls(read: &Read) -> impl Iterator<Item = &Call> {
    let log = read.session.log(0);
    let standing = log
        .calls
        .iter()
        .enumerate()
        .filter(|(index, call)| log.find_call(&call.id) == Some(*index));
    standing.map(|(_, call)| call)
}

/// How many cards there should be. A call that is only implied has a card, but is not in the JSON.
fn card_count(read: &Read) -> usize {
    ids(&read.json()).len() + standing_calls(read).filter(|call| call.is_implied).count()
}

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

#[test]
fn the_fixtures_have_every_format_and_every_layout() {
    for agent in Agent::ALL {
        assert!(FIXTURES.iter().any(|sample| sample.agent == agent), "{}", agent.name());
    }
    for end in ["jsonl", "json", "sse"] {
        assert!(FIXTURES.iter().any(|sample| sample.name.ends_with(end)), "{end}");
    }
}

#[test]
fn every_fixture_reads_the_same_in_small_pieces_and_shows_each_call_once() {
    for sample in FIXTURES.iter() {
        sample.check_split(sample.bytes.len() / 2, 1, 13);
        sample.check_each_call_is_shown_once();
    }
}

mod corpus {
    use super::samples_in;

    #[test]
    #[ignore = "needs ../shared/corpus"]
    fn every_transcript_reads_the_same_in_pieces_and_shows_each_call_once() {
        let samples = samples_in("../../../shared/corpus");
        assert!(!samples.is_empty());
        for (number, sample) in samples.iter().enumerate() {
            sample.check_split(sample.bytes.len().min(4096), 1 + number % 7, 997 + number);
            sample.check_each_call_is_shown_once();
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_split_gives_the_same_session(file: Index, size in 1..3000_usize, first: Index) {
        let sample = file.get(&FIXTURES);
        sample.check_split(first.index(sample.bytes.len()), size, 1 + size % 7);
    }

    #[test]
    fn any_prefix_opens_and_has_no_call_that_the_whole_lacks(file: Index, end: Index, live: bool) {
        let sample = file.get(&FIXTURES);
        let prefix = &sample.bytes[..end.index(sample.bytes.len())];
        let read = if live { read_bytes([prefix]).live() } else { read_bytes([prefix]) };
        let has_record = sample.document().is_none() && prefix.windows(2).any(|pair| pair == b"}\n");
        prop_assert!(read.session.feeds()[0].agent().is_ok() || !has_record, "{}", sample.name);
        let whole = read_bytes([&*sample.bytes]);
        prop_assert!(read.session.log(0).bad_lines <= whole.session.log(0).bad_lines);
        let all_ids = |read: &Read| read.session.log(0).calls.iter().map(|call| call.id.clone()).collect::<Vec<_>>();
        prop_assert!(all_ids(&whole).starts_with(&all_ids(&read)), "{}", sample.name);
        let mut shown = ids(&read.json());
        shown.sort();
        prop_assert_eq!(shown, made_calls(&read), "{}", sample.name);
        prop_assert_eq!(read.cards().len(), card_count(&read), "{}", sample.name);
    }

    /// Records that are lost, repeated or out of order may give any session, but a live view of it is right.
    #[test]
    fn changes_add_up_for_a_protocols_records_in_any_order(file: Index, picks in prop::collection::vec(any::<(Index, bool)>(), 1..60)) {
        let streams: Vec<_> = FIXTURES.iter().filter(|sample| sample.name.contains("streams")).collect();
        let records = file.get(&streams).records();
        let mut transcript = Transcript::new();
        let mut shown = Vec::new();
        let mut next = 0;
        for (index, jumps) in picks {
            transcript.feed(format!("{}\n", records[next]).as_bytes());
            let changes = transcript.changes(Lang::En);
            shown.splice(changes.first.., changes.entries);
            prop_assert_eq!(&shown, &transcript.entries(Lang::En));
            next = if jumps { index.index(records.len()) } else { (next + 1) % records.len() };
        }
    }

    #[test]
    fn mistyped_fields_never_stop_the_reading(file: Index, changes in prop::collection::vec(any::<(Index, Index, Index)>(), 1..150)) {
        let odd = [json!(null), json!(""), json!("应<\u{1b}"), json!(-1), json!(u64::MAX), json!(1e300), json!(true), json!([]), json!([[null]]), json!({})];
        let mut records = file.get(&FIXTURES).records();
        for (record, field, value) in changes {
            let record = record.get_mut(&mut records);
            let pointer = field.get(&pointers(record, String::new())).clone();
            *record.pointer_mut(&pointer).unwrap() = value.get(&odd).clone();
        }
        let read = read_bytes([&*jsonl(&records)]).with_pages();
        prop_assert_eq!(read.cards().len(), card_count(&read));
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
