//! The view's state.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use tooltrail_core::Lang;
use tooltrail_core::body::Body;
use tooltrail_core::search::Hit;
use tooltrail_core::sidebar::preferences::PreferenceChange;
use tooltrail_core::state::Status;
use tooltrail_core::words::Words;
use tooltrail_protocol::{AskKind, SessionKey};
use tooltrail_runtime::{Logged as _, Subscription, Waker};
use tooltrail_service::{Backend, Error, Start};
use tooltrail_terminal::folds::Choice;

use crate::activity::Activity;
use crate::agent_finder::AgentFinder;
use crate::command_sender::CommandSender;
use crate::digest::DigestPane;
use crate::drafts::Drafts;
use crate::keys::Focus;
use crate::list::List;
use crate::prompt::Prompt;
use crate::read_marks::ReadMarks;
use crate::search::Search;
use crate::sidebar::SidebarPane;
use crate::transcript::{Highlighter, TranscriptPane};
use crate::usage::{ReportPane, SessionUsagePane};
use crate::view_settings::Setting;

/// What a key asks for that needs the real terminal.
#[derive(Debug, PartialEq, Eq)]
pub enum Effect {
    Quit,
    Suspend,
    Copy(String),
    Page(String),
}

/// What is shown in the transcript's place.
pub enum Overlay {
    Help(List<()>),
    ViewSettings(List<Setting>),
    Activity(Activity),
    /// Its state is in [`App::search`], so that it is still there when the user comes back.
    Search,
    /// Its state is in [`App::usage`], for the same reason.
    Usage,
    /// Its state is in [`App::digest`], for the same reason.
    Digest,
    SessionUsage(Box<SessionUsagePane>),
}

/// A line that is being typed in the footer's place.
pub struct Typing {
    pub purpose: Purpose,
    pub prompt: Prompt,
}

pub enum Purpose {
    FindInTranscript,
    FilterSidebar,
    RenameWorkspace {
        workspace: String,
    },
    RenameSession {
        session: String,
        old_title: String,
    },
    FollowUp,
    /// The reason for a rejection, the refinement of a plan, or the reply to a question.
    Answer(Choice, AskKind),
}

/// How the last frame was divided.
#[derive(Clone, Copy)]
pub struct PaneSizes {
    /// It is 0 if the sidebar was not shown.
    pub sidebar_width: usize,
    /// It is false if the sidebar had the whole screen.
    pub is_main_pane_shown: bool,
    pub transcript_width: usize,
    pub transcript_height: usize,
}

pub struct App {
    pub(super) backend: Arc<dyn Backend>,
    pub(super) lang: Lang,
    pub(super) words: &'static Words,
    /// A character cell's size in pixels, if images can be drawn.
    cell_size: Option<(usize, usize)>,
    /// The session to open in the first frame, if one was named.
    pub(super) start: Option<SessionKey>,
    pub(super) loading: Option<Loading>,

    pub(super) sidebar: SidebarPane,
    pub(super) transcript: Option<TranscriptPane>,
    pub(super) search: Search,
    pub(super) digest: DigestPane,
    pub(super) usage: ReportPane,
    /// The usage of the session on screen, if one of its rows has led to the transcript.
    pub(super) usage_left: Option<Box<SessionUsagePane>>,
    pub(super) overlay: Option<Overlay>,
    pub(super) typing: Option<Typing>,
    pub(super) focus: Focus,
    /// True if the user has hidden the sidebar on a screen that has room for it.
    pub(super) is_sidebar_hidden: bool,
    pub(super) sizes: PaneSizes,
    /// What the footer says until the next key.
    pub(super) note: Option<String>,
    pub(super) drafts: Drafts,
    /// When the sidebar was last refreshed. It is `None` if the next frame must refresh it.
    pub(super) sidebar_refreshed: Option<Instant>,

    pub(super) commands: CommandSender,
    pub(super) agent_finder: AgentFinder,
    pub(super) highlighter: Highlighter,
    pub(super) read_marks: ReadMarks,
    pub(super) has_backend_changed: Arc<AtomicBool>,
    request_frame: Waker,
    _backend_subscription: Subscription,
}

/// A session that is shown as soon as it has come from another machine.
pub(super) struct Loading {
    pub key: SessionKey,
    /// The place in it that was asked for.
    pub hit: Option<Hit>,
}

impl App {
    /// `request_frame` is called from other threads when there is something new to draw.
    pub fn new(
        backend: Arc<dyn Backend>,
        lang: Lang,
        start: Start,
        cell_size: Option<(usize, usize)>,
        request_frame: Waker,
    ) -> Self {
        let has_backend_changed = Arc::new(AtomicBool::new(false));
        let on_backend_change = {
            let has_changed = has_backend_changed.clone();
            let request_frame = request_frame.clone();
            move || {
                has_changed.store(true, Ordering::SeqCst);
                request_frame();
            }
        };
        Self {
            lang,
            words: Words::of(lang),
            cell_size,
            start: start.named().cloned(),
            loading: None,
            sidebar: SidebarPane::default(),
            transcript: None,
            search: Search::new(backend.clone(), request_frame.clone()),
            digest: DigestPane::new(backend.clone(), lang, request_frame.clone()),
            usage: ReportPane::new(backend.clone(), Words::of(lang), request_frame.clone()),
            usage_left: None,
            overlay: None,
            typing: None,
            focus: Focus::Transcript,
            is_sidebar_hidden: false,
            sizes: PaneSizes {
                sidebar_width: 0,
                is_main_pane_shown: true,
                transcript_width: 80,
                transcript_height: 24,
            },
            note: None,
            drafts: Drafts::default(),
            sidebar_refreshed: None,
            agent_finder: AgentFinder::new(backend.clone(), request_frame.clone()),
            commands: CommandSender::new(backend.clone(), request_frame.clone()),
            highlighter: Highlighter::new(request_frame.clone()),
            read_marks: ReadMarks::new(backend.clone()),
            has_backend_changed,
            request_frame,
            _backend_subscription: backend.subscribe(Arc::new(on_backend_change)),
            backend,
        }
    }

    pub(super) fn is_viewing(&self, key: &SessionKey) -> bool {
        self.transcript.as_ref().is_some_and(|transcript| transcript.key() == key)
    }

    pub(super) fn refresh_sidebar_in_next_frame(&mut self) {
        self.sidebar_refreshed = None;
    }

    /// Shows a session, and lets go of the one that was shown. If it cannot be opened, the footer says why.
    pub(super) fn open_session(&mut self, key: SessionKey) {
        self.start = None;
        self.loading = None;
        self.digest.opened = None;
        let was_covered = self.overlay.take().is_some();
        let covered = self.transcript.as_ref().filter(|_| was_covered && self.is_viewing(&key));
        let start_of_missed_work = covered.and_then(TranscriptPane::start_of_missed_work);
        self.focus = Focus::Transcript;
        self.refresh_sidebar_in_next_frame();
        if self.is_viewing(&key) && start_of_missed_work.is_none() {
            return;
        }
        self.save_read_mark_if_further();
        let blocks_seen = start_of_missed_work.or_else(|| self.backend.blocks_seen(&key));
        let session = match self.backend.open(&key) {
            Ok(session) => session,
            Err(Error::Loading(machine)) => {
                self.note = Some(self.words.named("machine.loading", &machine));
                self.loading = Some(Loading { key, hit: None });
                return;
            }
            Err(error) => {
                self.note = Some(error.to_string());
                return;
            }
        };
        let is_waiting = session.read(|loaded| loaded.viewer(self.lang).header().status)
            == Some(Status::Blocked);
        let on_change = self.request_frame.clone();
        let mut transcript =
            TranscriptPane::new(key, session, self.lang, blocks_seen, self.cell_size, on_change);
        transcript.resize(self.sizes.transcript_width, self.sizes.transcript_height);
        // An ask is at the end, and matters more than what led to it.
        if !is_waiting {
            transcript.start_at_left_off();
        }
        if let Some(earlier) = self.transcript.take() {
            transcript.adopt_forms(earlier);
        }
        self.transcript = Some(transcript);
        self.usage_left = None;
        self.sidebar.select_viewed_session();
    }

    pub(super) fn start_typing(&mut self, purpose: Purpose, text: &str) {
        self.typing = Some(Typing { purpose, prompt: Prompt::with_text(text) });
    }

    pub(super) fn change_preferences(&mut self, change: PreferenceChange) {
        if let Err(error) = self.backend.change_preferences(change) {
            self.note = Some(error.to_string());
        }
    }

    pub(super) fn save_read_mark_if_further(&mut self) {
        if let Some(transcript) = &self.transcript
            && let Some(progress) = transcript.read_progress()
        {
            self.read_marks.save_if_further(transcript.key(), progress);
        }
    }

    /// Saves the mark even if it has not moved, since it also says when the session was last viewed.
    pub fn save_read_mark(&mut self) {
        if let Some(transcript) = &self.transcript
            && let Some(progress) = transcript.read_progress()
        {
            self.read_marks.save(transcript.key(), progress);
        }
    }

    /// Reads a body of the session that is on screen.
    pub fn body_text(&self, body: &Body) -> Option<String> {
        let transcript = self.transcript.as_ref()?;
        transcript.read(|session| body.text(session.bodies())).or_debug("read a body")
    }

    pub fn report_pager_failure(&mut self, error: &io::Error) {
        self.note = Some(self.words.named("terminal.no-pager", &error.to_string()));
    }
}
