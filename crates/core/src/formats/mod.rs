//! The formats of agents' transcripts. All that the core knows about an agent is in its folder here.
//!
//! To add one, write a folder whose `mod.rs` defines a [`Format`] named `FORMAT`. Then give it a line
//! in `agents!` below.

mod common;
mod format;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::classify::tools::{KnownTools, ToolNames};
use crate::json::Json;
pub use common::given_answer::GivenAnswer;
pub(crate) use common::stream::StreamState;
pub use common::time;
pub use format::{Format, ListingRules, Reader};

/// Declares the folders as modules and defines [`Agent`]. Each line has a variant, its key and its
/// folder.
macro_rules! agents {
    ($($agent:ident $key:literal $folder:ident;)*) => {
        $(pub mod $folder;)*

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
    Kilo "kilo" kilo;
    OpenCode "opencode" opencode;
    Copilot "copilot" copilot;
    Cursor "cursor" cursor;
    VsCode "vscode-copilot" vscode;
    Cline "cline" cline;
    Roo "roo" roo;
    Qwen "qwen" qwen;
    Droid "droid" droid;
    Amp "amp" amp;
    Goose "goose" goose;
    Kimi "kimi" kimi;
    Kiro "kiro" kiro;
    Antigravity "antigravity" antigravity;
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

/// Every agent's tools are known in every session, because an agent can be run through ACP or a
/// stream, and a host can give its own tools any agent's names.
static ALL_TOOLS: LazyLock<ToolNames> = LazyLock::new(|| {
    ToolNames::with_shared(Agent::ALL.into_iter().flat_map(|agent| agent.format().tools))
});

impl Default for KnownTools {
    fn default() -> Self {
        Self::new(&ALL_TOOLS)
    }
}
