//! Ranks what a step does to the page.

use crate::browser::{BrowserCall, BrowserStep, Verb};

/// The keys that move about a page without changing it, in lower case and without underscores.
const MOVING_KEYS: &[&str] = &["pageup", "pagedown", "home", "end", "tab", "shift+tab", "escape"];

/// What a step does to the page, from the least to the most. A session is named for the most that
/// any of its steps did.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Activity {
    Waiting,
    Opening,
    Browsing,
    Scripting,
    Editing,
    Desktop,
}

impl Activity {
    pub fn of_step(call: &BrowserCall, step: &BrowserStep) -> Self {
        if call.is_desktop {
            return Self::Desktop;
        }
        match step.verb {
            Verb::Wait | Verb::WaitUntilGone => Self::Waiting,
            Verb::Navigate => Self::Opening,
            Verb::Hover | Verb::Scroll | Verb::RightClick => Self::Browsing,
            Verb::Click if step.is_on_link && call.scene != step.scene => Self::Browsing,
            Verb::Press if step.value.as_deref().is_some_and(is_moving_key) => Self::Browsing,
            Verb::Eval | Verb::Css | Verb::Effect => Self::Scripting,
            // What any other step changes cannot be known, so it counts as an edit.
            _ => Self::Editing,
        }
    }

    /// The message that has the titles of a session of this kind.
    pub fn message(self) -> &'static str {
        match self {
            Self::Waiting => "session-waiting",
            Self::Opening => "session-opening",
            Self::Browsing => "session-browsing",
            Self::Scripting => "session-script",
            Self::Editing => "session-editing",
            Self::Desktop => "session-desktop",
        }
    }
}

fn is_moving_key(key: &str) -> bool {
    MOVING_KEYS.contains(&key.to_lowercase().replace('_', "").as_str())
}
