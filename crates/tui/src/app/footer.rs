//! The last line of the screen. It has what is being typed, or else the keys that apply and a status.

use tooltrail_core::review::WorkVerdict;
use tooltrail_core::words::Words;
use tooltrail_protocol::AskKind;
use tooltrail_terminal::Line;
use tooltrail_terminal::folds::Fold;
use tooltrail_terminal::theme::{ACCENT, BAD, DIM, PLAIN, WARN};

use super::state::{App, Overlay, Purpose};
use crate::frame::{Frame, Position};
use crate::keys::{DIGITS, Focus};
use crate::transcript::Content;

/// However long the status is, this many columns are left for hints.
const MIN_HINTS_WIDTH: usize = 10;

/// A key, and the key of the words that say what it does.
#[derive(Clone, Copy)]
struct Hint(&'static str, &'static str);

const MOVE: Hint = Hint("↑↓", "terminal.move");
const OPEN: Hint = Hint("↵", "terminal.open");
const BACK: Hint = Hint("Esc", "terminal.back");

impl App {
    pub(super) fn add_footer(&mut self, frame: &mut Frame, y: usize, width: usize) {
        let line = if let Some(typing) = &self.typing {
            let label = self.words.say(prompt_label(&typing.purpose));
            let (mut line, cursor_column) = typing.prompt.draw(&label, width);
            if typing.prompt.text().is_empty()
                && let Some(key) = placeholder(&typing.purpose)
            {
                line = line.with(&self.words.say(key), DIM).clip(width);
            }
            frame.cursor = Some(Position { x: cursor_column, y });
            line
        } else {
            let status = self.status().clip(width.saturating_sub(MIN_HINTS_WIDTH));
            let room = width.saturating_sub(status.width() + 1);
            hints_line(&self.hints(), self.words, room).padded(room).before(&status, width)
        };
        frame.add(Position { x: 0, y }, width, vec![line]);
    }

    /// The number of sessions that wait comes before a trouble, unless the user is in the sidebar and
    /// can see them there.
    pub(super) fn has_room_for_trouble_in_footer(&self) -> bool {
        self.focus == Focus::Sidebar || self.sidebar.waiting().is_empty()
    }

    fn status(&self) -> Line {
        if let Some(note) = &self.note {
            return Line::new(note, PLAIN);
        }
        let shows_transcript = self.overlay.is_none() && self.sizes.is_main_pane_shown;
        if let Some(transcript) = self.transcript.as_ref().filter(|_| shows_transcript)
            && transcript.has_ask_that_begins_above()
        {
            return Line::new(&self.words.say("terminal.more-above"), WARN);
        }
        if self.has_room_for_trouble_in_footer()
            && let Some(trouble) = self.backend.trouble()
        {
            return Line::new(&trouble, BAD);
        }
        let list = self.backend.sessions();
        if !list.is_complete {
            let percent = list.indexing.percent().to_string();
            return Line::new(&self.words.named("page.indexing", &percent), DIM);
        }
        let notes: Vec<String> = list.absent.iter().map(|it| it.note(self.words).text).collect();
        let mut line = Line::new(&notes.join(" · "), DIM);
        let waiting = self.sidebar.waiting().len();
        if waiting > 0 {
            line.push(if notes.is_empty() { "" } else { " · " }, DIM);
            line.push(&format!("w {}", self.words.counted("sidebar.waiting", waiting)), WARN);
        }
        line
    }

    /// The most useful come first.
    fn hints(&mut self) -> Vec<Hint> {
        match self.overlay {
            Some(Overlay::Help(_)) => vec![MOVE, BACK],
            Some(Overlay::ViewSettings(_)) => vec![MOVE, Hint("↵", "terminal.change"), BACK],
            Some(Overlay::Activity(_) | Overlay::Search) => vec![MOVE, OPEN, BACK],
            Some(Overlay::Digest) => self.digest_hints(),
            Some(Overlay::Usage) => vec![
                Hint("b", "terminal-usage.grouping"),
                Hint("t", "terminal-usage.range"),
                MOVE,
                OPEN,
                BACK,
            ],
            Some(Overlay::SessionUsage(_)) => {
                vec![
                    MOVE,
                    Hint("↵", "terminal-usage.go-there"),
                    Hint("U", "terminal-usage.all"),
                    BACK,
                ]
            }
            None => {
                let mut hints = match self.focus {
                    Focus::Sidebar => self.sidebar_hints(),
                    Focus::Transcript => self.transcript_hints(),
                };
                let is_in_session = self.focus == Focus::Transcript && self.transcript.is_some();
                hints.push(Hint("^K", "terminal.search"));
                hints.push(Hint("q", "terminal.quit"));
                hints.push(Hint(if is_in_session { "$" } else { "U" }, "terminal-usage.hint"));
                hints.push(Hint("?", "terminal.help"));
                hints
            }
        }
    }

    fn digest_hints(&self) -> Vec<Hint> {
        let mut hints = vec![MOVE, OPEN];
        if self.digest.unread_until().is_some() {
            hints.push(Hint("M", "digest.hint-mark-read"));
        }
        if self.transcript.is_some() {
            hints.push(BACK);
        }
        hints.push(Hint("Tab", "terminal.sessions"));
        hints.push(Hint("^K", "terminal.search"));
        hints.push(Hint("q", "terminal.quit"));
        hints.push(Hint("?", "terminal.help"));
        hints
    }

    fn sidebar_hints(&self) -> Vec<Hint> {
        if self.sidebar.is_inside_workspace() {
            return vec![MOVE, OPEN, Hint("←", "terminal.back")];
        }
        vec![
            MOVE,
            OPEN,
            Hint("→", "terminal.sessions"),
            Hint("/", "terminal.filter"),
            Hint("Tab", "terminal.transcript"),
        ]
    }

    fn transcript_hints(&mut self) -> Vec<Hint> {
        let has_come_from_digest = self.has_come_from_digest();
        let takes_follow_up = self.takes_follow_up();
        let takes_stop = self.takes_stop();
        let Some(transcript) = &mut self.transcript else { return Vec::new() };
        let mut hints = Vec::new();
        if transcript.shows_menu() {
            hints.push(Hint(DIGITS, "terminal.answer"));
        }
        if takes_follow_up {
            hints.push(Hint("i", "terminal.reply"));
        }
        if takes_stop {
            hints.push(Hint("X", "terminal.stop"));
        }
        hints.push(MOVE);
        if transcript.call_of_fact_at_cursor().is_some() {
            hints.push(Hint("↵", "terminal.go-to-call"));
        }
        match transcript.heading_at_cursor().map(|heading| heading.next) {
            Some(Fold::Closed) => hints.push(Hint("↵", "terminal.fold")),
            Some(Fold::Open) => hints.push(Hint("↵", "terminal.unfold")),
            Some(Fold::Whole) => hints.push(Hint("↵", "terminal.whole")),
            Some(Fold::Fixed) | None => {}
        }
        let verdict = transcript.read(|session| session.viewer(self.lang).evidence().verdict());
        if transcript.content() != Content::Entries {
            hints.push(BACK);
        } else if verdict.is_some() {
            hints.push(Hint("v", "terminal.review"));
        }
        if matches!(verdict, Some(WorkVerdict::Failed | WorkVerdict::Stale)) {
            hints.push(Hint("d", "terminal.draft"));
        }
        if self.usage_left.is_some() && transcript.content() == Content::Entries {
            hints.push(BACK);
        }
        if has_come_from_digest {
            hints.push(Hint("D", "digest.hint"));
        }
        hints.push(Hint("Tab", "terminal.sessions"));
        if transcript.is_finding() {
            hints.push(Hint("n", "terminal.next-match"));
        } else {
            hints.push(Hint("/", "terminal.find"));
        }
        hints
    }
}

fn prompt_label(purpose: &Purpose) -> &'static str {
    match purpose {
        Purpose::FindInTranscript => "page.find",
        Purpose::FilterSidebar => "page.filter",
        Purpose::RenameWorkspace { .. } => "page.workspace-name",
        Purpose::RenameSession { .. } => "page.session-name",
        Purpose::FollowUp => "page.follow-up",
        Purpose::Answer(..) => "page.type-answer",
    }
}

/// The key of the words that an empty line has, as the same box on the page does.
fn placeholder(purpose: &Purpose) -> Option<&'static str> {
    match purpose {
        Purpose::Answer(_, AskKind::Permission) => Some("page.reason-hint"),
        Purpose::Answer(_, AskKind::Plan) => Some("page.refine-hint"),
        _ => None,
    }
}

/// As many hints as fit. The last is always shown.
fn hints_line(hints: &[Hint], words: &Words, width: usize) -> Line {
    let mut drawn: Vec<Line> = hints.iter().map(|&hint| hint_text(hint, words)).collect();
    let last = drawn.pop().unwrap_or_default();
    let mut line = Line::default();
    for hint in drawn {
        if line.width() + hint.width() + last.width() <= width {
            line.append(&hint);
        }
    }
    line.before(&last, width)
}

fn hint_text(Hint(key, description): Hint, words: &Words) -> Line {
    Line::new(&format!(" {key}"), ACCENT).with(&format!(" {} ", words.say(description)), DIM)
}
