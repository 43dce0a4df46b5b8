//! Takes in what has happened in the background, and starts the work that can wait for a frame.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use tooltrail_service::Error;

use super::state::{App, Loading, Overlay};
use crate::activity::Activity;

/// The clock and other processes change the sidebar without any event, so it is refreshed this often.
const REFRESH_SIDEBAR_EVERY: Duration = Duration::from_secs(2);
/// A read mark is saved only this soon after a refresh of the sidebar. Scrolling then does not write to
/// the disk for every frame.
const SAVE_MARK_WITHIN: Duration = Duration::from_millis(250);
/// The sidebar has a gutter at its left, and a margin at its right.
const SIDEBAR_PADDING: usize = 2;
const MIN_SIDEBAR_TEXT_WIDTH: usize = 10;

impl App {
    /// Brings the state up to date before a frame is drawn.
    pub(super) fn catch_up(&mut self) {
        if let Some(key) = self.start.take() {
            self.open_session(key);
        }
        self.open_session_if_loaded();
        self.fall_back_to_digest();
        while let Some(outcome) = self.commands.take_outcome() {
            self.report_outcome(outcome);
        }
        if let Some(hit) = self.search.catch_up()
            && matches!(self.overlay, Some(Overlay::Search))
        {
            self.open_hit(&hit);
        }
        let has_backend_changed = self.has_backend_changed.swap(false, Ordering::SeqCst);
        if has_backend_changed {
            self.usage.mark_stale();
            self.digest.mark_stale();
        }
        self.catch_up_with_usage();
        if has_backend_changed || !self.was_sidebar_refreshed_within(REFRESH_SIDEBAR_EVERY) {
            self.refresh_sidebar_in_next_frame();
            if let Some(transcript) = &mut self.transcript {
                transcript.check_whether_gone();
            }
        }
    }

    /// It is not tried before, since opening a session also closes whatever the user has opened meanwhile.
    fn open_session_if_loaded(&mut self) {
        let is_over =
            |it: &mut Loading| !matches!(self.backend.open(&it.key), Err(Error::Loading(_)));
        let Some(Loading { key, hit }) = self.loading.take_if(is_over) else { return };
        self.note = None;
        match hit {
            Some(hit) => self.open_hit(&hit),
            None => self.open_session(key),
        }
    }

    fn catch_up_with_usage(&mut self) {
        if matches!(self.overlay, Some(Overlay::Usage)) {
            self.usage.catch_up();
        } else if let Some(Overlay::SessionUsage(pane)) = &mut self.overlay
            && let Err(error) = pane.catch_up()
        {
            self.note = Some(error.to_string());
        }
    }

    fn was_sidebar_refreshed_within(&self, duration: Duration) -> bool {
        self.sidebar_refreshed.is_some_and(|refreshed| refreshed.elapsed() < duration)
    }

    /// It is refreshed even while it is hidden, since the footer counts the sessions that wait.
    pub(super) fn refresh_sidebar_if_due(&mut self) {
        if self.sidebar_refreshed.is_some() {
            return;
        }
        let viewed_id = match &self.transcript {
            Some(transcript) => transcript.key().to_string(),
            None => String::new(),
        };
        let text_width = self.sizes.sidebar_width.saturating_sub(SIDEBAR_PADDING);
        self.backend.with_overview(self.lang, |overview| {
            self.sidebar.refresh(overview, &viewed_id, text_width.max(MIN_SIDEBAR_TEXT_WIDTH));
        });
        self.sidebar_refreshed = Some(Instant::now());
    }

    /// Starts the work that should not hold up a frame.
    pub fn after_frame(&mut self) {
        if self.overlay.is_none()
            && let Some(transcript) = &mut self.transcript
        {
            transcript.highlight_shown_rows(&self.highlighter);
        }
        if self.was_sidebar_refreshed_within(SAVE_MARK_WITHIN) {
            self.save_read_mark_if_further();
        }
    }

    /// How long the next frame can wait, unless one is requested or the user does something.
    pub fn time_until_next_frame(&self) -> Duration {
        let wanted = match (&self.overlay, &self.transcript) {
            (Some(Overlay::Activity(_)), _) => Some(Activity::REFRESH_EVERY),
            (Some(Overlay::Usage), _) => {
                self.usage.time_until_due().map(|time| time.min(REFRESH_SIDEBAR_EVERY))
            }
            (None, Some(transcript)) if self.sizes.is_main_pane_shown => {
                transcript.time_until_next_frame()
            }
            _ => None,
        };
        wanted.unwrap_or(REFRESH_SIDEBAR_EVERY)
    }
}
