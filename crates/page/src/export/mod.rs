//! A session as one file: a page that works offline, or Markdown.

mod escape;
mod html;
mod markdown;
mod pull_request;
mod reply;

use tooltrail_core::Lang;
use tooltrail_core::body::Stale;
use tooltrail_core::model::log::Log;
use tooltrail_core::model::thread::Block;

use crate::Page;
pub use pull_request::review_markdown;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Html,
    Md,
}

/// The file, in pieces that follow one another.
pub fn write(page: Page<'_>, format: Format, lang: Lang) -> Result<Vec<String>, Stale> {
    match format {
        Format::Html => html::write(page, lang),
        Format::Md => Ok(vec![markdown::write(&page)?]),
    }
}

/// Says what was masked in an export, and that masking can miss. `secrets` has the id of each kind of
/// secret that was masked, and how many there were.
pub fn masking_report(
    page: Page<'_>,
    format: Format,
    secrets: &[(&str, usize)],
    hid_home: bool,
) -> String {
    let words = page.viewer.words;
    let total = secrets.iter().map(|(_, count)| count).sum();
    let mut sentences = vec![words.counted("export.secrets", total)];
    if total > 0 {
        let kinds: Vec<String> = secrets
            .iter()
            .map(|(kind, count)| words.counted(&format!("secret-kind.{kind}"), *count))
            .collect();
        let list = kinds.join(&words.say("export.separator"));
        sentences.push(words.with("export.kinds", &[("list", list.into())]));
    }
    if hid_home {
        sentences.push(words.say("export.home"));
    }
    sentences.push(words.say("export.can-miss"));
    if format == Format::Html && page.viewer.session().logs().any(|(_, log)| has_images(log)) {
        sentences.push(words.say("export.images"));
    }
    sentences.join(" ")
}

fn has_images(log: &Log) -> bool {
    let mut blocks = log.threads.iter().flat_map(|thread| &thread.blocks);
    log.calls.iter().flat_map(|call| &call.outcome).any(|outcome| !outcome.images.is_empty())
        || blocks.any(|block| matches!(block, Block::Prompt(prompt) if !prompt.images.is_empty()))
}
