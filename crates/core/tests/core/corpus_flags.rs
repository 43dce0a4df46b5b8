//! Prints the flags of real transcripts, to be read against their commands.
//!
//! The corpus is other people's data, so it lives beside the checkout, in `../shared/corpus`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;
use tooltrail_core::view::EntryKind;

use crate::support::read_bytes;

#[test]
#[ignore = "needs ../shared"]
fn most_turns_of_real_sessions_have_no_flag() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    let files: BTreeMap<String, Value> =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let mut turn_count = 0;
    let mut flagged_count = 0;
    let mut counts_by_kind: BTreeMap<&str, usize> = BTreeMap::new();
    for name in files.keys().filter(|name| name.contains(".json")) {
        let read = read_bytes([&*fs::read(folder.join(name)).unwrap()]);
        let viewer = read.viewer();
        let entries = viewer.entries(None);
        for turn in entries.chunk_by(|_, next| !matches!(next.kind, EntryKind::Prompt { .. })) {
            let flags = viewer.turn_review(turn).flags;
            turn_count += 1;
            flagged_count += usize::from(!flags.is_empty());
            for flag in flags {
                *counts_by_kind.entry(flag.kind.key()).or_default() += 1;
                println!("{} | {name} | {}", flag.text, read.session.call(flag.call).id);
            }
        }
    }
    println!("{flagged_count} of {turn_count} turns have a flag: {counts_by_kind:?}");
    assert!(turn_count > 100 && flagged_count * 10 < turn_count);
}
