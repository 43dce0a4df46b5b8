//! Makes one tool's change to what is known of a file.

use super::Inexact;
use super::text::{FileText, Line};
use crate::classify::change::replacements;
use crate::diff::{self, DiffLine, Hunk, Sign};
use crate::json::Json;

/// What a call's input asked for.
pub enum Request {
    Write(String),
    Replace(Vec<Replacement>),
    /// Only the call's diff is known.
    Patch,
}

pub struct Replacement {
    old: String,
    new: String,
    is_everywhere: bool,
}

impl Request {
    pub fn of_write(input: Json<'_>) -> Self {
        match input.first_of(&["content", "file_text"]).str() {
            Some(content) => Self::Write(content.into_owned()),
            None => Self::Patch,
        }
    }

    pub fn of_edit(input: Json<'_>) -> Self {
        let mut all = Vec::new();
        for replacement in replacements(input) {
            let (Some(old), Some(new)) = (replacement.old, replacement.new) else {
                return Self::Patch;
            };
            all.push(Replacement {
                old: old.replace("\r\n", "\n"),
                new: new.replace("\r\n", "\n"),
                is_everywhere: replacement.is_everywhere,
            });
        }
        Self::Replace(all)
    }

    /// The lines that it takes out or puts in, according to `sign`.
    fn lines(&self, sign: Sign) -> Vec<&str> {
        match (self, sign) {
            (Self::Write(text), Sign::Added) => text.lines().collect(),
            (Self::Replace(all), Sign::Added) => {
                all.iter().flat_map(|one| one.new.lines()).collect()
            }
            (Self::Replace(all), _) => all.iter().flat_map(|one| one.old.lines()).collect(),
            (Self::Write(_) | Self::Patch, _) => Vec::new(),
        }
    }
}

/// `diff` is from the call's result if `is_reported`, and is otherwise made from its input.
pub fn apply(
    file: &mut FileText,
    request: &Request,
    diff: &str,
    is_reported: bool,
) -> Result<(), Inexact> {
    let hunks = diff::hunks(diff);
    let is_numbered = |hunk: &Hunk| hunk[0].old.or(hunk[0].new).is_some();
    if !is_reported || hunks.is_empty() || !hunks.iter().all(is_numbered) {
        return apply_request(file, request, &hunks);
    }
    // Some agents report a diff that is meant for the eye, with less indentation or with spaces for
    // tabs. It still shows whether the file was as expected, but the text must come from the request.
    if !is_reindented(&hunks, request) {
        let mut patched = file.clone();
        match apply_numbered(&mut patched, &hunks, diff) {
            Ok(()) => {
                if let Request::Write(text) = request {
                    patched.see_whole(text)?;
                }
                *file = patched;
                return Ok(());
            }
            Err(Inexact::Mismatch) => {}
            Err(other) => return Err(other),
        }
    }
    if matches!(request, Request::Patch) || !fits_but_for_indentation(file, &hunks) {
        return Err(Inexact::Mismatch);
    }
    apply_request(file, request, &hunks)
}

fn apply_request(file: &mut FileText, request: &Request, hunks: &[Hunk]) -> Result<(), Inexact> {
    match request {
        Request::Write(text) => file.write(text),
        Request::Replace(all) => all.iter().try_for_each(|one| replace(file, one)),
        Request::Patch if hunks.is_empty() => Err(Inexact::UnknownPlace),
        Request::Patch => hunks.iter().try_for_each(|hunk| apply_unnumbered(file, hunk)),
    }
}

fn is_reindented(hunks: &[Hunk], request: &Request) -> bool {
    for sign in [Sign::Added, Sign::Removed] {
        let requested = request.lines(sign);
        for line in hunks.iter().flatten().filter(|line| line.sign == sign) {
            let code = line.text.trim_start();
            let mut alike = requested.iter().filter(|other| other.trim_start() == code).peekable();
            // A replacement may start in the middle of a line's indentation.
            if !code.is_empty()
                && alike.peek().is_some()
                && !alike.any(|other| line.text.ends_with(other))
            {
                return true;
            }
        }
    }
    false
}

fn fits_but_for_indentation(file: &FileText, hunks: &[Hunk]) -> bool {
    hunks.iter().flatten().all(|line| {
        let known = line.old.and_then(|number| file.line((number as usize).checked_sub(1)?));
        known.is_none_or(|known| known.trim_start() == line.text.trim_start())
    })
}

fn apply_numbered(file: &mut FileText, hunks: &[Hunk], diff: &str) -> Result<(), Inexact> {
    let (old_lacks_newline, new_lacks_newline) = missing_newlines(diff);
    // From the last hunk to the first, so that the old numbers hold.
    for (position, hunk) in hunks.iter().rev().enumerate() {
        let start = start_of(hunk, &hunks[..hunks.len() - 1 - position])?;
        file.reach(start)?;
        let mut end = start;
        let mut lines = Vec::new();
        for line in hunk {
            if line.sign == Sign::Added {
                lines.push(Line::New(line.text.as_str().into()));
                continue;
            }
            // Some agents show the nothing after a file's last newline as an empty line.
            if line.sign == Sign::Same && line.text.is_empty() && file.is_end(end) {
                continue;
            }
            file.see_line(end, &line.text)?;
            if line.sign == Sign::Same {
                lines.push(file.current[end].clone());
            }
            end += 1;
        }
        if position == 0 && (old_lacks_newline || new_lacks_newline) {
            file.see_end(end, old_lacks_newline)?;
            file.current_lacks_newline = new_lacks_newline;
        }
        file.current.splice(start..end, lines);
    }
    Ok(())
}

/// The index in the old file at which a hunk starts. One that only adds has no old line to tell that.
fn start_of(hunk: &Hunk, earlier: &[Hunk]) -> Result<usize, Inexact> {
    if let Some(number) = hunk.iter().find_map(|line| line.old) {
        return Ok((number as usize).saturating_sub(1));
    }
    let count = |sign: Sign| earlier.iter().flatten().filter(|line| line.sign == sign).count();
    let new_start = (hunk[0].new.unwrap_or_default() as usize).saturating_sub(1);
    (new_start + count(Sign::Removed)).checked_sub(count(Sign::Added)).ok_or(Inexact::Mismatch)
}

/// Whether the diff says that the old file, and the new one, end without a newline.
fn missing_newlines(diff: &str) -> (bool, bool) {
    let mut is_missing = (false, false);
    let mut previous = "";
    for line in diff::hunk_lines(diff) {
        if line.starts_with('\\') {
            is_missing.0 |= !previous.starts_with('+');
            is_missing.1 |= !previous.starts_with('-');
        }
        previous = line;
    }
    is_missing
}

/// All that a diff adds or removes, according to `sign`.
pub fn text_with_sign(diff: &str, sign: Sign) -> String {
    let mut text = String::new();
    for line in diff::hunks(diff).iter().flatten().filter(|line| line.sign == sign) {
        text.push_str(&line.text);
        text.push('\n');
    }
    if missing_newlines(diff) != (false, false) {
        text.pop();
    }
    text
}

/// A patch tool takes the first place that fits, so the whole file must be known, and have only one.
fn apply_unnumbered(file: &mut FileText, hunk: &[DiffLine]) -> Result<(), Inexact> {
    let old: Vec<&DiffLine> = hunk.iter().filter(|line| line.sign != Sign::Added).collect();
    if !file.is_whole() || old.is_empty() {
        return Err(Inexact::UnknownPlace);
    }
    let fits_at = |start: &usize| {
        old.iter().enumerate().all(|(index, line)| file.line(start + index) == Some(&line.text))
    };
    let starts: Vec<usize> = (0..file.current.len()).filter(fits_at).take(2).collect();
    let start = match starts.as_slice() {
        [] => return Err(Inexact::Mismatch),
        [start] => *start,
        _ => return Err(Inexact::UnknownPlace),
    };
    let kept = hunk.iter().filter(|line| line.sign != Sign::Removed);
    let new: String = kept.flat_map(|line| [line.text.as_str(), "\n"]).collect();
    file.splice(start..start + old.len(), &new);
    Ok(())
}

/// An edit tool refuses a text that occurs twice, so a match among the known lines is the only one.
fn replace(file: &mut FileText, replacement: &Replacement) -> Result<(), Inexact> {
    let Replacement { old, new, is_everywhere } = replacement;
    if old.is_empty() || (*is_everywhere && !file.is_whole()) {
        return Err(Inexact::UnknownPlace);
    }
    let mut matches = Vec::new();
    for run in file.known_runs() {
        let text = file.text_of(run.clone());
        if text.contains(old) {
            matches.push((run, text));
        }
    }
    let (run, text) = match matches.as_slice() {
        [] if file.is_whole() => return Err(Inexact::Mismatch),
        [(run, text)] if *is_everywhere || text.matches(old).count() == 1 => (run.clone(), text),
        _ => return Err(Inexact::UnknownPlace),
    };
    // When a whole line's text is replaced with nothing, tools differ on whether its newline goes too.
    if new.is_empty() && !old.ends_with('\n') && text.contains(&format!("{old}\n")) {
        return Err(Inexact::UnknownPlace);
    }
    let replaced = text.replace(old, new);
    let joins_unknown_line =
        !replaced.is_empty() && !replaced.ends_with('\n') && !file.is_end(run.end);
    if joins_unknown_line {
        return Err(Inexact::UnknownPlace);
    }
    file.splice(run, &replaced);
    Ok(())
}
