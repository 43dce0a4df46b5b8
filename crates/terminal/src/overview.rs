//! Draws what is about many sessions: the sidebar's cards, the list and a search's hits.

use tooltrail_core::sidebar::{ItemLine, Section, SessionRow, SidebarItem};
use tooltrail_core::state::Status;
use tooltrail_core::text;
use tooltrail_core::workspace::Branch;

use crate::diff;
use crate::line::Line;
use crate::theme::{self, ACCENT, BAD, BOLD, DIM, PLAIN, WARN};

const SLOT: &str = "  ";
const FOLDER_WIDTH: usize = 28;
const LABEL_WIDTH: usize = 9;

/// A session in a list, with its id and time as they are to be shown.
pub struct Row {
    pub id: String,
    pub time: String,
    pub session: SessionRow,
}

pub fn mark(status: Option<Status>, empty: &'static str) -> Line {
    let (mark, style) = status.map_or((empty, PLAIN), theme::status_mark);
    Line::new(mark, style)
}

impl Row {
    pub fn table(rows: &[Self], width: usize) -> Vec<Line> {
        let folder_width = if width == usize::MAX { width } else { FOLDER_WIDTH.min(width / 5) };
        let cells = |row: &Self| {
            [
                Line::new(&row.id, ACCENT),
                Line::new(&row.time, DIM),
                Line::new(row.session.agent.key(), DIM),
                Line::new(&row.session.directory, DIM).clip_start(folder_width),
            ]
        };
        let cells: Vec<[Line; 4]> = rows.iter().map(cells).collect();
        let widths = [0, 1, 2, 3]
            .map(|column| cells.iter().map(|cells| cells[column].width()).max().unwrap_or(0));
        let line = |(row, cells): (&Self, [Line; 4])| {
            let mut line = mark(row.session.status, SLOT);
            cells
                .into_iter()
                .zip(widths)
                .for_each(|(cell, width)| line.append(&cell.padded(width + 2)));
            line.with(&row.session.title, PLAIN).clip(width)
        };
        rows.iter().zip(cells).map(line).collect()
    }

    /// The two lines above a session's hits.
    pub fn heading(&self, width: usize) -> [Line; 2] {
        let about = [self.session.agent.name(), &self.session.directory, &self.time];
        let about: String =
            about.iter().filter(|part| !part.is_empty()).map(|part| format!(" · {part}")).collect();
        [Line::new(&self.session.title, BOLD), Line::new(&self.id, ACCENT).with(&about, DIM)]
            .map(|line| line.clip(width))
    }
}

/// `snippet` is the match, between what comes before and after it.
pub fn hit(label: &str, failed: bool, snippet: [&String; 3], width: usize) -> Line {
    let [before, found, after] = snippet.map(|part| part.replace(['\n', '\t'], " "));
    let mut line = Line::new(&format!("  {label}"), if failed { BAD } else { DIM })
        .padded(LABEL_WIDTH + 2)
        .with(" ", PLAIN);
    line.append(&Line::new(&before, PLAIN).clip_start(width.saturating_sub(line.width()) / 2));
    line.with(&found, WARN.bold()).with(&after, PLAIN).clip(width)
}

/// With no `width`, nothing is cut or aligned.
pub fn sections(sections: &[Section], width: Option<usize>) -> Vec<Line> {
    let mut lines = Vec::new();
    for section in sections {
        lines.push(Line::new(&section.label, BOLD));
        for each in &section.items {
            let inner = item(each, width.map(|width| width.saturating_sub(2)));
            lines.extend(crate::wrap::indent(inner).into_iter().chain([Line::default()]));
        }
    }
    lines.pop();
    lines
}

pub fn item(item: &SidebarItem, width: Option<usize>) -> Vec<Line> {
    let room = width.unwrap_or(usize::MAX);
    let line = |line: &ItemLine| match line {
        ItemLine::Name { text } => Line::new(text, BOLD),
        ItemLine::Title { title, slot } => {
            let style = if title.is_unread { BOLD } else { PLAIN };
            mark(title.status, if *slot { SLOT } else { "" })
                .with(&text::one_line(&title.text), style)
        }
        ItemLine::Directory { text, status } => {
            let mut line = mark(*status, "");
            line.append(&Line::new(text, DIM).clip_start(room.saturating_sub(line.width())));
            line
        }
        ItemLine::Branch { branch: own, status } => branch(mark(*status, ""), own, width),
        ItemLine::More { text } => Line::new(text, DIM),
    };
    item.lines.iter().map(|each| line(each).clip(room)).collect()
}

/// The name shrinks first.
fn branch(start: Line, branch: &Branch, width: Option<usize>) -> Line {
    let mut notes = diff::badge(" ", branch.changes);
    if let Some(request) = &branch.pull_request {
        notes.push(&format!(" {}", request.label), ACCENT);
    }
    let mut line = start.with(&branch.name, DIM);
    if let Some(room) =
        width.filter(|_| !notes.is_empty()).map(|width| width.saturating_sub(notes.width()).max(2))
    {
        line = line.clip(room).padded(room);
    }
    line.append(&notes);
    line
}
