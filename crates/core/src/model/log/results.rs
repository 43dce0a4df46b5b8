//! Reads the text of the few results that say more about their calls. A result's bytes are in
//! memory only while its record is being read.

use super::Log;
use crate::body::BodyStore;
use crate::classify::tools::Tool;
use crate::classify::{Act, change};
use crate::state::Ending;

impl Log {
    /// Remembers the call at `index`, which has just ended, if its result is worth reading.
    pub(super) fn note_result(&mut self, index: usize) {
        let call = &self.calls[index];
        let may_count_replacements = call.tool == Tool::Edit
            && call.ending() == Some(Ending::Success)
            && call.changes().any(|change| change.is_counted_from_input());
        if call.may_describe_page || may_count_replacements {
            self.unread_results.push(index);
        }
    }

    /// Reads the results that have just come. `record` has their bytes.
    pub(crate) fn read_results(&mut self, record: &dyn BodyStore) {
        self.review_calls(record);
        for index in std::mem::take(&mut self.unread_results) {
            let call = &mut self.calls[index];
            // A result that came before its call is in another record, and so reads as empty.
            let output = call.output().unconcealed().text(record).unwrap_or_default();
            if call.tool == Tool::Edit
                && let Some(count) = change::reported_replacements(&output)
                && let [Act::Change(change)] = call.acts.as_mut_slice()
            {
                change.repeat(count);
            }
            if call.may_describe_page {
                self.read_browser_result(index, output);
            }
        }
    }
}
