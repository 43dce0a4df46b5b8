//! Gives each thread's [story](crate::browser::state) the results that bear on it.

use super::log::Log;
use crate::ansi;
use crate::body::BodyStore;
use crate::browser::Verb;
use crate::browser::secrets::{MASK, Secrets};
use crate::state::Ending;

impl Log {
    /// Reads the results that have just come. `record` has their bytes.
    pub(crate) fn read_page_results(&mut self, record: &dyn BodyStore) {
        for index in std::mem::take(&mut self.page_results) {
            let call = &mut self.calls[index];
            // A result that came before its call is in another record, and tells nothing.
            let output = call.output().unconcealed().text(record).unwrap_or_default();
            let output = if output.contains('\x1b') { ansi::plain(&output) } else { output };
            let (story, has_worked) =
                (&mut self.threads[call.thread].story, call.ending() == Some(Ending::Success));
            let url = call.outcome.as_ref().and_then(|outcome| outcome.url.clone());
            match &mut call.page {
                Some(page) => story.end_call(page, &output, url, has_worked),
                None => story.read_snapshot(&output),
            }
            self.learn_passwords(index);
        }
    }

    /// Hides what a call has typed into a password field, and the known passwords in the call.
    pub(super) fn learn_passwords(&mut self, index: usize) {
        let steps = self.calls[index].page.iter().flat_map(|page| &page.steps);
        let typed = steps
            .filter(|step| step.is_password && step.verb == Verb::Fill)
            .filter_map(|step| step.value.as_deref());
        // A variable's name is no secret.
        let is_variable = |value: &&str| {
            value.strip_prefix('$').is_some_and(|name| {
                name.chars().all(|next| next.is_ascii_uppercase() || "_{}".contains(next))
            })
        };
        if let Some(secrets) = typed
            .filter(|value| !is_variable(value) && *value != MASK)
            .map(Secrets::of)
            .reduce(|a, b| a.union(&b))
        {
            self.conceal(&secrets);
        }
        self.calls[index].conceal(&self.secrets);
    }
}
