//! What the tests of ACP, AG-UI and the AI SDK share.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tooltrail_core::event::UnknownKind;
use tooltrail_core::{Lang, Transcript};

use crate::support::{Read, read, read_bytes};

pub fn fixture(name: &str) -> Read {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/streams").join(name);
    read_bytes([&*fs::read(path).unwrap()])
}

/// Reads records, and checks on the way that a live view of them is right after each.
#[track_caller]
pub fn follow(records: &[Value]) -> Read {
    let mut transcript = Transcript::new();
    let mut shown = Vec::new();
    for record in records {
        transcript.feed(format!("{record}\n").as_bytes());
        let changes = transcript.changes(Lang::En);
        shown.splice(changes.first.., changes.entries);
        assert_eq!(shown, transcript.entries(Lang::En), "after {record}");
    }
    read(records)
}

pub fn output(read: &Read, call: &str) -> String {
    read.session.call(read.session.find_call(call).unwrap()).output().text(read).unwrap()
}

pub fn is_rejected(read: &Read, call: &str) -> bool {
    read.session.call(read.session.find_call(call).unwrap()).is_rejected
}

/// The names of the records and blocks that the reader did not know.
pub fn unknowns(read: &Read) -> Vec<String> {
    let all = read.session.log(0).unknowns.iter();
    let mut names: Vec<_> =
        all.filter(|each| each.kind != UnknownKind::Tool).map(|each| each.name.clone()).collect();
    names.sort();
    names
}
