//! What `doctor` says of the records, blocks, tables and tools that the readers do not know.

use std::collections::BTreeMap;

use tooltrail_core::event::UnknownKind;
use tooltrail_core::model::unknowns::Unknown;
use tooltrail_core::view::TranscriptSummary;
use tooltrail_terminal::Line;
use tooltrail_terminal::theme::{DIM, GOOD, PLAIN, WARN};

/// `doctor` names this many for each version of an agent. The report has all.
const MAX_NAMED: usize = 8;

/// The unknowns of all transcripts, added up for each version of each agent.
pub struct UnknownsByAgent(BTreeMap<String, BTreeMap<(UnknownKind, String), Unknown>>);

impl UnknownsByAgent {
    pub fn of<'a>(transcripts: impl Iterator<Item = &'a TranscriptSummary>) -> Self {
        let mut by_agent: BTreeMap<String, BTreeMap<_, Unknown>> = BTreeMap::new();
        for transcript in transcripts {
            for unknown in &transcript.unknowns {
                let version = unknown.version.as_deref().unwrap_or("(version unknown)");
                let agent = format!("{} {version}", transcript.agent.name());
                let key = (unknown.kind, unknown.name.clone());
                let first = || Unknown { count: 0, ..unknown.clone() };
                by_agent.entry(agent).or_default().entry(key).or_insert_with(first).count +=
                    unknown.count;
            }
        }
        Self(by_agent)
    }

    /// One line for each version of an agent.
    pub fn findings(&self) -> Vec<Line> {
        if self.0.is_empty() {
            return vec![Line::new("✓ ", GOOD).with("Every record and tool is known.", PLAIN)];
        }
        let mut lines = Vec::new();
        for (agent, unknowns) in &self.0 {
            let mut names: Vec<String> = unknowns.values().take(MAX_NAMED).map(counted).collect();
            if unknowns.len() > MAX_NAMED {
                names.push(format!("and {} more", unknowns.len() - MAX_NAMED));
            }
            let detail = format!("  not known: {}", names.join(", "));
            lines.push(Line::new("! ", WARN).with(agent, PLAIN).with(&detail, DIM));
        }
        let hint = "  `tooltrail doctor --report` prints their shapes, to paste into a bug report.";
        lines.push(Line::new(hint, DIM));
        lines
    }

    /// The text of `doctor --report`. It has names, keys and types, but no values and no paths.
    pub fn report(&self) -> Vec<Line> {
        let mut lines = vec![format!("tooltrail {}", env!("CARGO_PKG_VERSION"))];
        if self.0.is_empty() {
            lines.push("Every record and tool is known.".to_owned());
        }
        for (agent, unknowns) in &self.0 {
            lines.push(String::new());
            lines.push(agent.clone());
            for unknown in unknowns.values() {
                lines.push(format!("  {}: {}", counted(unknown), unknown.shape));
            }
        }
        lines.iter().map(|line| Line::new(line, PLAIN)).collect()
    }
}

/// For example `record event_msg/new_thing ×3`.
fn counted(unknown: &Unknown) -> String {
    format!("{} {} ×{}", unknown.kind.noun(), unknown.name, unknown.count)
}
