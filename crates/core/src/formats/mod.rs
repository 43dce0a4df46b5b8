//! The registry of agents' formats. All that the core knows about an agent is in its folder here.

mod acp;
mod ag_ui;
mod ai_sdk;
mod claude;
mod codex;
mod copilot;
mod format;
mod gemini;
mod markup;
mod opencode;
mod pi;
mod stream;

use serde::{Deserialize, Serialize};

use crate::event::{Emit, Event, Millis};
use crate::json::Json;
pub use format::{Format, ListingRules, Reader};

/// Defines [`Agent`] from lines that each have a variant, its key and its folder.
macro_rules! agents {
    ($($agent:ident $key:literal $folder:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        pub enum Agent {
            $(#[serde(rename = $key)] $agent,)*
        }

        impl Agent {
            pub const ALL: [Self; [$($key),*].len()] = [$(Self::$agent),*];

            /// The agent's name in JSON and on the command line.
            pub fn key(self) -> &'static str {
                match self { $(Self::$agent => $key,)* }
            }

            pub fn format(self) -> &'static Format {
                match self { $(Self::$agent => &$folder::FORMAT,)* }
            }
        }
    };
}

// The first format that recognises a record gets the file.
agents! {
    Codex "codex" codex;
    Pi "pi" pi;
    Gemini "gemini" gemini;
    OpenCode "opencode" opencode;
    Copilot "copilot" copilot;
    Acp "acp" acp;
    AgUi "ag-ui" ag_ui;
    AiSdk "ai-sdk" ai_sdk;
    Claude "claude" claude;
}

/// The first agent whose format recognises this record.
pub fn detect(record: Json<'_>) -> Option<Agent> {
    Agent::ALL.into_iter().find(|agent| (agent.format().recognises)(record))
}

impl Agent {
    pub fn name(self) -> &'static str {
        self.format().name
    }

    pub fn mark(self) -> &'static str {
        self.format().mark
    }

    pub fn icon(self) -> &'static str {
        self.format().icon
    }

    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|agent| agent.key() == key)
    }
}

/// A time that is written as text, or in milliseconds.
pub fn time(value: Json<'_>) -> Option<Millis> {
    match value.str() {
        Some(text) => Some(text.parse::<jiff::Timestamp>().ok()?.as_millisecond()),
        None => value.number().filter(|millis| (0..1 << 47).contains(millis)),
    }
}

fn tell_time(value: Json<'_>, emit: &mut Emit<'_>) {
    time(value).into_iter().for_each(|now| emit(Event::Clock(now)));
}

/// The sentence in a service's error, which agents often store as `429 {"error":{"message":…}}`.
fn error_text(error: &str) -> String {
    let (before, json) = error.split_at(error.find('{').unwrap_or(error.len()));
    let document = crate::json::Document::parse(json);
    let root = document.root();
    match root.get("error").or(root).first_filled(&["message", "detail"]) {
        Some(message) => format!("{before}{message}"),
        None => error.trim().to_owned(),
    }
}
