//! Finds what a call that read a file has shown of it.

use super::Inexact;
use super::text::FileText;
use crate::body::{BodyStore, Stale};
use crate::classify::shell::{self, lex};
use crate::classify::tools::Tool;
use crate::json::{Document, Json};
use crate::model::call::Call;

/// What read tools put between a line's number and its text.
const NUMBER_SEPARATORS: [&str; 5] = ["\t", "→", ": ", "| ", ". "];
/// Read tools cut lines that are longer than this.
const MAX_UNCUT_LINE_BYTES: usize = 2000;
/// The keys with which an input asks for a part of a file.
const RANGE_KEYS: &[&str] =
    &["offset", "limit", "view_range", "start_line", "end_line", "line", "head", "tail", "pages"];

pub enum Shown {
    Whole(String),
    /// Some lines, each with its number.
    Lines(Vec<(usize, String)>),
}

impl Shown {
    pub fn add_to(&self, file: &mut FileText) -> Result<(), Inexact> {
        match self {
            Self::Whole(text) => file.see_whole(text),
            Self::Lines(lines) => {
                lines.iter().try_for_each(|(number, text)| file.see_line(number - 1, text))
            }
        }
    }
}

/// Returns `None` unless the result is sure to be the file's own text.
pub fn shown_by(call: &Call, store: &dyn BodyStore) -> Result<Option<Shown>, Stale> {
    let Some(outcome) = &call.outcome else { return Ok(None) };
    let input = call.input.text(store)?;
    let input = Document::parse(&input);
    if call.tool == Tool::Command {
        if !input.root().unwrapped(is_plain_cat) {
            return Ok(None);
        }
        return Ok(whole(outcome.output.text(store)?));
    }
    let detail = outcome.detail.text(store)?;
    if let Some(text) = whole_in_detail(Document::parse(&detail).root().get("file")) {
        return Ok(Some(Shown::Whole(text)));
    }
    let output = outcome.output.text(store)?;
    if let Some(lines) = numbered(&output) {
        return Ok(Some(lines));
    }
    let is_partial = input.root().unwrapped(|input| input.first_of(RANGE_KEYS).exists());
    Ok(if is_partial { None } else { whole(output) })
}

fn is_plain_cat(input: Json<'_>) -> bool {
    let line = lex::split(&shell::command_text(input));
    matches!(line.commands.as_slice(), [only] if only.program() == "cat" && only.words.len() == 2 && only.expansions.is_empty())
}

fn whole_in_detail(file: Json<'_>) -> Option<String> {
    let text = file.get("content").str()?;
    let is_whole = file.get("startLine").count() == 1
        && file.get("numLines").count() == file.get("totalLines").count()
        && text.lines().all(|line| line.len() < MAX_UNCUT_LINE_BYTES);
    is_whole.then(|| text.into_owned())
}

/// A tool's own notes do not end with a newline, so an output that does is a file, unless it says
/// that it was cut or is wrapped in markup.
fn whole(output: String) -> Option<Shown> {
    let is_wrapped =
        ["```", "<system-reminder>", "<path>"].iter().any(|start| output.starts_with(start));
    let is_whole = output.ends_with('\n') && !is_wrapped && !output.contains("truncated");
    is_whole.then_some(Shown::Whole(output))
}

/// Reads an output in which each line has its number, between a heading and notes that have none.
fn numbered(output: &str) -> Option<Shown> {
    let is_heading = |line: &&str| line.starts_with('<') || line.starts_with("```");
    let mut rest = output.lines().skip_while(is_heading).peekable();
    let (first, after_number) = split_number(rest.peek()?)?;
    let separator = NUMBER_SEPARATORS.into_iter().find(|start| after_number.starts_with(start))?;
    let mut lines = Vec::new();
    while let Some((number, after_number)) = rest.peek().and_then(|line| split_number(line)) {
        if number != first + lines.len() {
            return None;
        }
        let is_blank = after_number == separator.trim_end();
        let text = if is_blank { "" } else { after_number.strip_prefix(separator)? };
        lines.push((number, text.to_owned()));
        rest.next();
    }
    let notes: Vec<&str> = rest.filter(|line| !line.is_empty()).collect();
    // Anything else after the numbers means that they are the file's own, as in a list.
    if notes.first().is_some_and(|note| !note.starts_with(['<', '(', '[', '`'])) {
        return None;
    }
    let says_total =
        |note: &&str| note.contains(&format!("End of file - total {} lines", lines.len()));
    let is_uncut = |(_, text): &(usize, String)| text.len() < MAX_UNCUT_LINE_BYTES;
    if first == 1 && notes.iter().any(says_total) && lines.iter().all(is_uncut) {
        return Some(Shown::Whole(
            lines.iter().flat_map(|(_, text)| [text.as_str(), "\n"]).collect(),
        ));
    }
    // The nothing after a file's last newline may have been given a number.
    lines.pop_if(|(_, text)| text.is_empty());
    lines.retain(is_uncut);
    Some(Shown::Lines(lines))
}

fn split_number(line: &str) -> Option<(usize, &str)> {
    let line = line.trim_start_matches(' ');
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let number: u32 = line[..digits].parse().ok().filter(|&number| number > 0)?;
    Some((number as usize, &line[digits..]))
}
