//! One reader for each agent's format. A reader is fed records and yields events.
//!
//! Invariant: a reader never fails and never looks ahead. An unknown record is
//! skipped, and a file read live gives the same events as one read whole.

mod acp;
mod ag_ui;
mod ai_sdk;
mod claude;
mod codex;
mod copilot;
mod gemini;
mod markup;
mod opencode;
mod pi;
mod stream;

use serde::{Deserialize, Serialize};

use crate::event::{Emit, Event, Millis};
use crate::json::Json;

/// One agent's format.
pub trait Reader: Send + Sync {
    /// `now` is the record's own time, which has been told.
    fn read(&mut self, record: Json<'_>, now: Option<Millis>, emit: &mut Emit<'_>);
}

/// Declares each agent: its key in JSON and on the command line, its name, its module, its mark
/// in a terminal, and its icon as an SVG path of 16 by 16.
macro_rules! agents {
    ($($agent:ident $key:literal $name:literal $module:ident $mark:literal $icon:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        pub enum Agent {
            $(#[serde(rename = $key)] $agent,)*
        }

        impl Agent {
            pub const ALL: [Self; [$($key),*].len()] = [$(Self::$agent),*];

            pub fn key(self) -> &'static str {
                match self { $(Self::$agent => $key,)* }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$agent => $name,)* }
            }

            pub fn mark(self) -> &'static str {
                match self { $(Self::$agent => $mark,)* }
            }

            pub fn icon(self) -> &'static str {
                match self { $(Self::$agent => $icon,)* }
            }
        }

        /// The first agent that knows this record, and a reader for its file.
        pub fn detect(record: Json<'_>) -> Option<(Agent, Box<dyn Reader>)> {
            $(if $module::recognises(record) {
                return Some((Agent::$agent, Box::new($module::Reader::default())));
            })*
            None
        }
    };
}

agents! {
    Codex "codex" "Codex" codex "◇" "M8 1.8l5.4 3.1v6.2L8 14.2l-5.4-3.1V4.9zM5.5 6.5 7 8 5.5 9.5M8.5 9.5h2";
    Pi "pi" "pi" pi "π" "M2.5 4h11M5.5 4v9M10.5 4v7.5c0 1.5 1.3 1.7 2.5 1";
    Gemini "gemini" "Gemini CLI" gemini "✦" "M8 2c0 3 3 6 6 6-3 0-6 3-6 6 0-3-3-6-6-6 3 0 6-3 6-6z";
    OpenCode "opencode" "OpenCode" opencode "□" "M3.5 2.5h9v11h-9zM6.5 7h3v3.5h-3z";
    Copilot "copilot" "Copilot CLI" copilot "∞" "M2.5 8.5a5.5 5.5 0 0 1 11 0V12c-3 2-8 2-11 0zM6.3 9v1.5M9.7 9v1.5";
    Acp "acp" "ACP agent" acp "○" "M2.5 3h11v8H8l-3 2.5V11H2.5z";
    AgUi "ag-ui" "AG-UI" ag_ui "≋" "M2 3h12v10H2zM2 6h12";
    AiSdk "ai-sdk" "AI SDK" ai_sdk "△" "M8 3l6 10H2z";
    Claude "claude" "Claude Code" claude "*" "M8 2v12M2 8h12M3.8 3.8l8.4 8.4M12.2 3.8l-8.4 8.4";
}

impl Agent {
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
