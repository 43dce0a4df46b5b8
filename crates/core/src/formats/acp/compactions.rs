//! Compactions. Each is shown once it has completed or failed.

use rustc_hash::FxHashMap;

use super::content::{self, Author};
use crate::event::{Emit, Event, Notice};
use crate::json::Json;

/// Every compaction so far, by its id.
#[derive(Default)]
pub struct Compactions(FxHashMap<String, Compaction>);

#[derive(Default)]
struct Compaction {
    summary: String,
    is_shown: bool,
}

impl Compactions {
    /// Reads a `compaction_update` or a `compaction_summary_chunk`.
    pub fn read(&mut self, update: Json<'_>, emit: &mut Emit<'_>) {
        let compaction = self.0.entry(update.get("compactionId").text().into_owned()).or_default();
        if compaction.is_shown {
            return;
        }
        if update.get("summary").is_present() {
            compaction.summary.clear();
        }
        let blocks = update.first_of(&["summary", "content"]);
        compaction.summary.push_str(&content::message_text(blocks, Author::Agent));
        let notice = match (update.get("status").raw_str(), update.get("error").non_blank()) {
            ("completed", _) => Notice::compacted(std::mem::take(&mut compaction.summary).into()),
            // The turn goes on without the compaction, so this is not its error.
            ("failed", Some(error)) => Notice::Info(error),
            _ => return,
        };
        compaction.is_shown = true;
        emit(Event::Notice(notice));
    }
}
