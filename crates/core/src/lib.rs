//! Tells what a coding agent did: each run of tool calls in one line, and each call as a card.
//! It does no I/O, has no clock, and builds for WebAssembly.
//!
//! All goes through a [`Transcript`]. Give it the bytes of any format that tooltrail reads, such as
//! a Claude Code session or the AI SDK's UI message stream:
//!
//! ```
//! use tooltrail_core::{Entry, Lang, Transcript};
//!
//! let mut transcript = Transcript::new();
//! transcript.feed(br#"data: {"type":"start"}
//! data: {"type":"tool-input-available","toolCallId":"c1","toolName":"bash","input":{"command":"cat cart.py"}}
//! "#);
//! let [Entry::Group { summary, .. }] = &*transcript.entries(Lang::En) else { panic!() };
//! assert_eq!(summary.label, "Reading cart.py…");
//! ```
//!
//! Or tell it of plain calls, and keep a list of your own up to date:
//!
//! ```
//! use tooltrail_core::{Ending, Lang, Transcript};
//!
//! let (mut transcript, mut shown) = (Transcript::new(), Vec::new());
//! transcript.map_tool("run_tests", "Bash");
//! transcript.prompt("Does it pass?");
//! transcript.call("c1", "run_tests", r#"{"command": "cargo test"}"#);
//! transcript.result("c1", Ending::Error, "1 failed");
//!
//! let changes = transcript.changes(Lang::En);
//! shown.splice(changes.first.., changes.entries);
//! assert_eq!(shown, transcript.entries(Lang::En));
//! assert_eq!(transcript.card("c1", Lang::En).unwrap().title, "Ran command: cargo");
//! ```
//!
//! `cargo run -p tooltrail-core --example embed` shows the rest.
//!
//! What these pages document keeps working in later releases. The crate's other
//! modules are public only so that tooltrail's own crates can use them, and
//! change without notice.

#[doc(hidden)]
pub mod ansi;
#[doc(hidden)]
pub mod ask;
#[doc(hidden)]
pub mod batch;
#[doc(hidden)]
pub mod blame;
#[doc(hidden)]
pub mod body;
#[doc(hidden)]
pub mod browser;
#[doc(hidden)]
pub mod classify;
#[doc(hidden)]
pub mod current;
#[doc(hidden)]
pub mod diff;
#[doc(hidden)]
pub mod digest;
#[doc(hidden)]
pub mod event;
#[doc(hidden)]
pub mod feed;
#[doc(hidden)]
pub mod form;
#[doc(hidden)]
pub mod formats;
#[doc(hidden)]
pub mod json;
#[doc(hidden)]
pub mod lines;
#[doc(hidden)]
pub mod markdown;
#[doc(hidden)]
pub mod marks;
#[doc(hidden)]
pub mod model;
mod net_diff;
#[doc(hidden)]
pub mod notification;
#[doc(hidden)]
pub mod other_machine;
#[doc(hidden)]
pub mod passage;
#[doc(hidden)]
pub mod paths;
#[doc(hidden)]
pub mod received;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod review;
#[doc(hidden)]
pub mod search;
#[doc(hidden)]
pub mod secrets;
#[doc(hidden)]
pub mod session;
#[doc(hidden)]
pub mod sidebar;
#[doc(hidden)]
pub mod state;
#[doc(hidden)]
pub mod summary;
#[doc(hidden)]
pub mod team;
#[doc(hidden)]
pub mod text;
mod transcript;
#[doc(hidden)]
pub mod usage;
#[doc(hidden)]
pub mod usage_report;
#[doc(hidden)]
pub mod view;
#[doc(hidden)]
pub mod words;
#[doc(hidden)]
pub mod workspace;

pub use classify::change::Op;
pub use classify::tools::ToolRow;
pub use feed::Unreadable;
pub use report::{Call, Card, Changes, Check, Dollars, Entry, File, Session, Step, Summary, Usage};
pub use state::Ending;
pub use transcript::Transcript;
pub use words::Lang;
