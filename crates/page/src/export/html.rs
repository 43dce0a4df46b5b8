//! Writes the page with every part of a session inside it.
//!
//! Each part is one line, with its key, its parent's key and its JSON separated by tabs. The lines
//! are in the order of the page. The page parses one only when it comes into view, so a long
//! session opens at once.

use base64::Engine as _;
use rayon::prelude::*;
use sha2::{Digest, Sha256};
use tooltrail_core::Lang;
use tooltrail_core::body::Stale;
use tooltrail_core::view::{CallView, Entry, EntryKind};

use crate::assets::{self, SCRIPT, STYLE, inert_json};
use crate::call_parts::CallText;
use crate::tree::TreeItem;
use crate::wire::{Loaded, Part};
use crate::{Key, Outline, Page};

/// Highlighting is slow, so only about this many lines of code get it, counted from the end.
const MAX_HIGHLIGHTED_LINES: usize = 2500;
/// Guesses at how many lines of code these have.
const LINES_PER_CARD: usize = 4;
const LINES_PER_FOLDED_ENTRY: usize = 20;

/// The document, in pieces that follow one another.
pub fn write(page: Page<'_>, lang: Lang) -> Result<Vec<String>, Stale> {
    let mut opening = assets::opening(lang, &head());
    let outline = inert_json(&Outline::whole(&page));
    opening += &format!("<script type=\"application/json\" id=\"outline\">{outline}</script>\n");
    opening += "<script type=\"text/plain\" id=\"parts\">";
    for key in [Key::Changes, Key::Net] {
        if let Some(changes) = page.load_leaf(key)? {
            push_line(&mut opening, &changes.key, None, &changes.part);
        }
    }
    if let Some(review) = page.load_leaf(Key::Review)? {
        push_line(&mut opening, &review.key, None, &review.part);
    }

    let rows = page.rows();
    let first_highlighted = first_row_to_highlight(&rows);
    let rows = rows.into_par_iter().enumerate().map(|(index, row)| {
        let highlight = index >= first_highlighted;
        row_lines(&Page { highlight, shows_elapsed_time: false, ..page }, row)
    });

    let mut pieces = vec![opening];
    pieces.extend(rows.collect::<Result<Vec<String>, Stale>>()?);
    pieces
        .push(format!("</script>\n<script type=\"module\">{SCRIPT}</script>\n</body>\n</html>\n"));
    Ok(pieces)
}

/// The style, and a policy that lets nothing run or load but our own script and style.
fn head() -> String {
    let hash = |text: &str| base64::engine::general_purpose::STANDARD.encode(Sha256::digest(text));
    let policy = format!(
        "default-src 'none'; img-src data:; style-src 'sha256-{}'; script-src 'sha256-{}'; base-uri 'none'; form-action 'none'",
        hash(STYLE),
        hash(SCRIPT)
    );
    format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n<style>{STYLE}</style>"
    )
}

fn first_row_to_highlight(rows: &[TreeItem<'_>]) -> usize {
    let mut lines = 0;
    for (index, row) in rows.iter().enumerate().rev() {
        lines += row.entry().map_or(0, estimate_code_lines);
        if lines > MAX_HIGHLIGHTED_LINES {
            return index + 1;
        }
    }
    0
}

fn estimate_code_lines(entry: &Entry<'_>) -> usize {
    match &entry.kind {
        EntryKind::Reply(text) => {
            let fenced_blocks = text.split("```").skip(1).step_by(2);
            fenced_blocks.map(|code| code.lines().count()).sum()
        }
        EntryKind::Group(group) => {
            let changed_lines =
                group.summary.counts.map_or(0, |counts| counts.added + counts.removed);
            LINES_PER_CARD * group.items.len() + changed_lines as usize
        }
        EntryKind::Notice(notice) => LINES_PER_FOLDED_ENTRY * notice.entries.len(),
        EntryKind::Prompt { .. }
        | EntryKind::Browser(..)
        | EntryKind::Files(_)
        | EntryKind::Review(_) => 0,
    }
}

/// The lines of a row's own part and of every part below it.
fn row_lines<'s>(page: &Page<'s>, row: TreeItem<'s>) -> Result<String, Stale> {
    let mut lines = String::new();
    let mut result = Ok(());
    page.walk(row, &mut |path, item| {
        if result.is_ok() {
            let parent = path.iter().rev().nth(1).copied();
            result = push_item(&mut lines, page, item, parent);
        }
    });
    result.map(|()| lines)
}

/// Adds the item's own part, and then each of its leaves.
fn push_item<'s>(
    out: &mut String,
    page: &Page<'s>,
    item: &TreeItem<'s>,
    parent: Option<Key>,
) -> Result<(), Stale> {
    let mut parts = page.load_item(item)?;
    let own = parts.remove(0);
    push_line(out, &own.key, parent, &own.part);
    match item {
        TreeItem::Call(call) => push_call_leaves(out, page, *call, parts)?,
        TreeItem::Entry(Entry { id, kind: EntryKind::Prompt { images, .. }, .. }) => {
            for index in 0..images.len() {
                let key = Key::Attachment { thread: id.thread, block: id.block, index };
                if let Some(image) = page.load_leaf(key)? {
                    push_line(out, &image.key, Some(item.key()), &image.part);
                }
            }
        }
        TreeItem::Entry(_) | TreeItem::Footnote { .. } | TreeItem::Thinking { .. } => {}
    }
    Ok(())
}

/// `loaded` are the leaves that came with the card. Its diffs are slow to build, so they are reused.
fn push_call_leaves(
    out: &mut String,
    page: &Page<'_>,
    view: CallView,
    mut loaded: Vec<Loaded>,
) -> Result<(), Stale> {
    let card = Some(Key::Card(view.id));
    loaded.retain(|leaf| matches!(leaf.part, Part::Diff { .. }));
    for diff in &loaded {
        push_line(out, &diff.key, card, &diff.part);
    }
    for which in [CallText::Input, CallText::Output] {
        for (chunk, part) in page.text_parts(view, which)?.iter().enumerate() {
            push_line(out, &which.key(view.id, chunk).to_string(), card, part);
        }
    }
    let change_count = page.viewer.session().call(view.id).changes().count();
    let other_diffs = (loaded.len()..change_count).map(|index| Key::Diff { call: view.id, index });
    let images =
        (0..page.result_images(view).len()).map(|index| Key::Image { call: view.id, index });
    for key in other_diffs.chain(images) {
        if let Some(leaf) = page.load_leaf(key)? {
            push_line(out, &leaf.key, card, &leaf.part);
        }
    }
    Ok(())
}

fn push_line(out: &mut String, key: &str, parent: Option<Key>, part: &Part) {
    let parent = parent.map(|key| key.to_string()).unwrap_or_default();
    out.extend([key, "\t", &parent, "\t", &inert_json(part), "\n"]);
}
