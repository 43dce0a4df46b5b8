//! How a turn ends in autopilot. The model calls `task_complete` with a summary, which is its reply
//! and so is not shown as a call. The agent then accepts it, or sends the model back to work.

use rustc_hash::FxHashMap;

use crate::body;
use crate::event::{Emit, Event, Notice};
use crate::json::Json;
use crate::state::Ending;

#[derive(Default)]
pub struct Completion {
    /// The summary in each `task_complete` that has no result, by the call's id.
    summaries: FxHashMap<String, String>,
    /// A hash of the latest reply. The call, the verdict and the model's message can all have it.
    last_reply: Option<u64>,
}

impl Completion {
    pub fn note_reply(&mut self, text: &str) {
        self.last_reply = Some(body::hash(text.trim()));
    }

    /// Returns true if this request or execution is of `task_complete`.
    pub fn start(&mut self, call: Json<'_>) -> bool {
        if call.first_of(&["toolName", "name"]).raw_str() != "task_complete" {
            return false;
        }
        let summary = call.get("arguments").get("summary").text().into_owned();
        self.summaries.insert(call.get("toolCallId").text().into_owned(), summary);
        true
    }

    /// Returns true if this is the result of a `task_complete`.
    pub fn end(&mut self, data: Json<'_>, emit: &mut Emit<'_>) -> bool {
        let Some(summary) = self.summaries.remove(&*data.get("toolCallId").text()) else {
            return false;
        };
        // Some versions write no verdict, so the turn may end here.
        self.reply(&summary, data.get("success").is_true(), emit);
        if let Some(error) = data.get("error").get("message").non_blank() {
            emit(Event::Notice(Notice::Info(error)));
        }
        true
    }

    /// Reads the record `session.task_complete`.
    pub fn read_verdict(&mut self, data: Json<'_>, emit: &mut Emit<'_>) {
        let outcome = data.get("outcome").raw_str();
        let is_accepted = !data.get("success").is_false() && matches!(outcome, "" | "completed");
        self.reply(&data.get("summary").text(), false, emit);
        if is_accepted {
            return emit(Event::TurnEnded(Ending::Success));
        }
        if let Some(reason) = data.get("reason").non_blank() {
            emit(Event::Notice(Notice::Info(reason)));
        }
        if outcome == "blocked" {
            emit(Event::TurnEnded(Ending::Interrupted));
        }
    }

    fn reply(&mut self, summary: &str, may_end: bool, emit: &mut Emit<'_>) {
        let is_repeat = self.last_reply == Some(body::hash(summary.trim()));
        if !is_repeat && !summary.trim().is_empty() {
            self.note_reply(summary);
            emit(Event::Reply { text: summary.to_owned(), may_end });
        }
    }
}
