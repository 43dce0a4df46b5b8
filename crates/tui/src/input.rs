//! What each key and click does.

use crossterm::event::{KeyCode, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use tooltrail_core::Lang;
use tooltrail_core::sidebar::preferences::PreferenceChange;
use tooltrail_terminal::Line;
use tooltrail_terminal::theme::PLAIN;

use crate::activity::Feed;
use crate::app::{App, Effect, Overlay, Purpose};
use crate::frame::HEADER;
use crate::keys::{self, Action};
use crate::list::List;
use crate::prompt::Prompt;
use crate::view_settings;

const WHEEL: isize = 3;

impl App {
    /// Edits the line that is being typed, if there is one. Returns whether `edit` did.
    pub fn typed(&mut self, edit: impl FnOnce(&mut Prompt) -> bool) -> bool {
        match (&mut self.typing, &self.overlay) {
            (Some((purpose, prompt)), _) => edit(prompt).then(|| match purpose {
                Purpose::Find => self
                    .transcript
                    .iter_mut()
                    .for_each(|transcript| transcript.set_pattern(&prompt.text)),
                Purpose::Filter => (self.sidebar.filter, self.fresh) = (prompt.text.clone(), None),
                Purpose::Rename(_) | Purpose::FollowUp | Purpose::Write(_) => {}
            }),
            (None, Some(Overlay::Search)) => edit(&mut self.search.prompt)
                .then(|| self.search.start(&self.backend, &self.sender)),
            (None, _) => None,
        }
        .is_some()
    }

    pub fn key(&mut self, key: KeyEvent) -> Option<Effect> {
        if self.typed(|prompt| prompt.edit(key)) {
            return None;
        }
        let action =
            keys::action(key, if self.in_sidebar { keys::SIDEBAR } else { keys::TRANSCRIPT })?;
        match action {
            Action::Quit => return Some(Effect::Quit),
            Action::Suspend => return Some(Effect::Suspend),
            _ if self.typing.is_some() => self.end_typing(key.code),
            Action::Help => self.toggle(Overlay::Help(List::default())),
            Action::Activity => self.toggle(Overlay::Activity(Feed::default())),
            Action::Search => self.toggle(Overlay::Search),
            Action::Waiting => self.next_waiting(),
            Action::Pane => {
                (self.in_sidebar, self.hides_sidebar, self.overlay) =
                    (!self.in_sidebar, false, None)
            }
            Action::Sidebar => {
                (self.hides_sidebar, self.in_sidebar) =
                    (self.sidebar_width > 0, self.sidebar_width == 0)
            }
            _ if self.overlay.is_some() => self.in_overlay(action),
            _ if self.in_sidebar => self.in_the_sidebar(action),
            _ => return self.in_transcript(action),
        }
        None
    }

    fn toggle(&mut self, overlay: Overlay) {
        let was_open = self.overlay.as_ref().map(std::mem::discriminant)
            == Some(std::mem::discriminant(&overlay));
        self.overlay = (!was_open).then_some(overlay);
    }

    fn end_typing(&mut self, key: KeyCode) {
        if key == KeyCode::Esc {
            self.typed(|prompt| {
                *prompt = Prompt::default();
                true
            });
        }
        match self
            .typing
            .take_if(|_| matches!(key, KeyCode::Enter | KeyCode::Esc))
            .filter(|_| key == KeyCode::Enter)
        {
            Some((Purpose::Find, prompt)) if !prompt.text.is_empty() => {
                _ = self.in_transcript(Action::Next(1))
            }
            Some((Purpose::Rename(workspace), prompt)) => {
                self.choose(Some(PreferenceChange::Rename { workspace, name: prompt.text }))
            }
            Some((Purpose::FollowUp, prompt)) if !prompt.text.trim().is_empty() => {
                self.tell(Some(prompt.text))
            }
            Some((Purpose::Write(choice), prompt)) => {
                self.fill(&choice, |form, card| form.write(&prompt.text, card))
            }
            Some((Purpose::Find | Purpose::Filter | Purpose::FollowUp, _)) | None => {}
        }
    }

    fn next_waiting(&mut self) {
        let waiting: Vec<String> = self
            .sidebar
            .view
            .iter()
            .flat_map(|view| &view.waiting)
            .map(|session| session.id.clone())
            .collect();
        let current =
            waiting.iter().position(|id| self.transcript.as_ref().is_some_and(|own| own.id == *id));
        match waiting.iter().cycle().nth(current.map_or(0, |current| current + 1)) {
            Some(id) => self.open(id),
            None => self.note = Some(self.words.say("terminal.nobody-waits")),
        }
    }

    fn in_overlay(&mut self, action: Action) {
        match (&mut self.overlay, action) {
            (_, Action::Back | Action::View) | (Some(Overlay::Help(_)), Action::Toggle) => {
                self.overlay = None
            }
            (Some(Overlay::View(list)), Action::Toggle | Action::Unfold(_)) => {
                let choice = self
                    .sidebar
                    .view
                    .as_ref()
                    .zip(list.chosen)
                    .and_then(|(view, chosen)| view_settings::choice(view, self.words, chosen));
                self.choose(choice);
            }
            (Some(Overlay::Activity(feed)), Action::Toggle) => {
                feed.list.chosen.clone().into_iter().for_each(|id| self.open(&id))
            }
            (Some(Overlay::Search), Action::Toggle) => {
                let Some(hit) = self.search.chosen().cloned() else { return };
                self.open(&hit.session.id);
                let found = hit.snippet.found.lines().next().unwrap_or_default();
                self.transcript
                    .iter_mut()
                    .filter(|own| own.id == hit.session.id)
                    .for_each(|own| own.show(&hit.location, found));
            }
            (Some(Overlay::Help(list)), _) => _ = list.go(action),
            (Some(Overlay::View(list)), _) => _ = list.go(action),
            (Some(Overlay::Activity(feed)), _) => _ = feed.list.go(action),
            (Some(Overlay::Search), _) => _ = self.search.list.go(action),
            (None, _) => {}
        }
    }

    fn in_the_sidebar(&mut self, action: Action) {
        let workspace = self.sidebar.chosen().and_then(|item| item.workspace.clone());
        match action {
            Action::Unfold(1) if self.sidebar.within.is_none() => self.sidebar.enter(),
            Action::Toggle | Action::Unfold(1) => {
                self.sidebar.activate(None).into_iter().for_each(|id| self.open(&id))
            }
            Action::Unfold(_) => _ = self.sidebar.leave(),
            Action::Back => self.in_sidebar = self.sidebar.leave(),
            Action::Find => {
                self.typing = Some((Purpose::Filter, Prompt::with(&self.sidebar.filter)))
            }
            Action::Rename => {
                let name = |key: &String| self.backend.preferences().ok()?.names.get(key).cloned();
                self.typing = workspace
                    .map(|key| {
                        (Prompt::with(&name(&key).unwrap_or_default()), Purpose::Rename(key))
                    })
                    .map(|(prompt, purpose)| (purpose, prompt));
            }
            Action::Arrange(step) => self.choose(self.sidebar.arrange(step)),
            Action::Close => {
                self.choose(workspace.map(|workspace| PreferenceChange::Close { workspace }))
            }
            Action::View => self.overlay = Some(Overlay::View(List::default())),
            _ => _ = self.sidebar.list.go(action),
        }
        self.fresh = None;
    }

    fn in_transcript(&mut self, action: Action) -> Option<Effect> {
        let (words, transcript) = (self.words, self.transcript.as_mut()?);
        let copied = |text: String, note: &mut Option<String>| {
            *note = Some(words.say("page.copied"));
            Effect::Copy(text)
        };
        match action {
            Action::Toggle if let Some(choice) = transcript.choice_at_cursor() => self.pick(choice),
            Action::Choose(index) => self.pick_number(index),
            Action::FollowUp => self.start_follow_up(),
            Action::Stop => self.tell(None),
            Action::Find => self.typing = Some((Purpose::Find, Prompt::default())),
            Action::Next(_) | Action::Failure(_) => {
                let position = |(x, y): (usize, usize)| {
                    words.with("page.position", &[("x", x.into()), ("y", y.into())])
                };
                let none = if matches!(action, Action::Next(_)) {
                    "page.no-matches"
                } else {
                    "terminal.no-failures"
                };
                self.note = Some(transcript.next(action).map_or_else(|| words.say(none), position));
            }
            Action::Copy(step) => {
                let [input, output] = transcript.texts()?;
                return Some(copied(
                    if output.is_empty() || (step < 0 && !input.is_empty()) {
                        input
                    } else {
                        output
                    },
                    &mut self.note,
                ));
            }
            Action::Resume => {
                return Some(copied(
                    transcript.read(|tracked| tracked.viewer(Lang::En).header().resume)?,
                    &mut self.note,
                ));
            }
            Action::Pager => {
                // A pager may pass control codes on, so it is given none.
                let (texts, mut page) = (transcript.texts()?.join("\n\n"), String::new());
                texts
                    .trim()
                    .lines()
                    .for_each(|line| Line::new(line, PLAIN).write(&mut page, false));
                return Some(Effect::Page(page));
            }
            Action::Unfold(-1) | Action::Back if !transcript.act(action) => {
                (self.in_sidebar, self.hides_sidebar) = (true, false)
            }
            Action::Unfold(-1) | Action::Back => {}
            _ => _ = transcript.act(action),
        }
        None
    }

    pub fn mouse(&mut self, mouse: MouseEvent) {
        let (on_sidebar, y) =
            (usize::from(mouse.column) < self.sidebar_width, usize::from(mouse.row));
        let lines = match mouse.kind {
            MouseEventKind::ScrollDown => WHEEL,
            MouseEventKind::ScrollUp => -WHEEL,
            MouseEventKind::Down(MouseButton::Left) => return self.click(on_sidebar, y),
            _ => return,
        };
        match (on_sidebar, &self.overlay) {
            (true, _) => _ = self.sidebar.list.go(Action::Scroll(lines)),
            (false, Some(_)) => self.in_overlay(Action::Scroll(lines)),
            (false, None) => _ = self.in_transcript(Action::Scroll(lines)),
        }
    }

    fn click(&mut self, on_sidebar: bool, y: usize) {
        (self.in_sidebar, self.typing, self.fresh) = (on_sidebar, None, None);
        let line = match &mut self.overlay {
            _ if on_sidebar => {
                return self
                    .sidebar
                    .list
                    .click(y)
                    .and_then(|line| self.sidebar.activate(Some(line)))
                    .into_iter()
                    .for_each(|id| self.open(&id));
            }
            None => {
                let Some((transcript, y)) = self.transcript.as_mut().zip(y.checked_sub(HEADER))
                else {
                    return;
                };
                return match transcript.menus.at(y) {
                    Some(choice) => self.pick(choice),
                    None => transcript.click(y),
                };
            }
            Some(Overlay::Help(_)) => None,
            Some(Overlay::View(list)) => list.click(y),
            Some(Overlay::Activity(feed)) => feed.list.click(y),
            Some(Overlay::Search) => y.checked_sub(HEADER).and_then(|y| self.search.list.click(y)),
        };
        line.into_iter().for_each(|_| self.in_overlay(Action::Toggle));
    }
}
