//! Any bytes give the same session however they are split, and every view of it can be drawn.
//! The seeds decide which agent's reader is reached.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use serde_json::{Value, json};
use tooltrail_core::{Lang, Transcript, passage};
use tooltrail_page::{Outline, Page};
use tooltrail_terminal::{Layout, Options};

fn read(bytes: &[u8], piece: usize) -> (Transcript, Vec<tooltrail_core::Entry>) {
    let (mut transcript, mut shown) = (Transcript::new(), Vec::new());
    transcript.group_page_sessions();
    for piece in bytes.chunks(piece) {
        transcript.feed(piece);
        let changes = transcript.changes(Lang::En);
        shown.splice(changes.first.., changes.entries);
    }
    (transcript, shown)
}

fn draw_page(transcript: &Transcript) {
    let page = Page::embedded(transcript, Lang::En);
    let (mut sent, mut seen) = (json!(Outline::whole(&page)).to_string(), Vec::new());
    loop {
        let named = sent.split(r#""key":""#).skip(1).filter_map(|rest| rest.split('"').next());
        let keys: Vec<String> =
            named.map(str::to_owned).filter(|key| !seen.contains(key)).collect();
        if keys.is_empty() {
            return;
        }
        sent = json!(page.load(&keys).expect("nothing is stale")).to_string();
        seen.extend(keys);
    }
}

fuzz_target!(|bytes: &[u8]| {
    let (mut whole, entries) = read(bytes, usize::MAX);
    assert_eq!(read(bytes, 1 + bytes.len() / 5).1, entries);
    if bytes.len().is_multiple_of(2) {
        whole.finish();
    }
    let (viewer, store) = (whole.viewer(Lang::En), whole.store());
    let _ = (
        viewer.transcript_summary(),
        viewer.background(store),
        viewer.doing(),
        whole.to_json(Lang::Zh),
    );
    passage::visit(viewer.session().log(0), store, |_| ()).expect("nothing is stale");
    let options = Options { width: 40, styled: true, highlight: false, expand: true, whole: false };
    let layout = Layout { viewer, store, options, reader: None, now: None };
    for entry in viewer.entries(None) {
        for line in layout.entry(&entry).expect("nothing is stale") {
            assert!(line.width() <= 40 && !line.text().contains(char::is_control), "{line:?}");
        }
    }
    draw_page(&whole);
});

fn change(value: &mut Value, pick: &mut impl FnMut(usize) -> usize) {
    match value {
        Value::Object(fields) if !fields.is_empty() && pick(8) > 0 => {
            let index = pick(fields.len());
            change(fields.values_mut().nth(index).expect("in range"), pick);
        }
        Value::Array(items) if !items.is_empty() && pick(8) > 0 => {
            let index = pick(items.len());
            match pick(6) {
                0 => items.push(items[index].clone()),
                _ => change(&mut items[index], pick),
            }
        }
        Value::String(text) if pick(4) > 0 => {
            let (mut bytes, length) = (text.clone().into_bytes(), text.len());
            bytes.resize(length + 64, 0);
            let length = fuzzer_mutate(&mut bytes, length, length + 64);
            *text = String::from_utf8_lossy(&bytes[..length]).into_owned();
        }
        _ => {
            let odd = json!([
                null,
                true,
                "",
                "应😀\u{1b}",
                0,
                -1,
                u32::MAX,
                i64::MAX,
                i64::MIN,
                u64::MAX,
                1e300,
                [],
                [{}],
                {}
            ]);
            *value = odd[pick(14)].clone();
        }
    }
}

// A change of bytes nearly always breaks a record's JSON, so most changes are of lines and values.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut state = u64::from(seed);
    let mut pick = |below: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % below
    };
    let text = String::from_utf8_lossy(&data[..size]).into_owned();
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    let (one, other) = (pick(lines.len()), pick(lines.len()));
    match (pick(12), serde_json::from_str(lines[one].trim_start_matches("data: "))) {
        (0, _) => lines.swap(one, other),
        (1, _) => lines.insert(one, lines[other].clone()),
        (2, _) => drop(lines.remove(one)),
        (3, _) | (_, Err(_)) => return fuzzer_mutate(data, size, max_size),
        (_, Ok(mut record)) => {
            change(&mut record, &mut pick);
            lines[one] = record.to_string();
        }
    }
    let changed = lines.join("\n");
    let length = changed.len().min(max_size);
    data[..length].copy_from_slice(&changed.as_bytes()[..length]);
    length
});
