//! What keys do while an overlay is open.

use tooltrail_core::search::Hit;
use tooltrail_protocol::SessionKey;

use super::state::{App, Overlay};
use crate::keys::{Action, Movement, SidebarAction};

impl App {
    pub(super) fn act_in_overlay(&mut self, action: Action) {
        let is_in_settings = matches!(self.overlay, Some(Overlay::ViewSettings(_)));
        let is_in_usage = self.usage_list().is_some();
        match action {
            Action::Move(movement) => self.move_in_overlay(movement),
            Action::Activate => self.activate_in_overlay(),
            Action::Unfold | Action::Fold if is_in_settings => self.activate_in_overlay(),
            Action::Unfold if self.is_in_digest() => self.open_session_of_digest(),
            Action::Back if self.is_in_digest() => self.leave_digest(),
            Action::Unfold if is_in_usage => self.follow_usage_link(),
            Action::Back | Action::Fold if is_in_usage => self.go_back_in_usage(),
            Action::Back | Action::Sidebar(SidebarAction::ToggleViewSettings) => {
                self.overlay = None
            }
            _ => {}
        }
    }

    pub(super) fn move_in_overlay(&mut self, movement: Movement) {
        match &mut self.overlay {
            Some(Overlay::Help(list)) => list.move_by(movement),
            Some(Overlay::ViewSettings(list)) => list.move_by(movement),
            Some(Overlay::Activity(activity)) => activity.list.move_by(movement),
            Some(Overlay::Digest) => self.move_in_digest(movement),
            Some(Overlay::Search) => self.search.list.move_by(movement),
            Some(Overlay::Usage) => self.usage.list().move_by(movement),
            Some(Overlay::SessionUsage(pane)) => pane.list.move_by(movement),
            None => {}
        }
    }

    pub(super) fn activate_in_overlay(&mut self) {
        match &self.overlay {
            Some(Overlay::Help(_)) => self.overlay = None,
            Some(Overlay::ViewSettings(list)) => {
                if let Some(setting) = list.selected()
                    && let Some(sidebar) = self.sidebar.content()
                {
                    self.change_preferences(setting.change(sidebar));
                }
            }
            Some(Overlay::Activity(activity)) => {
                if let Some(id) = activity.list.selected() {
                    self.open_session(SessionKey::parse(id));
                }
            }
            Some(Overlay::Digest) => self.open_session_of_digest(),
            Some(Overlay::Search) => {
                if let Some(hit) = self.search.submit() {
                    self.open_hit(&hit);
                }
            }
            Some(Overlay::Usage | Overlay::SessionUsage(_)) => self.follow_usage_link(),
            None => {}
        }
    }

    pub(super) fn open_hit(&mut self, hit: &Hit) {
        let key = SessionKey::parse(&hit.session.id);
        self.open_session(key.clone());
        if let Some(loading) = &mut self.loading {
            loading.hit = Some(hit.clone());
        }
        if let Some(transcript) = &mut self.transcript
            && *transcript.key() == key
            && let Some(location) = &hit.location
            && !transcript.jump_to_location(location, &hit.highlights.join("\n"))
        {
            self.note = Some(self.words.say("terminal-usage.not-shown"));
        }
    }
}
