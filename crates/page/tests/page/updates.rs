//! A page that follows a session record by record must end each step where a fresh page would start.

use std::collections::HashMap;

use serde_json::json;
use tooltrail_page::Outline;

use crate::support::{LiveSession, fixture, references};

/// The lines of all the files, each with its file's number, as if the files grew side by side.
fn interleave(files: &[String]) -> Vec<(usize, &str)> {
    let mut lines = Vec::new();
    for (file, text) in files.iter().enumerate() {
        let count = text.split_inclusive('\n').count();
        for (index, line) in text.split_inclusive('\n').enumerate() {
            let progress = index * 1000 / count;
            lines.push((progress, file, line));
        }
    }
    lines.sort_by_key(|&(progress, file, _)| (progress, file));
    lines.into_iter().map(|(_, file, line)| (file, line)).collect()
}

fn check(name: &str) {
    let mut live = LiveSession::default();
    let mut outline = Outline::default();
    let mut rows = Vec::new();
    let mut turns = Vec::new();
    let mut kept_parts = HashMap::new();
    for (step, (file, line)) in interleave(&fixture(name)).into_iter().enumerate() {
        live.append(file, line.as_bytes());
        let touched = live.session.take_first_changed().unwrap_or(usize::MAX);
        let page = live.page();
        let update = outline.update(&page, touched);
        rows.splice(update.first_row.., update.rows);
        turns.splice(update.first_turn.., update.turns);
        let whole = Outline::whole(&page);
        assert_eq!(
            json!([rows, turns, update.header]),
            json!([whole.rows, whole.turns, whole.header]),
            "{name} at {step}"
        );

        // A page keeps a part for as long as its revision holds, so the part must not change.
        let mut wanted = references(&json!(rows[rows.len().saturating_sub(3)..]));
        while let Some(reference) = wanted.pop() {
            let is_entry_card_or_thinking = reference.key.starts_with(['e', 'c', 't']);
            if !is_entry_card_or_thinking {
                continue;
            }
            let part = json!(page.load(std::slice::from_ref(&reference.key)).unwrap()[0].part);
            assert_ne!(part["kind"], "gone", "{name} at {step}: {reference:?}");
            wanted.extend(references(&part));
            let kept = kept_parts.entry(reference).or_insert_with(|| part.clone());
            assert_eq!(*kept, part, "{name} at {step}");
        }
    }
}

#[test]
fn updates_add_up_to_the_whole() {
    for name in ["claude", "claude-stream", "codex", "codex-direct", "pi"] {
        check(name);
    }
}
