//! What a search finds.

use std::ops::Range;
use std::sync::Arc;

use crate::classify::tools::mcp_parts;
use crate::event::Millis;
use crate::passage::Origin;
use crate::sidebar::SessionSummary;
use crate::text;
use crate::view::Location;
use crate::words::Words;

const CHARACTERS_BEFORE_MATCH: usize = 40;
const CHARACTERS_OF_MATCH: usize = 200;
const CHARACTERS_AFTER_MATCH: usize = 120;

pub struct Hits {
    /// The newest session's hits come first.
    pub hits: Vec<Hit>,
    /// True if the limit left some out.
    pub has_more: bool,
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub session: Arc<SessionSummary>,
    pub location: Location,
    pub origin: Origin,
    /// For a call, its tool's name.
    pub tool: String,
    pub failed: bool,
    pub is_sub_agent: bool,
    pub time: Millis,
    pub snippet: Snippet,
}

/// A match, with some of its line on each side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snippet {
    pub before: String,
    pub found: String,
    pub after: String,
}

impl Hits {
    pub fn by_session(&self) -> impl Iterator<Item = &[Hit]> {
        self.hits.chunk_by(|a, b| a.session.id == b.session.id)
    }
}

impl Hit {
    /// The kind of passage that it is in, such as `Prompt`, `Bash` or `Sub-agent · Reply`.
    pub fn label(&self, words: &Words) -> String {
        let own = match self.origin {
            Origin::Call => mcp_parts(&self.tool).map_or(&*self.tool, |(_, tool)| tool).to_owned(),
            Origin::Prompt | Origin::Reply | Origin::Thinking | Origin::Notice => {
                words.say(&format!("hit.{}", self.origin.key()))
            }
        };
        if self.is_sub_agent { words.named("hit.sub-agent", &own) } else { own }
    }
}

impl Snippet {
    /// The snippet for the match at the bytes `found` of `whole`.
    pub fn around(whole: &str, found: Range<usize>) -> Self {
        let before = whole[..found.start].rsplit('\n').next().unwrap_or_default().trim_start();
        let after = whole[found.end..].split('\n').next().unwrap_or_default().trim_end();
        let before = match before.char_indices().nth_back(CHARACTERS_BEFORE_MATCH) {
            Some((at, last_cut)) => format!("…{}", &before[at + last_cut.len_utf8()..]),
            None => before.to_owned(),
        };
        Self {
            before,
            found: text::first(&whole[found], CHARACTERS_OF_MATCH),
            after: text::first(after, CHARACTERS_AFTER_MATCH),
        }
    }
}
