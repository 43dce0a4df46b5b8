//! Puts the panes side by side, with a header above the transcript and the keys below.

use std::time::Instant;

use tooltrail_service::LoadedSession;
use tooltrail_terminal::folds::Fold;
use tooltrail_terminal::theme::{BAD, BOLD, DIM, PLAIN, WARN};
use tooltrail_terminal::{Line, overview, wrap};

use crate::app::{App, Overlay, Purpose};
use crate::list::Item;
use crate::{keys, view_settings};

/// A narrower screen has one pane at a time.
const BOTH_PANES: usize = 100;
/// The rows above the transcript.
pub const HEADER: usize = 3;
/// Prose is hard to read in longer lines.
const MAX_TEXT: usize = 140;

pub struct Pane {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub lines: Vec<Line>,
}

#[derive(Default)]
pub struct Frame {
    pub panes: Vec<Pane>,
    pub cursor: Option<(usize, usize)>,
}

impl Frame {
    fn add(&mut self, x: usize, y: usize, width: usize, lines: Vec<Line>) {
        self.panes.push(Pane {
            x,
            y,
            width,
            lines: lines.into_iter().map(|line| line.clip(width)).collect(),
        });
    }
}

impl App {
    pub fn frame(&mut self, width: usize, height: usize) -> Frame {
        let (mut frame, body) = (Frame::default(), height.saturating_sub(1));
        let is_wide = width >= BOTH_PANES;
        let beside = if is_wide && !self.hides_sidebar { (width / 4).clamp(32, 44) } else { 0 };
        let (x, room) = (
            beside + usize::from(beside > 0),
            width.saturating_sub(beside + 1 + usize::from(beside > 0)),
        );
        self.pane = (room.min(MAX_TEXT), body.saturating_sub(HEADER));
        self.catch_up();
        let side =
            if !is_wide && self.in_sidebar && self.overlay.is_none() { width } else { beside };
        if std::mem::replace(&mut self.sidebar_width, side) != side || self.fresh.is_none() {
            let viewed = self.transcript.as_ref().map_or("", |transcript| &transcript.id);
            self.backend.with_overview(self.lang, |world| {
                self.sidebar.refresh(world, viewed, side.max(12) - 2)
            });
            self.fresh = Some(Instant::now());
        }
        if side > 0 {
            frame.add(
                0,
                0,
                side,
                self.sidebar.list.lines(body, self.in_sidebar && self.overlay.is_none()),
            );
        }
        if beside > 0 {
            frame.add(beside, 0, 1, vec![Line::new("│", DIM); body]);
        }
        if side < width {
            self.add_main(&mut frame, x, body);
        }
        let footer = self.footer(&mut frame, width, body);
        frame.add(0, body, width, vec![footer]);
        frame
    }

    fn add_main(&mut self, frame: &mut Frame, x: usize, height: usize) {
        let (words, width) = (self.words, self.pane.0);
        let (inner, rule) = (
            width.saturating_sub(1),
            Line::new(&format!(" {}", "─".repeat(width.saturating_sub(1))), DIM),
        );
        let lines = match (&mut self.overlay, &mut self.transcript) {
            (Some(Overlay::Help(list)), _) => {
                list.set(vec![Item::plain(keys::help(words, inner))]);
                list.lines(height, true)
            }
            (Some(Overlay::View(list)), _) => {
                list.set(
                    self.sidebar
                        .view
                        .iter()
                        .flat_map(|view| view_settings::items(view, words, inner))
                        .collect(),
                );
                list.lines(height, true)
            }
            (Some(Overlay::Activity(feed)), _) => {
                feed.refresh(&*self.backend, self.lang, inner);
                feed.list.lines(height, true)
            }
            (Some(Overlay::Search), _) => {
                self.backend.with_overview(self.lang, |world| self.search.refresh(world, inner));
                let (line, cursor) = self.search.prompt.line(&words.say("page.search"), width);
                frame.cursor = Some((x + cursor, 1));
                [vec![Line::default(), line, rule], self.search.list.lines(self.pane.1, true)]
                    .concat()
            }
            (None, Some(transcript)) => {
                transcript.fit(width, self.pane.1);
                frame.add(x, HEADER, width, transcript.lines(!self.in_sidebar));
                [transcript.read(|tracked| header(tracked, self.lang, width)), vec![rule]].concat()
            }
            (None, None) if self.backend.sessions().is_complete => {
                let title = vec![Line::default(), Line::new(&words.say("page.no-sessions"), BOLD)];
                wrap::indent(
                    [
                        title,
                        wrap::prose(
                            &words.say("page.no-sessions-hint"),
                            DIM,
                            inner.saturating_sub(1),
                        ),
                    ]
                    .concat(),
                )
            }
            (None, None) => Vec::new(),
        };
        frame.add(x, 0, width, lines);
    }

    fn footer(&mut self, frame: &mut Frame, width: usize, y: usize) -> Line {
        if let Some((purpose, prompt)) = &self.typing {
            let word = match purpose {
                Purpose::Find => "page.find",
                Purpose::Filter => "page.filter",
                Purpose::Rename(_) => "page.workspace-name",
                Purpose::FollowUp => "page.follow-up",
                Purpose::Write(_) => "page.type-answer",
            };
            let (line, cursor) = prompt.line(&self.words.say(word), width);
            frame.cursor = Some((cursor, y));
            return line;
        }
        let (snapshot, waiting) = (
            self.backend.sessions(),
            self.sidebar.view.as_ref().map_or(0, |view| view.waiting.len()),
        );
        let state = match (&self.note, self.backend.trouble()) {
            (Some(note), _) => Line::new(note, PLAIN),
            (None, Some(trouble)) if self.in_sidebar || waiting == 0 => Line::new(&trouble, BAD),
            _ if !snapshot.is_complete => Line::new(
                &self.words.named("page.indexing", &snapshot.indexing.percent().to_string()),
                DIM,
            ),
            _ if waiting > 0 => {
                Line::new(&format!("w {}", self.words.counted("sidebar.waiting", waiting)), WARN)
            }
            _ => Line::default(),
        };
        let state = state.clip(width.saturating_sub(10));
        let room = width.saturating_sub(state.width() + 1);
        keys::footer(&self.hints(), self.words, room).padded(room).before(&state, width)
    }

    fn hints(&mut self) -> Vec<(&'static str, &'static str)> {
        let moves = ("↑↓", "move");
        let mut hints = match (&self.overlay, &mut self.transcript) {
            (Some(Overlay::Help(_)), _) => return vec![moves, ("Esc", "back")],
            (Some(Overlay::View(_)), _) => return vec![moves, ("↵", "change"), ("Esc", "back")],
            (Some(Overlay::Activity(_) | Overlay::Search), _) => {
                return vec![moves, ("↵", "open"), ("Esc", "back")];
            }
            (None, _) if self.in_sidebar && self.sidebar.within.is_some() => {
                vec![moves, ("↵", "open"), ("←", "back")]
            }
            (None, _) if self.in_sidebar => vec![
                moves,
                ("↵", "open"),
                ("→", "sessions"),
                ("/", "filter"),
                ("Tab", "transcript"),
            ],
            (None, None) => Vec::new(),
            (None, Some(transcript)) => {
                let fold = transcript.heading().and_then(|heading| match heading.next {
                    Fold::Fixed => None,
                    Fold::Closed => Some(("↵", "fold")),
                    Fold::Open => Some(("↵", "unfold")),
                    Fold::Whole => Some(("↵", "whole")),
                });
                let find =
                    if transcript.is_finding() { ("n", "next-match") } else { ("/", "find") };
                let answer = (!transcript.menus.is_empty()).then_some((keys::DIGITS, "answer"));
                let reply = transcript
                    .read(|tracked| tracked.session().asks.takes.prompt)
                    .then_some(("i", "reply"));
                [answer, reply, Some(moves), fold, Some(("Tab", "sessions")), Some(find)]
                    .into_iter()
                    .flatten()
                    .collect()
            }
        };
        hints.extend([("^K", "search"), ("q", "quit"), ("?", "help")]);
        hints
    }
}

fn header(tracked: &LoadedSession, lang: tooltrail_core::Lang, width: usize) -> Vec<Line> {
    let header = tracked.viewer(lang).header();
    let facts = header.facts;
    let folder = facts.cwd.as_deref().map(tooltrail_core::paths::name);
    let parts = [
        header.agent_name,
        folder,
        facts.branch.as_deref(),
        header.duration.as_deref(),
        header.context_label.as_deref(),
    ];
    let about = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let lines = vec![
        overview::mark(header.status, "  ").with(&header.title, BOLD),
        Line::new(&format!("  {about}"), DIM),
    ];
    wrap::hang(&Line::new(" ", PLAIN), lines).into_iter().map(|line| line.clip(width)).collect()
}
