//! Splits a shell command into stages and words.
//!
//! It does not try to understand the whole language. Anything that could write
//! or run something unseen sets [`Script::opaque`].

use std::iter::Peekable;
use std::str::Chars;

/// How a stage is joined to the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Joint {
    #[default]
    Then,
    And,
    Or,
    Pipe,
}

#[derive(Debug, Default)]
pub struct Stage {
    pub joint: Joint,
    pub words: Vec<String>,
    pub heredoc: Option<String>,
    /// A word holds a variable, which could stand for any flag.
    pub expands: bool,
}

#[derive(Debug, Default)]
pub struct Script {
    pub stages: Vec<Stage>,
    /// It has a redirect to a file, a substitution, a subshell, a background job or an open quote.
    pub opaque: bool,
}

/// What the word being read is for.
#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Argument,
    Output,
    Delimiter,
}

struct Lexer<'a> {
    chars: Peekable<Chars<'a>>,
    script: Script,
    stage: Stage,
    word: Option<String>,
    role: Role,
    quoted: bool,
    /// Here-documents that start on the next line: their stage, delimiter, and whether it was quoted.
    heredocs: Vec<(usize, String, bool)>,
}

pub fn split(command: &str) -> Script {
    let mut lexer = Lexer {
        chars: command.chars().peekable(),
        script: Script::default(),
        stage: Stage::default(),
        word: None,
        role: Role::Argument,
        quoted: false,
        heredocs: Vec::new(),
    };
    while let Some(next) = lexer.chars.next() {
        lexer.take(next);
    }
    lexer.end_stage(Joint::Then);
    lexer.script
}

impl Lexer<'_> {
    fn eat(&mut self, wanted: char) -> bool {
        self.chars.next_if_eq(&wanted).is_some()
    }

    fn push(&mut self, next: char) {
        self.word.get_or_insert_default().push(next);
    }

    fn take(&mut self, next: char) {
        match next {
            ' ' | '\t' | '\r' => self.end_word(),
            '\n' => {
                self.end_stage(Joint::Then);
                self.read_heredocs();
            }
            ';' => self.end_stage(Joint::Then),
            '|' if self.eat('|') => self.end_stage(Joint::Or),
            '|' => {
                self.eat('&');
                self.end_stage(Joint::Pipe);
            }
            '&' if self.eat('&') => self.end_stage(Joint::And),
            '&' if self.chars.peek() == Some(&'>') => self.end_word(),
            '&' | '(' | ')' => {
                self.script.opaque = true;
                self.end_stage(Joint::Then);
            }
            '>' => self.redirect_output(),
            '<' => {
                self.end_word();
                if self.eat('<') && !self.eat('<') {
                    self.eat('-');
                    self.role = Role::Delimiter;
                }
            }
            '#' if self.word.is_none() => while self.chars.next_if(|&c| c != '\n').is_some() {},
            '\'' | '"' => self.read_quoted(next),
            '\\' => match self.chars.next() {
                Some('\n') | None => {}
                // A Windows path keeps its separators; no shell needs to escape a letter.
                Some(letter) if letter.is_alphanumeric() => {
                    ['\\', letter].into_iter().for_each(|c| self.push(c))
                }
                Some(escaped) => self.push(escaped),
            },
            _ => self.push_expanding(next),
        }
    }

    fn push_expanding(&mut self, next: char) {
        let after = self.chars.peek().copied().unwrap_or(' ');
        self.stage.expands |= next == '$' && (after.is_alphanumeric() || "{_@*'".contains(after));
        self.push(next);
        if next == '`' || (next == '$' && after == '(') {
            self.script.opaque = true;
            self.read_substitution(next == '`');
        }
    }

    /// Keeps a substitution in its word, so that the pipes in it do not split the stage.
    fn read_substitution(&mut self, backticks: bool) {
        let mut depth = 0_usize;
        while let Some(next) = self.chars.next() {
            self.push(next);
            depth = (depth + usize::from(next == '(')).saturating_sub(usize::from(next == ')'));
            if if backticks { next == '`' } else { depth == 0 } {
                return;
            }
        }
    }

    fn read_quoted(&mut self, quote: char) {
        self.word.get_or_insert_default();
        self.quoted = true;
        while let Some(next) = self.chars.next() {
            match next {
                _ if next == quote => return,
                _ if quote == '\'' => self.push(next),
                '\\' => {
                    let escaped = self.chars.next_if(|&c| "\"\\$`".contains(c));
                    self.push(escaped.unwrap_or('\\'));
                }
                _ => self.push_expanding(next),
            }
        }
        self.script.opaque = true;
    }

    fn redirect_output(&mut self) {
        if matches!(self.word.as_deref(), Some("1" | "2")) && !self.quoted {
            self.word = None;
        }
        self.end_word();
        _ = self.eat('>') || self.eat('|');
        self.role = Role::Output;
        if self.eat('&') {
            self.push('&');
        }
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        let quoted = std::mem::take(&mut self.quoted);
        match std::mem::take(&mut self.role) {
            Role::Argument => self.stage.words.push(word),
            Role::Output => {
                let discards = matches!(&*word, "/dev/null" | "$null")
                    || (!quoted && matches!(&*word, "&1" | "&2"));
                self.script.opaque |= !discards;
            }
            Role::Delimiter => self.heredocs.push((self.script.stages.len(), word, quoted)),
        }
    }

    fn end_stage(&mut self, next: Joint) {
        self.end_word();
        self.script.opaque |= std::mem::take(&mut self.role) != Role::Argument;
        if !self.stage.words.is_empty() {
            let stage =
                std::mem::replace(&mut self.stage, Stage { joint: next, ..Stage::default() });
            self.script.stages.push(stage);
        }
    }

    fn read_heredocs(&mut self) {
        for (stage, delimiter, quoted) in std::mem::take(&mut self.heredocs) {
            let mut text = String::new();
            while self.chars.peek().is_some() {
                let line: String = self.chars.by_ref().take_while(|&c| c != '\n').collect();
                if line.trim() == delimiter {
                    break;
                }
                text.push_str(&line);
                text.push('\n');
            }
            self.script.opaque |= !quoted && (text.contains("$(") || text.contains('`'));
            if let Some(stage) = self.script.stages.get_mut(stage) {
                stage.heredoc = Some(text);
            }
        }
    }
}
