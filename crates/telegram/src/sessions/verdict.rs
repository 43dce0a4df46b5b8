//! What the chat is told about whether a turn's work holds up.

use tooltrail_core::review::WorkVerdict;
use tooltrail_core::view::Viewer;
use tooltrail_core::view::review::{Review, Topic};

use crate::markup::Text;
use crate::masking::masked;
use crate::messages;

/// The verdict of a turn that has ended, and the lines that say why. It is empty if there is none.
pub fn of_turn(viewer: &Viewer<'_>, turn: usize) -> Text {
    let review = viewer.turn_review(&viewer.turn_entries(turn..turn + 1));
    match &review.verdict {
        Some(chip) => messages::verdict(chip, &reasons(&review, chip.verdict)),
        None => Text::default(),
    }
}

/// The lines on its checks, unless those have passed, and its flags.
fn reasons(review: &Review, verdict: WorkVerdict) -> Vec<String> {
    // A line cuts a long command short, and a secret that has been cut is no longer recognised.
    let has_secret = review.checks.iter().any(|check| masked(&check.command) != check.command);
    let mut reasons = Vec::new();
    for section in &review.sections {
        let is_reason = match section.topic {
            Topic::Checks => verdict != WorkVerdict::Passed,
            Topic::LookAt => true,
            Topic::Changed | Topic::Git => false,
        };
        if !is_reason {
            continue;
        }
        for line in &section.lines {
            let text: String = line.iter().map(|fact| masked(&fact.text)).collect();
            if !(has_secret && text.contains('…')) {
                reasons.push(text);
            }
        }
    }
    reasons
}
