//! What the user has typed for an agent, and has not got through to it.

use std::collections::VecDeque;

use tooltrail_protocol::SessionKey;

/// Past this many drafts, the oldest is dropped.
const MAX_DRAFTS: usize = 100;

/// Oldest first.
#[derive(Default)]
pub struct Drafts(VecDeque<Draft>);

struct Draft {
    session: SessionKey,
    /// The id of the ask that it answers. A follow-up has none.
    ask: Option<String>,
    text: String,
}

impl Drafts {
    /// A blank text is not kept.
    pub fn keep(&mut self, session: &SessionKey, ask: Option<&str>, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        if self.0.len() == MAX_DRAFTS {
            self.0.pop_front();
        }
        let ask = ask.map(str::to_owned);
        self.0.push_back(Draft { session: session.clone(), ask, text: text.to_owned() });
    }

    /// Removes the session's drafts that `is_wanted`, given each one's ask. Returns their texts, with
    /// a line break between them.
    pub fn take(
        &mut self,
        session: &SessionKey,
        is_wanted: impl Fn(Option<&str>) -> bool,
    ) -> String {
        let mut texts = Vec::new();
        for draft in std::mem::take(&mut self.0) {
            if draft.session == *session && is_wanted(draft.ask.as_deref()) {
                texts.push(draft.text);
            } else {
                self.0.push_back(draft);
            }
        }
        texts.join("\n")
    }
}
