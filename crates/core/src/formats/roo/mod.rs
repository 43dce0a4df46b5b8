//! Roo Code, which began as a fork of Cline and keeps its tasks in the same way. So did Kilo Code at first.

use super::cline::{self, task};
use super::format::Format;

pub const FORMAT: Format = Format {
    name: "Roo Code",
    mark: "◭",
    icon: "M4.5 13.5v-11h4a3 3 0 010 6h-4M8.5 8.5l3.5 5",
    recognises: |record| task::environment_in(record).is_some_and(|it| task::is_of_fork(&it)),
    ..cline::FORMAT
};
