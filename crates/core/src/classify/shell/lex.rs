//! Splits a shell command line into simple commands and their words.
//!
//! It does not try to understand the whole language. Anything that could write
//! or run something unseen sets [`CommandLine::is_opaque`].

use std::iter::Peekable;
use std::str::Chars;

/// How a command is joined to the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operator {
    #[default]
    /// `;` or a newline. The first command has this too.
    Sequence,
    And,
    Or,
    Pipe,
}

/// One program with its arguments.
#[derive(Debug, Default)]
pub struct SimpleCommand {
    pub operator: Operator,
    /// The program, then its arguments. It is never empty.
    pub words: Vec<String>,
    pub heredoc: Option<String>,
    /// A word holds a variable, which could stand for any flag.
    pub has_variable: bool,
}

impl SimpleCommand {
    pub fn program(&self) -> &str {
        &self.words[0]
    }
}

#[derive(Debug, Default)]
pub struct CommandLine {
    pub commands: Vec<SimpleCommand>,
    /// It has a redirect to a file, a substitution, a subshell, a background job or an open quote.
    pub is_opaque: bool,
}

/// What the word being read is for.
#[derive(Clone, Copy, Default, PartialEq)]
enum WordRole {
    #[default]
    Argument,
    /// It follows `>`.
    OutputFile,
    /// It follows `<<`.
    HeredocDelimiter,
}

/// A here-document whose text starts on the next line.
struct PendingHeredoc {
    /// The index of the command that it is given to.
    command: usize,
    delimiter: String,
    /// The shell expands nothing in the text if the delimiter is quoted.
    is_quoted: bool,
}

struct Lexer<'a> {
    chars: Peekable<Chars<'a>>,
    /// The commands that have ended.
    line: CommandLine,
    /// The command that is being read.
    command: SimpleCommand,
    /// The word that is being read, or `None` between words.
    word: Option<String>,
    role: WordRole,
    is_word_quoted: bool,
    heredocs: Vec<PendingHeredoc>,
}

pub fn split(text: &str) -> CommandLine {
    let mut lexer = Lexer {
        chars: text.chars().peekable(),
        line: CommandLine::default(),
        command: SimpleCommand::default(),
        word: None,
        role: WordRole::Argument,
        is_word_quoted: false,
        heredocs: Vec::new(),
    };
    while let Some(next) = lexer.chars.next() {
        lexer.read_unquoted(next);
    }
    lexer.end_command(Operator::Sequence);
    lexer.line
}

impl Lexer<'_> {
    /// Skips `wanted` if it comes next, and returns whether it did.
    fn eat(&mut self, wanted: char) -> bool {
        self.chars.next_if_eq(&wanted).is_some()
    }

    fn push(&mut self, next: char) {
        self.word.get_or_insert_default().push(next);
    }

    fn read_unquoted(&mut self, next: char) {
        match next {
            ' ' | '\t' | '\r' => self.end_word(),
            '\n' => {
                self.end_command(Operator::Sequence);
                self.read_heredocs();
            }
            ';' => self.end_command(Operator::Sequence),
            '|' if self.eat('|') => self.end_command(Operator::Or),
            '|' => {
                self.eat('&');
                self.end_command(Operator::Pipe);
            }
            '&' if self.eat('&') => self.end_command(Operator::And),
            '&' if self.chars.peek() == Some(&'>') => self.end_word(),
            '&' | '(' | ')' => {
                self.line.is_opaque = true;
                self.end_command(Operator::Sequence);
            }
            '>' => self.redirect_output(),
            '<' => self.redirect_input(),
            '#' if self.word.is_none() => self.skip_comment(),
            '\'' | '"' => self.read_quoted(next),
            '\\' => match self.chars.next() {
                Some('\n') | None => {}
                // A Windows path keeps its separators; no shell needs to escape a letter.
                Some(letter) if letter.is_alphanumeric() => {
                    self.push('\\');
                    self.push(letter);
                }
                Some(escaped) => self.push(escaped),
            },
            _ => self.push_expandable(next),
        }
    }

    fn skip_comment(&mut self) {
        while self.chars.next_if(|&c| c != '\n').is_some() {}
    }

    /// Adds a character in a place where it may start a variable or a substitution.
    fn push_expandable(&mut self, next: char) {
        let after = self.chars.peek().copied().unwrap_or(' ');
        if next == '$' && (after.is_alphanumeric() || "{_@*'".contains(after)) {
            self.command.has_variable = true;
        }
        self.push(next);
        if next == '`' || (next == '$' && after == '(') {
            self.line.is_opaque = true;
            self.read_substitution(next);
        }
    }

    /// Keeps a substitution in its word, so that the pipes in it do not split the command.
    /// `opener` is `$` or a backtick.
    fn read_substitution(&mut self, opener: char) {
        let mut depth = 0_usize;
        while let Some(next) = self.chars.next() {
            self.push(next);
            match next {
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            let has_ended = if opener == '`' { next == '`' } else { depth == 0 };
            if has_ended {
                return;
            }
        }
    }

    fn read_quoted(&mut self, quote: char) {
        // Even empty quotes make a word.
        self.word.get_or_insert_default();
        self.is_word_quoted = true;
        while let Some(next) = self.chars.next() {
            match next {
                _ if next == quote => return,
                _ if quote == '\'' => self.push(next),
                '\\' => {
                    let escaped = self.chars.next_if(|&c| "\"\\$`".contains(c));
                    self.push(escaped.unwrap_or('\\'));
                }
                _ => self.push_expandable(next),
            }
        }
        // The quote was never closed.
        self.line.is_opaque = true;
    }

    fn redirect_input(&mut self) {
        self.end_word();
        // `<<` starts a here-document, but `<<<` does not.
        if self.eat('<') && !self.eat('<') {
            self.eat('-');
            self.role = WordRole::HeredocDelimiter;
        }
    }

    fn redirect_output(&mut self) {
        // The 2 of `2>` is a file descriptor, and not an argument.
        if matches!(self.word.as_deref(), Some("1" | "2")) && !self.is_word_quoted {
            self.word = None;
        }
        self.end_word();
        // `>>` and `>|` write as `>` does.
        self.chars.next_if(|&c| c == '>' || c == '|');
        self.role = WordRole::OutputFile;
        if self.eat('&') {
            self.push('&');
        }
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        let is_quoted = std::mem::take(&mut self.is_word_quoted);
        match std::mem::take(&mut self.role) {
            WordRole::Argument => self.command.words.push(word),
            WordRole::OutputFile => {
                let is_null_device = matches!(word.as_str(), "/dev/null" | "$null");
                let is_standard_stream = !is_quoted && matches!(word.as_str(), "&1" | "&2");
                if !is_null_device && !is_standard_stream {
                    self.line.is_opaque = true;
                }
            }
            WordRole::HeredocDelimiter => {
                let command = self.line.commands.len();
                self.heredocs.push(PendingHeredoc { command, delimiter: word, is_quoted });
            }
        }
    }

    /// `operator` joins the next command to this one.
    fn end_command(&mut self, operator: Operator) {
        self.end_word();
        if self.role != WordRole::Argument {
            // A redirect lacks its word.
            self.role = WordRole::Argument;
            self.line.is_opaque = true;
        }
        if !self.command.words.is_empty() {
            let next = SimpleCommand { operator, ..SimpleCommand::default() };
            self.line.commands.push(std::mem::replace(&mut self.command, next));
        }
    }

    fn read_heredocs(&mut self) {
        for PendingHeredoc { command, delimiter, is_quoted } in std::mem::take(&mut self.heredocs) {
            let mut text = String::new();
            while self.chars.peek().is_some() {
                let line: String = self.chars.by_ref().take_while(|&c| c != '\n').collect();
                if line.trim() == delimiter {
                    break;
                }
                text.push_str(&line);
                text.push('\n');
            }
            if !is_quoted && (text.contains("$(") || text.contains('`')) {
                self.line.is_opaque = true;
            }
            if let Some(command) = self.line.commands.get_mut(command) {
                command.heredoc = Some(text);
            }
        }
    }
}
