//! Compares the checks in real transcripts with labels that were made by reading them.
//!
//! The corpus is other people's data, so it lives beside the checkout, in `../shared`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use tooltrail_core::review::CheckOutcome;

use crate::check_samples::Label;
use crate::support::read_bytes;

#[derive(Deserialize)]
struct LabelledCall {
    file: String,
    call: String,
    checks: Vec<Label>,
}

#[test]
#[ignore = "needs the corpus"]
fn checks_in_real_sessions_read_as_they_are_labelled() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let mut files: BTreeMap<String, Vec<LabelledCall>> = BTreeMap::new();
    for line in fs::read_to_string(shared.join("checks/corpus.jsonl")).unwrap().lines() {
        let call: LabelledCall = serde_json::from_str(line).unwrap();
        files.entry(call.file.clone()).or_default().push(call);
    }
    let (mut labelled, mut right, mut false_passes) = (0, 0, 0);
    let (mut others, mut mistaken) = (0, 0);
    // The core reads files, and not databases.
    files.retain(|file, _| !file.ends_with(".db"));
    for (file, calls) in files {
        let read = read_bytes([&*fs::read(shared.join("corpus").join(&file)).unwrap()]);
        for LabelledCall { call: id, checks: labels, .. } in calls {
            let call = read.session.call(read.session.find_call(&id).expect(&id));
            // The commands of a code-mode script are calls inside it.
            let nested = call.nested.iter().map(|&index| &read.session.log(0).calls[index]);
            let findings = nested.chain([call]).filter_map(|call| call.findings());
            let found: Vec<_> = findings.flat_map(|findings| &findings.checks).collect();
            let outcomes: Vec<CheckOutcome> = found.iter().map(|check| check.outcome).collect();
            let expected: Vec<CheckOutcome> = labels.iter().map(|label| label.outcome).collect();
            if outcomes != expected {
                println!("{file} {id}: {outcomes:?}, not {expected:?}");
            }
            labelled += labels.len();
            others += usize::from(labels.is_empty());
            mistaken += usize::from(labels.is_empty() && !found.is_empty());
            for pair in outcomes.into_iter().zip(expected) {
                right += usize::from(pair.0 == pair.1);
                false_passes += usize::from(pair == (CheckOutcome::Passed, CheckOutcome::Failed));
            }
        }
    }
    println!("{right} of {labelled} outcomes are right.");
    println!("{mistaken} of {others} other commands are taken for checks.");
    assert_eq!(false_passes, 0);
    assert!(right * 100 >= labelled * 95 && mistaken * 50 < others);
}
