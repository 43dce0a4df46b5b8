//! What is known of one file's text, at the start and now.
//!
//! A transcript often shows only some lines of a file. Each line that has not been replaced points at
//! its place in the original, so what a later call shows of it is learned for the original too.

use std::ops::Range;
use std::rc::Rc;

use super::Inexact;

/// A line number in a transcript makes room for all the lines before it, so it needs a bound.
const MAX_LINES: usize = 500_000;

#[derive(Clone)]
pub enum Line {
    /// The line with this index in the original.
    Original(usize),
    New(Rc<str>),
}

#[derive(Clone, Default)]
pub struct FileText {
    /// A line that no call has shown is `None`.
    pub original: Vec<Option<Rc<str>>>,
    pub current: Vec<Line>,
    /// False if further lines may follow. Those are the same in both versions.
    pub is_end_known: bool,
    pub original_lacks_newline: bool,
    pub current_lacks_newline: bool,
}

fn lacks_newline(text: &str) -> bool {
    !text.is_empty() && !text.ends_with('\n')
}

impl FileText {
    /// The current line at `index`, if it is known.
    pub fn line(&self, index: usize) -> Option<&str> {
        match self.current.get(index)? {
            Line::Original(index) => self.original[*index].as_deref(),
            Line::New(text) => Some(text),
        }
    }

    pub fn is_whole(&self) -> bool {
        self.is_end_known && self.original.iter().all(Option::is_some)
    }

    pub fn is_all_unknown(&self) -> bool {
        !self.is_end_known && self.original.is_empty()
    }

    /// Takes note that the file now has at least `count` lines.
    pub fn reach(&mut self, count: usize) -> Result<(), Inexact> {
        if count > MAX_LINES {
            return Err(Inexact::TooLarge);
        }
        if count > self.current.len() && self.is_end_known {
            return Err(Inexact::Mismatch);
        }
        while self.current.len() < count {
            self.current.push(Line::Original(self.original.len()));
            self.original.push(None);
        }
        Ok(())
    }

    /// Takes note that the current line at `index` is `text`.
    pub fn see_line(&mut self, index: usize, text: &str) -> Result<(), Inexact> {
        self.reach(index.saturating_add(1))?;
        if let Some(known) = self.line(index) {
            // Some tools show a byte order mark, and others leave it out.
            let is_same =
                known.trim_start_matches('\u{feff}') == text.trim_start_matches('\u{feff}');
            return if is_same { Ok(()) } else { Err(Inexact::Mismatch) };
        }
        if let Line::Original(original) = self.current[index] {
            self.original[original] = Some(text.into());
        }
        Ok(())
    }

    /// Takes note that the file now has exactly `count` lines.
    pub fn see_end(&mut self, count: usize, lacks_newline: bool) -> Result<(), Inexact> {
        self.reach(count)?;
        if self.current.len() > count {
            return Err(Inexact::Mismatch);
        }
        if !self.is_end_known {
            self.is_end_known = true;
            self.original_lacks_newline = lacks_newline;
        }
        self.current_lacks_newline = lacks_newline;
        Ok(())
    }

    /// Takes note that the file now holds exactly `text`.
    pub fn see_whole(&mut self, text: &str) -> Result<(), Inexact> {
        for (index, line) in text.lines().enumerate() {
            self.see_line(index, line)?;
        }
        self.see_end(text.lines().count(), lacks_newline(text))
    }

    /// Replaces all that the file holds.
    pub fn write(&mut self, text: &str) -> Result<(), Inexact> {
        if !self.is_whole() {
            return Err(Inexact::UnknownStart);
        }
        self.splice(0..self.current.len(), text);
        Ok(())
    }

    pub fn append(&mut self, text: &str) -> Result<(), Inexact> {
        if !self.is_whole() {
            return Err(Inexact::UnknownStart);
        }
        self.write(&(self.text_of(0..self.current.len()) + text))
    }

    /// Replaces known lines with those of `text`.
    pub fn splice(&mut self, lines: Range<usize>, text: &str) {
        if self.is_end(lines.end) {
            self.current_lacks_newline = lacks_newline(text);
        }
        self.current.splice(lines, text.lines().map(|line| Line::New(line.into())));
    }

    /// True if the file is known to end before the line at `index`.
    pub fn is_end(&self, index: usize) -> bool {
        self.is_end_known && index == self.current.len()
    }

    /// The text of some known lines.
    pub fn text_of(&self, lines: Range<usize>) -> String {
        let mut text = String::new();
        for index in lines.clone() {
            text.push_str(self.line(index).unwrap_or_default());
            text.push('\n');
        }
        if self.is_end(lines.end) && self.current_lacks_newline {
            text.pop();
        }
        text
    }

    /// The runs of current lines between the unknown ones. A run may be empty.
    pub fn known_runs(&self) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        let mut start = 0;
        for index in 0..self.current.len() {
            if self.line(index).is_none() {
                runs.push(start..index);
                start = index + 1;
            }
        }
        runs.push(start..self.current.len());
        runs
    }
}
