//! How often masking hides what is no secret in public transcripts.
//!
//! The corpus is other people's data, so it lives beside the checkout, in `../shared/corpus`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tooltrail_redact::Mask;

const MASKED: &str = "[masked]";
const LINES_FOR_EACH_MASK: usize = 10_000;

fn transcripts(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(transcripts(&path));
        } else if path.extension().is_some_and(|ending| ending == "jsonl" || ending == "json") {
            files.push(path);
        }
    }
    files
}

/// The lines of every string in a transcript's records.
fn decoded_lines(json: &[u8]) -> Vec<String> {
    let mut values: Vec<Value> = match serde_json::from_slice(json) {
        Ok(whole) => vec![whole],
        Err(_) => json.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice).collect(),
    };
    let mut lines = Vec::new();
    while let Some(value) = values.pop() {
        match value {
            Value::String(text) => lines.extend(text.lines().map(str::to_owned)),
            Value::Array(items) => values.extend(items),
            Value::Object(fields) => values.extend(fields.into_values()),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
    lines
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn under_one_line_in_ten_thousand_gets_a_mask() {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    let mut lines = 0;
    let mut masks = 0;
    for path in transcripts(&corpus) {
        let json = fs::read(&path).unwrap();
        let before = decoded_lines(&json);
        let after = decoded_lines(&Mask::default().apply(&json));
        assert_eq!(before.len(), after.len(), "{}", path.display());
        lines += before.len();
        for (before, after) in before.iter().zip(&after).filter(|(before, after)| before != after) {
            masks += after.matches(MASKED).count() - before.matches(MASKED).count();
            let same = before.chars().zip(after.chars()).take_while(|(a, b)| a == b).count();
            let around = |line: &str| -> String {
                line.chars().skip(same.saturating_sub(50)).take(110).collect()
            };
            println!("{:?} => {:?}", around(before), around(after));
        }
    }
    println!("{masks} masks in {lines} lines");
    assert!(masks * LINES_FOR_EACH_MASK < lines);
}
