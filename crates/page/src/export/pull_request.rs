//! Writes a session's review as Markdown, for the description of a pull request.
//!
//! Invariant: text from the transcript cannot leave its place. It is escaped, or in a code span.

use tooltrail_core::view::review::{Review, ReviewLine};
use tooltrail_core::words::Words;

use super::escape;

/// The verdict as a heading, and under it a list for each topic.
pub fn review_markdown(review: &Review, words: &Words) -> String {
    let mut blocks = Vec::new();
    if let Some(chip) = &review.verdict {
        blocks.push(format!("### {}", escape::line(&chip.label)));
    }
    if review.sections.is_empty() {
        blocks.push(escape::line(&words.say("page.nothing-to-review")));
    }
    for section in &review.sections {
        blocks.push(format!("**{}**", escape::line(&section.heading)));
        let items: Vec<String> = section.lines.iter().map(list_item).collect();
        blocks.push(items.join("\n"));
    }
    blocks.join("\n\n") + "\n"
}

/// Text is escaped a run at a time, since two harmless pieces could be markup together.
fn list_item(facts: &ReviewLine) -> String {
    let mut item = String::new();
    for run in facts.chunk_by(|one, next| one.is_code == next.is_code) {
        let text: String = run.iter().map(|fact| fact.text.as_str()).collect();
        if run[0].is_code {
            item += &escape::code_span(&text);
        } else if item.is_empty() {
            item += &escape::text(text.trim_start());
        } else {
            item += &escape::text(&text);
        }
    }
    format!("- {item}")
}
