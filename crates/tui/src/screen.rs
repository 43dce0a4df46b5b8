//! Takes the terminal over, and gives it back.
//!
//! Invariant: however the program ends or stops, short of `kill -9`, the terminal is as it was found.

use std::io::{self, Write as _};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{panic, thread};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::style::Print;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};

use crate::cells::Cells;

/// Clicks and the wheel. Motion is left out, since each move would wake the view.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";

static IS_OURS: AtomicBool = AtomicBool::new(false);
static IS_PAGING: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    shown: Cells,
}

impl Screen {
    pub fn enter() -> io::Result<Self> {
        let (report, own) = (panic::take_hook(), thread::current().id());
        // The message of a panic would be lost with the screen that it was printed on.
        panic::set_hook(Box::new(move |panic| {
            if thread::current().id() == own {
                give_back();
                report(panic);
            }
        }));
        take().inspect_err(|_| give_back())?;
        Ok(Self { shown: Cells::default() })
    }

    /// Sends nothing if nothing has changed.
    pub(crate) fn show(&mut self, cells: Cells) -> io::Result<()> {
        if cells != self.shown {
            execute!(io::stdout(), Print(cells.codes_from(&self.shown)))?;
        }
        self.shown = cells;
        Ok(())
    }

    /// Runs `work` with the terminal as the user had it.
    pub(crate) fn aside<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        give_back();
        let result = work();
        self.shown = Cells::default();
        take()?;
        Ok(result)
    }

    /// The terminal itself sets the clipboard, so this works over ssh.
    pub(crate) fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

fn take() -> io::Result<()> {
    IS_OURS.store(true, Ordering::Relaxed);
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste, Print(MOUSE_ON))
}

fn give_back() {
    if IS_OURS.swap(false, Ordering::Relaxed) {
        _ = execute!(
            io::stdout(),
            Print(MOUSE_OFF),
            DisableBracketedPaste,
            LeaveAlternateScreen,
            cursor::Show
        );
        _ = terminal::disable_raw_mode();
    }
}

/// Stops until the shell says to go on.
pub(crate) fn suspend() {
    _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP);
}

pub(crate) fn is_paging() -> bool {
    IS_PAGING.load(Ordering::Relaxed)
}

/// Gives `text` to the user's pager. It is never part of a command.
pub(crate) fn page(pager: Option<&str>, text: &str) -> io::Result<()> {
    let pager = pager.filter(|pager| !pager.trim().is_empty()).unwrap_or("less");
    let mut child = Command::new("sh").args(["-c", pager]).stdin(Stdio::piped()).spawn()?;
    IS_PAGING.store(true, Ordering::Relaxed);
    // Whoever quits the pager early has seen enough.
    child.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    let status = child.wait();
    IS_PAGING.store(false, Ordering::Relaxed);
    match status?.code() {
        Some(126 | 127) => Err(io::Error::other(pager)),
        _ => Ok(()),
    }
}
