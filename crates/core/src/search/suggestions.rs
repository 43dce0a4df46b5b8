//! The values that are offered for a search's filters.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;

use super::hits::Hit;
use crate::formats::Agent;
use crate::model::call_kind::KINDS;
use crate::passage::Origin;
use crate::paths::from_home;
use crate::sidebar::SessionSummary;

/// Each list has the most recently used first.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Suggestions {
    pub agents: Vec<Agent>,
    pub folders: Vec<String>,
    /// The kinds of calls, and then the names of tools.
    pub tools: Vec<String>,
    pub dates: Vec<String>,
}

/// The ways to finish the filter at the end of a typed line.
pub struct Completion {
    pub values: Vec<String>,
    /// The line with the first of them.
    pub line: String,
}

impl Suggestions {
    /// `sessions` are the newest first.
    pub fn new(sessions: &[Arc<SessionSummary>], home: &str, dates: Vec<String>) -> Self {
        let mut agents = Vec::new();
        let mut folders = Vec::new();
        let mut seen = HashSet::new();
        for session in sessions {
            if !agents.contains(&session.transcript.agent) {
                agents.push(session.transcript.agent);
            }
            if !session.workspace.is_empty() && seen.insert(&session.workspace) {
                folders.push(from_home(&session.workspace, home));
            }
        }
        Self { agents, folders, tools: KINDS.map(str::to_owned).into(), dates }
    }

    pub fn add_tools_of(&mut self, hits: &[Hit]) {
        for hit in hits {
            if hit.origin == Origin::Call && !self.tools.contains(&hit.tool) {
                self.tools.push(hit.tool.clone());
            }
        }
    }

    /// Returns `None` unless the line ends in a filter, such as `tool:co`, that can be finished.
    pub fn complete(&self, line: &str) -> Option<Completion> {
        let (name, typed) = line.rsplit(' ').next()?.split_once(':')?;
        let mut values = match name {
            "agent" => self.agents.iter().map(|agent| agent.key().to_owned()).collect(),
            "folder" => self.folders.clone(),
            "tool" => self.tools.clone(),
            "since" | "until" => self.dates.clone(),
            "is" => vec!["failed".to_owned(), "regex".to_owned()],
            _ => return None,
        };
        let start = &line[..line.len() - typed.len()];
        let lowercase = typed.to_lowercase();
        values.retain(|value| value.to_lowercase().contains(&lowercase));
        values.sort_by_key(|value| (value != typed, !value.starts_with(typed)));
        let first = values.first()?;
        let line = if first.contains(' ') {
            format!("{start}\"{first}\" ")
        } else {
            format!("{start}{first} ")
        };
        Some(Completion { values, line })
    }
}
