//! What the commands print with.

mod calls;
mod finding;
mod printer;
mod progress;
mod rows;
mod stdio;

pub use calls::{CallFormat, CallPrinter};
pub use finding::{Finding, counted};
pub use printer::Printer;
pub use progress::{IndexBar, with_progress};
pub use rows::{limit, session_rows};
pub use stdio::{
    ask, is_styled, note, print, print_json, read_secret, terminal_size, visible, warn, width,
};
