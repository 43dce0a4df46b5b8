//! A page that follows a session record by record must end each step where a fresh page would start.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tooltrail_core::Lang;
use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::model::session::Session;
use tooltrail_core::view::Viewer;
use tooltrail_page::{Outline, Page};

/// A live session, and the bytes of each of its files.
#[derive(Default)]
struct Growing {
    session: Session,
    files: Vec<Vec<u8>>,
}

impl Growing {
    fn push(&mut self, file: usize, bytes: &[u8]) {
        while self.session.feeds().len() <= file {
            self.session.add_file();
        }
        self.files.resize(self.session.feeds().len(), Vec::new());
        self.files[file].extend(bytes);
        self.session.feeds_mut()[file].feed(bytes);
    }

    fn page(&self) -> Page<'_> {
        Page::new(Viewer::new(&self.session, Lang::En, true).grouping_pages(true), self)
    }
}

impl BodyStore for Growing {
    fn read(&self, file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        self.files.get(file).ok_or(Stale)?.read(0, range)
    }
}

fn transcripts(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| if path.is_dir() { transcripts(&path) } else { vec![path] };
    entries
        .flat_map(below)
        .filter(|path| path.extension().is_some_and(|end| end == "jsonl"))
        .collect()
}

/// Every reference to a card or an entry in `value`.
fn references(value: &Value) -> Vec<(String, u64)> {
    let own = value["key"]
        .as_str()
        .zip(value["rev"].as_u64())
        .filter(|(key, _)| key.starts_with(['e', 'c', 't']));
    let inner = value
        .as_array()
        .into_iter()
        .flatten()
        .chain(value.as_object().into_iter().flat_map(|fields| fields.values()));
    own.map(|(key, rev)| (key.to_owned(), rev))
        .into_iter()
        .chain(inner.flat_map(references))
        .collect()
}

/// `files` are a session's own and then its sub-agents'. They take turns to grow by a line.
fn check(files: &[PathBuf]) {
    let texts: Vec<Vec<u8>> = files.iter().map(|path| fs::read(path).unwrap()).collect();
    let numbered = texts.iter().enumerate().flat_map(|(file, text)| {
        let count = text.split_inclusive(|&byte| byte == b'\n').count();
        text.split_inclusive(|&byte| byte == b'\n')
            .enumerate()
            .map(move |(index, line)| (index * 1000 / count, file, line))
    });
    let mut lines: Vec<_> = numbered.collect();
    lines.sort_by_key(|(progress, file, _)| (*progress, *file));

    let (mut growing, mut outline) = (Growing::default(), Outline::default());
    let (mut rows, mut turns, mut parts) = (Vec::new(), Vec::new(), HashMap::new());
    for (step, (_, file, line)) in lines.into_iter().enumerate() {
        growing.push(file, line);
        let touched = growing.session.take_touched().unwrap_or(usize::MAX);
        let page = growing.page();
        let update = outline.update(&page, touched);
        rows.splice(update.first_row.., update.rows);
        turns.splice(update.first_turn.., update.turns);
        let whole = Outline::whole(&page);
        assert_eq!(
            json!([rows, turns, update.header]),
            json!([whole.rows, whole.turns, whole.header]),
            "{files:?} at {step}"
        );

        // A page keeps a part for as long as its revision holds, so the part must not change under it.
        let mut wanted = references(&json!(rows[rows.len().saturating_sub(3)..]));
        while let Some(reference) = wanted.pop() {
            let part = json!(page.load(std::slice::from_ref(&reference.0)).unwrap()[0].part);
            assert_ne!(part["kind"], "gone", "{files:?} at {step}: {reference:?}");
            wanted.extend(references(&part));
            assert_eq!(
                *parts.entry(reference).or_insert_with(|| part.clone()),
                part,
                "{files:?} at {step}"
            );
        }
    }
}

#[test]
fn updates_add_up_to_the_whole() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    check(
        &["session.jsonl", "session/subagents/agent-review.jsonl"]
            .map(|name| fixtures.join("claude").join(name)),
    );
    check(&[fixtures.join("claude/stream.jsonl")]);
    for folder in ["codex", "codex-direct", "pi"] {
        let mut files = transcripts(&fixtures.join(folder));
        files.sort();
        check(&files);
    }
}
