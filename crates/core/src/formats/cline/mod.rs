//! Cline: a session as one document with its `messages`, or a task of the older extension.

mod session;
pub(super) mod task;
mod task_results;
mod task_tools;

use super::format::{self, Format, ListingRules};
use crate::event::{Emit, Millis};
use crate::json::Json;

pub const FORMAT: Format = Format {
    name: "Cline",
    mark: "◍",
    icon: "M3.5 5.5h9v8h-9zM8 5.5V2.5M6.5 8.5v2M9.5 8.5v2",
    recognises: |record| {
        session::recognises(record)
            || task::environment_in(record).is_some_and(|it| !task::is_of_fork(&it))
    },
    new_reader: || Box::new(Reader::default()),
    tools: task_tools::WORDED,
    resume_command: |_| None,
    asks_through_hooks: false,
    has_own_prompt: true,
    listing: ListingRules { hides_empty: true, ..ListingRules::USUAL },
};

#[derive(Default)]
struct Reader {
    task: task::Task,
}

impl format::Reader for Reader {
    fn read(&mut self, record: Json<'_>, _now: Option<Millis>, emit: &mut Emit<'_>) {
        if session::recognises(record) {
            session::read(record, emit);
        } else {
            self.task.read(record, emit);
        }
    }
}
