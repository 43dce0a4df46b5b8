//! The tags in which the result of a sub-agent or of a background command is reported.

use crate::formats::common::markup;
use crate::state::Ending;

pub struct Report<'a> {
    tag: &'a str,
    text: &'a str,
}

impl<'a> Report<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let tag = markup::leading_tag(text)?;
        matches!(tag, "subagent" | "task" | "shell").then_some(Self { tag, text })
    }

    /// The id of the sub-agent's session, or of the command.
    pub fn key(&self) -> Option<&'a str> {
        ["sessionID", "id"].iter().find_map(|name| markup::attribute(self.text, name))
    }

    /// What the work is called. OpenCode 1 writes `Background task completed: NAME`.
    pub fn name(&self) -> &'a str {
        let summary = markup::inside(self.text, "summary").and_then(|line| line.split_once(": "));
        summary.map_or(self.tag, |(_, name)| name)
    }

    /// Returns `None` if the work goes on.
    pub fn ending(&self) -> Option<Ending> {
        match markup::attribute(self.text, "state")? {
            "completed" => Some(Ending::Success),
            "error" => Some(Ending::Error),
            "cancelled" => Some(Ending::Cancelled),
            _ => None,
        }
    }

    /// What was reported. It may itself hold such tags, and an attribute may hold a `>`.
    pub fn content(&self) -> &'a str {
        let Some((_, rest)) = self.text.split_once("\">\n") else { return self.text };
        let inside =
            rest.rsplit_once(&format!("</{}>", self.tag)).map_or(rest, |(inside, _)| inside);
        if self.tag == "task" { task_result(inside) } else { inside.trim_end() }
    }
}

/// The answer of a sub-agent of OpenCode 1, without the tags and the notes around it.
pub fn task_result(text: &str) -> &str {
    for tag in ["task_result", "task_error"] {
        if let Some((_, rest)) = text.split_once(&format!("<{tag}>"))
            && let Some((inside, _)) = rest.rsplit_once(&format!("</{tag}>"))
        {
            return inside.trim();
        }
    }
    text
}
