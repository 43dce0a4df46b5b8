//! Kilo Code, which is built on OpenCode and writes the same records.
//!
//! A host that reads them from Kilo's database says so in the first.

use super::format::Format;
use super::opencode;

/// How the name of its database starts.
pub const DATABASE_NAME: &str = "kilo";
/// The key that marks the first record.
pub const MARK: &str = "isKilo";

pub const FORMAT: Format = Format {
    name: "Kilo Code",
    mark: "▣",
    icon: "M4 2.5v11M12 2.5L5 8l7 5.5",
    recognises: |record| record.get(MARK).is_true(),
    resume_command: |_| Some("kilo --session"),
    ..opencode::FORMAT
};
