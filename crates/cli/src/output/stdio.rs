//! What the commands that print once have in common: the screen, the progress bar and the limit.

use std::io::{self, IsTerminal as _, Write as _};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use terminal_size::{Height, Width};
use tooltrail_core::words::Words;
use tooltrail_core::{Lang, report};
use tooltrail_engine::Indexing;
use tooltrail_terminal::Line;

use crate::args::List;

const ON_SCREEN: usize = 40;
/// An index that is done sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(150);

pub fn is_styled() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// The columns and rows of the terminal that stdout is.
pub fn screen() -> Option<(usize, usize)> {
    terminal_size::terminal_size_of(io::stdout())
        .map(|(Width(columns), Height(rows))| (usize::from(columns), usize::from(rows)))
}

pub fn width() -> usize {
    screen().map_or(usize::MAX, |(columns, _)| columns)
}

pub fn print(lines: &[Line]) -> io::Result<()> {
    let (mut text, styled) = (String::new(), is_styled());
    lines.iter().for_each(|line| line.write(&mut text, styled));
    AutoStream::always(io::stdout().lock()).write_all(text.as_bytes())
}

pub fn print_json(value: &Value) -> io::Result<()> {
    writeln!(io::stdout(), "{}", report::json_line(value))
}

/// Says something on stderr, which is no part of the answer.
pub fn note(key: &str, lang: Lang) {
    _ = writeln!(io::stderr(), "{}", Words::of(lang).say(key));
}

pub fn limit(args: &List) -> Option<usize> {
    let on_screen = (io::stdout().is_terminal() && !args.json).then_some(ON_SCREEN);
    args.limit.or(on_screen).filter(|&limit| limit > 0)
}

/// Runs `index`, with a bar on a terminal's stderr for the progress that it reports.
pub fn with_progress<T>(lang: Lang, index: impl FnOnce(&(dyn Fn(Indexing) + Sync)) -> T) -> T {
    let (began, bar) = (Instant::now(), OnceLock::new());
    let start = |total: u64| {
        let style = ProgressStyle::with_template("{msg} {bar:24.cyan} {percent:>3}%")
            .expect("a valid template");
        ProgressBar::new(total)
            .with_style(style.progress_chars("━╸ "))
            .with_message(Words::of(lang).say("sidebar.indexing"))
    };
    let result = index(&|Indexing { done, total }| {
        if total > 0 && began.elapsed() >= PATIENCE {
            bar.get_or_init(|| start(total)).set_position(done);
        }
    });
    bar.get().inspect(|bar| bar.finish_and_clear());
    result
}
