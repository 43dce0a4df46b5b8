//! The view's state.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEventKind};
use tooltrail_core::Lang;
use tooltrail_core::body::Body;
use tooltrail_core::sidebar::preferences::PreferenceChange;
use tooltrail_core::words::Words;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::clock;
use tooltrail_service::{ActiveSessions, Backend, Start};
use tooltrail_terminal::folds::{Choice, ViewState};

use crate::activity::Feed;
use crate::list::List;
use crate::prompt::Prompt;
use crate::search::Search;
use crate::sidebar::Sidebar;
use crate::transcript::{BEAT, Transcript};
use crate::wake::Wake;

/// The clock, git and other processes change the sidebar without telling.
const LOOK_AGAIN: Duration = Duration::from_secs(2);

/// What only the terminal's owner can do.
pub enum Effect {
    Quit,
    Suspend,
    Copy(String),
    Page(String),
}

/// What stands in the transcript's place.
pub enum Overlay {
    Help(List<()>),
    View(List<&'static str>),
    Activity(Feed),
    Search,
}

/// What the line that is being typed is for.
pub enum Purpose {
    Find,
    Filter,
    Rename(String),
    FollowUp,
    /// The reason for a rejection, or the answer to a question.
    Write(Choice),
}

pub struct App {
    pub backend: Arc<dyn Backend>,
    pub lang: Lang,
    start: Start,
    pub words: &'static Words,
    pub sidebar: Sidebar,
    pub transcript: Option<Transcript>,
    pub search: Search,
    pub overlay: Option<Overlay>,
    pub typing: Option<(Purpose, Prompt)>,
    /// What the footer says until the next key.
    pub note: Option<String>,
    /// A prompt that the agent did not take.
    pub unsent: String,
    pub in_sidebar: bool,
    pub hides_sidebar: bool,
    /// The columns that the sidebar had in the last frame, and the size of the transcript's pane.
    pub sidebar_width: usize,
    pub pane: (usize, usize),
    /// When the sidebar was made, unless it has to be made again.
    pub fresh: Option<Instant>,
    has_started: bool,
    marked: Option<(usize, usize)>,
    cell: Option<(usize, usize)>,
    pub sender: Sender<Wake>,
}

impl App {
    pub fn new(
        backend: Arc<dyn Backend>,
        lang: Lang,
        start: Start,
        cell: Option<(usize, usize)>,
        sender: Sender<Wake>,
    ) -> Self {
        Self {
            backend,
            lang,
            start,
            words: Words::of(lang),
            sidebar: Sidebar::default(),
            transcript: None,
            search: Search::default(),
            overlay: None,
            typing: None,
            note: None,
            unsent: String::new(),
            in_sidebar: false,
            hides_sidebar: false,
            sidebar_width: 0,
            pane: (80, 24),
            fresh: None,
            has_started: false,
            marked: None,
            cell,
            sender,
        }
    }

    /// Opens the first session as soon as it is known, and lets the sidebar grow old.
    pub fn catch_up(&mut self) {
        if !self.has_started
            && let Some(key) = self.start.resolve(&*self.backend)
        {
            self.open(&key.to_string());
        }
        self.fresh.take_if(|fresh| fresh.elapsed() >= LOOK_AGAIN);
    }

    /// How long the next frame can wait.
    pub fn after_frame(&mut self) -> Option<Duration> {
        let moves =
            self.overlay.is_none() && self.transcript.as_mut().is_some_and(Transcript::after_frame);
        if self.fresh.is_some_and(|fresh| fresh.elapsed() < Duration::from_millis(BEAT as u64)) {
            self.mark();
        }
        Some(match self.overlay {
            Some(Overlay::Activity(_)) => ActiveSessions::<()>::REFRESH_EVERY,
            _ if moves => Duration::from_millis((BEAT - clock::now() % BEAT) as u64),
            _ => LOOK_AGAIN,
        })
    }

    fn mark(&mut self) {
        let Some(transcript) = &self.transcript else { return };
        if let Some((seen, blocks)) =
            transcript.progress().filter(|progress| self.marked < Some(*progress))
        {
            self.marked = Some((seen, blocks));
            let (backend, id) = (self.backend.clone(), transcript.id.clone());
            // Reading goes on whether or not the mark can be kept, and does not wait for the disk.
            std::thread::spawn(move || backend.mark_read(&SessionKey::parse(&id), seen, blocks));
        }
    }

    pub fn leave(&mut self) -> io::Result<()> {
        if let Some((transcript, (seen, blocks))) =
            self.transcript.as_ref().and_then(|own| Some((own, own.progress()?)))
        {
            _ = self.backend.mark_read(&SessionKey::parse(&transcript.id), seen, blocks);
        }
        // Freeing a long session piece by piece takes time, and the process is about to end.
        std::mem::forget(self.backend.clone());
        Ok(())
    }

    pub fn text_of(&self, body: &Body) -> Option<String> {
        self.transcript.as_ref()?.read(|tracked| body.text(tracked.bodies()).ok())
    }

    pub fn report_pager(&mut self, result: io::Result<()>) {
        self.note =
            result.err().map(|error| self.words.named("terminal.no-pager", &error.to_string()));
    }

    pub fn open(&mut self, id: &str) {
        (self.has_started, self.overlay, self.in_sidebar, self.fresh) = (true, None, false, None);
        if self.transcript.as_ref().is_some_and(|own| own.id == id) {
            return;
        }
        self.mark();
        let key = SessionKey::parse(id);
        let seen = self.backend.blocks_seen(&key);
        match self.backend.open(&key) {
            Err(error) => self.note = Some(error.to_string()),
            Ok(open) => {
                let mut transcript = Transcript::new(
                    id.to_owned(),
                    open,
                    self.lang,
                    ViewState { cell: self.cell, ..ViewState::default() },
                    seen,
                    &self.sender,
                );
                transcript.fit(self.pane.0, self.pane.1);
                (self.transcript, self.marked) = (Some(transcript), None);
                self.sidebar.list.chosen.take_if(|_| self.sidebar.within.is_none());
            }
        }
    }

    pub fn choose(&mut self, choice: Option<PreferenceChange>) {
        self.note = choice
            .and_then(|choice| self.backend.change_preferences(choice).err())
            .map(|error| error.to_string());
    }

    pub fn take(&mut self, wake: Wake) -> Option<Effect> {
        match wake {
            Wake::Input(Event::Key(key)) if key.kind != KeyEventKind::Release => {
                self.note = None;
                return self.key(key);
            }
            Wake::Input(Event::Paste(text)) => self
                .typed(|prompt| {
                    prompt.insert(&text);
                    true
                })
                .then_some(())?,
            Wake::Input(Event::Mouse(mouse)) => self.mouse(mouse),
            Wake::Input(_) | Wake::Session => {}
            Wake::Overview => {
                self.fresh = None;
                if self.search.is_partial && self.backend.sessions().is_complete {
                    self.search.start(&self.backend, &self.sender);
                }
            }
            Wake::Painted(painted) => self.transcript.as_mut()?.take_painted(painted),
            Wake::Found(typed, found) => self.search.take(&typed, found),
            Wake::Sent(result, typed) => self.sent(result, typed),
            Wake::Suspend => return Some(Effect::Suspend),
            Wake::Quit => return Some(Effect::Quit),
        }
        None
    }
}
