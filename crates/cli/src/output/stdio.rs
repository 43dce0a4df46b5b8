//! Writes to stdout and stderr.

use std::io::{self, IsTerminal as _, Write as _};

use anstream::{AutoStream, ColorChoice};
use serde::Serialize;
use terminal_size::{Height, Width};
use tooltrail_core::words::Words;
use tooltrail_core::{Lang, report};
use tooltrail_runtime::Logged as _;
use tooltrail_terminal::Line;
use tooltrail_terminal::theme::PLAIN;

pub fn is_styled() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// The columns and rows of stdout, if that is a terminal.
pub fn terminal_size() -> Option<(usize, usize)> {
    let (Width(columns), Height(rows)) = terminal_size::terminal_size_of(io::stdout())?;
    Some((columns.into(), rows.into()))
}

pub fn width() -> usize {
    terminal_size().map_or(usize::MAX, |(columns, _)| columns)
}

/// The text with its control codes made harmless, for text that comes from a file or a server.
pub fn visible(text: &str) -> String {
    Line::new(text, PLAIN).text().to_owned()
}

pub fn print(lines: &[Line]) -> io::Result<()> {
    let styled = is_styled();
    let mut text = String::new();
    for line in lines {
        line.write(&mut text, styled);
    }
    AutoStream::always(io::stdout().lock()).write_all(text.as_bytes())
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", report::json_line(value))
}

/// Says the phrase with this key on stderr, since it is no part of the command's answer.
pub fn note(key: &str, lang: Lang) {
    writeln!(io::stderr(), "{}", Words::of(lang).say(key)).or_debug("print a note");
}

/// Says on stderr, under the program's name, that something is wrong.
pub fn warn(message: &str) {
    writeln!(io::stderr(), "tooltrail: {}", visible(message)).or_debug("print a warning");
}

/// Asks a question on stderr, and returns true for a yes. Returns `None` if stdin has ended.
pub fn ask(question: &str) -> io::Result<Option<bool>> {
    write!(io::stderr(), "{question} ")?;
    let answer = io::stdin().lines().next().transpose()?;
    Ok(answer.map(|answer| matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")))
}

/// Returns the secret that is `given`. Without one, it asks on a terminal, or reads a line of stdin.
pub fn read_secret(given: Option<String>, question: &str) -> io::Result<String> {
    let secret = match given {
        Some(secret) => secret,
        None if io::stdin().is_terminal() => rpassword::prompt_password(question)?,
        None => io::stdin().lines().next().transpose()?.unwrap_or_default(),
    };
    Ok(secret.trim().to_owned())
}
