//! Writes the page with every part of a session inside it.
//!
//! Parts are lines of `key`, `parent` and JSON, apart by tabs, in the order of
//! the page. The page parses one only when it comes into view, so a long
//! session opens at once.

use std::fmt::Write as _;

use base64::Engine as _;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use tooltrail_core::Lang;
use tooltrail_core::body::Stale;
use tooltrail_core::view::EntryKind;

use crate::assets::{self, SCRIPT, STYLE, inert_json};
use crate::parts::Parts;
use crate::tree::Branch;
use crate::wire::Loaded;
use crate::{Key, Outline, Page};

/// Highlighting is slow, so it goes to about this many lines of code, from the end back.
const HIGHLIGHTED_LINES: usize = 2500;

pub fn write(page: Page<'_>, lang: Lang) -> Result<Vec<String>, Stale> {
    let hash = |text: &str| base64::engine::general_purpose::STANDARD.encode(Sha256::digest(text));
    let policy = format!(
        "default-src 'none'; img-src data:; style-src 'sha256-{}'; script-src 'sha256-{}'; base-uri 'none'; form-action 'none'",
        hash(STYLE),
        hash(SCRIPT)
    );
    let head = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n<style>{STYLE}</style>"
    );
    let mut opening = assets::opening(lang, &head);
    _ = writeln!(
        opening,
        "<script type=\"application/json\" id=\"outline\">{}</script>",
        inert_json(&Outline::whole(&page))
    );
    opening.push_str("<script type=\"text/plain\" id=\"parts\">");
    page.leaf(Key::Changes)?.iter().for_each(|changes| add_line(&mut opening, changes, None));

    let rows = page.rows();
    let mut lines = 0;
    let plain = rows.iter().rposition(|row| {
        lines += code_lines(row);
        lines > HIGHLIGHTED_LINES
    });
    let rows = rows.into_par_iter().enumerate().map(|(index, row)| {
        row_text(&Page { highlight: Some(index) > plain, ticks: false, ..page }, row)
    });
    let closing =
        format!("</script>\n<script type=\"module\">{SCRIPT}</script>\n</body>\n</html>\n");
    Ok([vec![opening], rows.collect::<Result<_, _>>()?, vec![closing]]
        .into_iter()
        .flatten()
        .collect())
}

/// About how many lines a row has to highlight.
fn code_lines(row: &Branch<'_>) -> usize {
    let Branch::Entry(entry) = row else { return 0 };
    match &entry.kind {
        EntryKind::Reply(text) => {
            text.split("```").skip(1).step_by(2).map(|code| code.lines().count()).sum()
        }
        EntryKind::Group(group) => {
            4 * group.items.len()
                + group.summary.counts.map_or(0, |counts| (counts.added + counts.removed) as usize)
        }
        EntryKind::Notice(notice) => 20 * notice.entries.len(),
        EntryKind::Prompt { .. } | EntryKind::Browser(..) | EntryKind::Files(_) => 0,
    }
}

fn add_line(out: &mut String, loaded: &Loaded, parent: Option<&Key>) {
    let parent = parent.map(Key::to_string).unwrap_or_default();
    _ = writeln!(out, "{}\t{parent}\t{}", loaded.key, inert_json(&loaded.part));
}

fn row_text<'s>(page: &Page<'s>, row: Branch<'s>) -> Result<String, Stale> {
    let (mut out, mut result) = (String::new(), Ok(()));
    page.walk(row, &mut Vec::new(), &mut |path, branch| match all_parts(page, branch) {
        Ok(parts) => {
            for (index, loaded) in parts.iter().enumerate() {
                add_line(&mut out, loaded, path.iter().rev().nth(usize::from(index == 0)));
            }
        }
        Err(stale) => result = Err(stale),
    });
    result.map(|()| out)
}

/// A branch's own part, and then every leaf that hangs from it.
fn all_parts<'s>(page: &Page<'s>, branch: &Branch<'s>) -> Parts {
    let mut parts = page.load_branch(branch)?;
    let mut leaves: Vec<Key> = Vec::new();
    match branch {
        Branch::Entry(entry) => {
            if let EntryKind::Prompt { images, .. } = &entry.kind {
                leaves.extend(
                    (0..images.len())
                        .map(|index| Key::Attachment(entry.id.thread, entry.id.block, index)),
                );
            }
        }
        Branch::Call(view) => {
            let call = page.viewer.session().call(view.id);
            parts.retain(|loaded| !matches!(Key::parse(&loaded.key), Some(Key::Output(..))));
            for key in [Key::Input(view.id, 0), Key::Output(view.id, 0)] {
                parts.extend(
                    page.texts(*view, key, None)?
                        .into_iter()
                        .map(|(key, part)| key.at(0).holding(part)),
                );
            }
            leaves.extend((0..call.changes().count()).map(|index| Key::Diff(view.id, index)));
            leaves.extend(
                (0..call.outcome.as_ref().map_or(0, |outcome| outcome.images.len()))
                    .map(|index| Key::Image(view.id, index)),
            );
        }
        Branch::Footnote(..) | Branch::Thinking { .. } => {}
    }
    for key in leaves {
        if parts.iter().all(|loaded| loaded.key != key.to_string()) {
            parts.extend(page.leaf(key)?);
        }
    }
    Ok(parts)
}
