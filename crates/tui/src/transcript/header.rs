//! The lines above a transcript.

use tooltrail_core::other_machine::folder_name;
use tooltrail_core::view::Header;
use tooltrail_terminal::theme::{BOLD, DIM, PLAIN, WARN};
use tooltrail_terminal::{Line, overview, verdict, wrap};

/// The title, the facts, and the rule below them.
pub const HEADER_HEIGHT: usize = 3;

const INDENT: &str = "  ";
const SEPARATOR: &str = " · ";

/// The title with the verdict, and the facts.
pub fn header_lines(header: &Header<'_>, width: usize) -> Vec<Line> {
    let room = width.saturating_sub(1);
    let title = overview::mark(header.status, INDENT).with(&header.title, BOLD);
    let lines =
        vec![verdict::after_title(title, header.verdict.as_ref(), room), facts_line(header, room)];
    wrap::hang(&Line::new(" ", PLAIN), lines)
}

/// Where not all facts fit, those of the lowest rank are left out. A stop at a limit and the cost stay.
fn facts_line(header: &Header<'_>, width: usize) -> Line {
    let stop = header.status_label.as_deref().filter(|_| header.has_stopped_at_limit);
    let folder = header.folder.as_deref().map(folder_name);
    let ranked = [
        (7, header.offline.as_deref(), WARN),
        (6, stop, WARN),
        (4, header.archived.as_deref(), DIM),
        (2, header.agent_name, DIM),
        (3, folder.as_deref(), DIM),
        (1, header.facts.branch.as_deref(), DIM),
        (0, header.duration.as_deref(), DIM),
        (5, header.cost_label.as_deref(), DIM),
        (4, header.context_label.as_deref(), DIM),
    ];
    let mut line = Line::default();
    for lowest_rank in 0..ranked.len() {
        let mut facts = Line::default();
        for (rank, fact, style) in ranked {
            if let Some(fact) = fact.filter(|_| rank >= lowest_rank) {
                facts.push(if facts.is_empty() { INDENT } else { SEPARATOR }, DIM);
                facts.push(fact, style);
            }
        }
        // The last fact that is left is cut rather than left out.
        if !facts.is_empty() {
            line = facts;
        }
        if line.width() <= width {
            break;
        }
    }
    line
}
