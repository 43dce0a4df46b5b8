//! Reads the checks in a call's row that another machine has sent. The public type can only be written.

use serde::{Deserialize, Deserializer};

use super::data::Check;
use crate::review::{CheckKind, CheckOutcome};

#[derive(Deserialize)]
struct ReceivedCheck {
    kind: CheckKind,
    command: String,
    outcome: CheckOutcome,
    passed: Option<u32>,
    failed: Option<u32>,
    skipped: Option<u32>,
}

pub fn checks<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Check>, D::Error> {
    let mut checks = Vec::new();
    for ReceivedCheck { kind, command, outcome, passed, failed, skipped } in
        Vec::deserialize(input)?
    {
        checks.push(Check {
            kind: kind.key(),
            command,
            outcome: outcome.key(),
            passed,
            failed,
            skipped,
        });
    }
    Ok(checks)
}
