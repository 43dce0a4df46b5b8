//! How many of the made-up secrets are masked, and that what only looks like one is left.

use serde_json::{Value, json};
use tooltrail_redact::Mask;

use crate::samples::{FRAMINGS, Values, forms};

/// A secret has leaked if this many of its characters are left in a row.
const LEAK_CHARS: usize = 5;

/// Masks the text in a record, as an export does.
fn masked_in_record(text: &str) -> String {
    let record = json!({"type": "tool_result", "content": text}).to_string();
    let masked: Value = serde_json::from_slice(&Mask::default().apply(record.as_bytes())).unwrap();
    masked["content"].as_str().unwrap().to_owned()
}

fn has_leaked(secret: &str, masked: &str, expected: &str) -> bool {
    let mut pieces = (LEAK_CHARS..=secret.len()).map(|end| &secret[end - LEAK_CHARS..end]);
    pieces.any(|piece| masked.contains(piece) && !expected.contains(piece))
}

/// Prints each leak, and returns the share of the secrets that are masked.
fn share_masked(file: &str) -> f64 {
    let mut values = Values::default();
    let mut total = 0;
    let mut leaks = 0;
    for form in forms(file) {
        for frame in FRAMINGS {
            let sample = values.sample(form);
            let text = frame(&sample.text);
            let masked = masked_in_record(&text);
            assert_eq!(masked.lines().count(), text.lines().count(), "{text}");
            total += sample.secrets.len();
            for secret in &sample.secrets {
                if has_leaked(secret, &masked, &sample.expected) {
                    leaks += 1;
                    println!("leaked: {masked:?}");
                }
            }
        }
    }
    println!("{} of {total} secrets in {} forms are masked", total - leaks, forms(file).count());
    f64::from((total - leaks) as u32) / f64::from(total as u32)
}

#[test]
fn nearly_all_secrets_are_masked() {
    assert!(share_masked(include_str!("cases/secrets.txt")) >= 0.98);
}

#[test]
fn look_alikes_are_left() {
    let mut values = Values::default();
    let mut changed = Vec::new();
    for form in forms(include_str!("cases/look-alikes.txt")) {
        for frame in FRAMINGS {
            let text = frame(&values.sample(form).text);
            let masked = masked_in_record(&text);
            if masked != text {
                changed.push(format!("{text:?} became {masked:?}"));
                break;
            }
        }
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}
