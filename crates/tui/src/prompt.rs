//! A line that the user types. `tui-input` edits it, and this file chooses the keys and draws it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use tooltrail_terminal::Line;
use tooltrail_terminal::theme::{ACCENT, PLAIN};
use tui_input::{Input, InputRequest};

/// What a pasted line break is shown as.
const LINE_BREAK: &str = "↵";

#[derive(Default)]
pub struct Prompt {
    input: Input,
}

/// One change to a prompt's text or cursor.
pub enum Edit {
    Request(InputRequest),
    /// Deletes back to a space, as a shell does. `tui-input` would stop at the slashes of a path.
    DeleteWord,
    Paste(String),
}

impl Edit {
    /// Returns `None` if the key does not edit.
    pub fn of_key(key: KeyEvent) -> Option<Self> {
        let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
        let request = match key.code {
            KeyCode::Char(letter) if !has_control => InputRequest::InsertChar(letter),
            KeyCode::Backspace | KeyCode::Char('h') => InputRequest::DeletePrevChar,
            KeyCode::Delete => InputRequest::DeleteNextChar,
            KeyCode::Char('w') => return Some(Self::DeleteWord),
            KeyCode::Char('u') => InputRequest::DeleteFromStart,
            KeyCode::Left => InputRequest::GoToPrevChar,
            KeyCode::Right => InputRequest::GoToNextChar,
            KeyCode::Home | KeyCode::Char('a') => InputRequest::GoToStart,
            KeyCode::End | KeyCode::Char('e') => InputRequest::GoToEnd,
            _ => return None,
        };
        Some(Self::Request(request))
    }
}

impl Prompt {
    /// The cursor is at the end of `text`.
    pub fn with_text(text: &str) -> Self {
        Self { input: text.into() }
    }

    pub fn text(&self) -> &str {
        self.input.value()
    }

    pub fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Request(request) => {
                self.input.handle(request);
            }
            Edit::DeleteWord => {
                let (before, after) = self.split_at_cursor();
                let word_start = before.trim_end().rfind(' ').map_or(0, |space| space + 1);
                self.input = input_with_cursor_between(&before[..word_start], after);
            }
            // Inserting one character at a time would take quadratic time for a long text.
            Edit::Paste(text) => {
                let (before, after) = self.split_at_cursor();
                let pasted = text.replace("\r\n", "\n").replace('\r', "\n");
                self.input = input_with_cursor_between(&format!("{before}{pasted}"), after);
            }
        }
    }

    /// Returns the line, and the cursor's column in it.
    pub fn draw(&self, label: &str, width: usize) -> (Line, usize) {
        let (before, after) = self.split_at_cursor();
        let mut line = Line::new(&format!(" {label} › "), ACCENT).clip(width / 2);
        // One column is kept for the cursor.
        let room = width.saturating_sub(line.width() + 1);
        line.append(&Line::new(&before.replace('\n', LINE_BREAK), PLAIN).clip_start(room));
        let cursor_column = line.width();
        line.push(&after.replace('\n', LINE_BREAK), PLAIN);
        (line.clip(width), cursor_column)
    }

    fn split_at_cursor(&self) -> (&str, &str) {
        let text = self.text();
        let next_character = text.char_indices().nth(self.input.cursor());
        text.split_at(next_character.map_or(text.len(), |(offset, _)| offset))
    }
}

fn input_with_cursor_between(before: &str, after: &str) -> Input {
    Input::new(format!("{before}{after}")).with_cursor(before.chars().count())
}
