//! Carries out `/sessions`, `/follow`, `/mute` and `/help`.

use std::collections::HashMap;
use std::sync::Arc;

use tooltrail_core::sidebar::preferences::{Preferences, ViewSettings};
use tooltrail_core::sidebar::{Overview, SessionSummary, Sidebar};
use tooltrail_runtime::random_id;
use tooltrail_service::Backend;

use super::context::MessageContext;
use crate::chat::Chat;
use crate::command::{self, ChatCommand};
use crate::markup::{MAX_UNITS, Text};
use crate::masking::masked;
use crate::messages;
use crate::outbound::message::{Button, Origin, OutgoingMessage, Priority};

const MAX_LISTED_WORKSPACES: usize = 10;
/// Past this many, the buttons of earlier lists stop working.
const MAX_FOLLOW_BUTTONS: usize = 500;

pub struct ChatCommands {
    backend: Arc<dyn Backend>,
    chat: Arc<Chat>,
    /// The id of the session that each button of `/sessions` follows, by the button's data.
    follow_buttons: HashMap<String, String>,
}

impl ChatCommands {
    pub fn new(backend: Arc<dyn Backend>, chat: Arc<Chat>) -> Self {
        Self { backend, chat, follow_buttons: HashMap::new() }
    }

    pub fn run(&mut self, command: ChatCommand, argument: &str, context: &MessageContext) {
        let words = self.chat.words;
        let is_for_all = argument.eq_ignore_ascii_case("all");
        let session = match argument {
            "" => context.session.clone(),
            _ if is_for_all => None,
            id_prefix => self.only_session_starting_with(id_prefix),
        };
        match command {
            ChatCommand::Sessions => self.send_list(context.topic),
            ChatCommand::Follow if is_for_all => {
                self.chat.change_state(|state| state.set_all_followed(true));
                self.chat.say(&words.say("chat.following-all"), context.topic);
            }
            ChatCommand::Follow => {
                let default = if argument.is_empty() { self.default_session() } else { None };
                match session.or(default) {
                    Some(session) => self.follow(&session),
                    None => self.send_list(context.topic),
                }
            }
            ChatCommand::Mute => {
                self.chat.change_state(|state| match &session {
                    Some(session) => state.set_followed(session, false),
                    None => state.set_all_followed(false),
                });
                self.chat.say(&words.say("chat.muted"), context.topic);
            }
            ChatCommand::Help => self.chat.say(&command::help(words), context.topic),
        }
    }

    /// Returns `None` unless `data` is that of a button of `/sessions`.
    pub fn session_of_button(&self, data: &str) -> Option<&str> {
        self.follow_buttons.get(data).map(String::as_str)
    }

    pub fn follow(&self, id: &str) {
        let words = self.chat.words;
        let list = self.backend.sessions();
        let Some(session) = list.get(id) else {
            self.chat.say(&words.say("page.unavailable"), None);
            return;
        };
        self.chat.change_state(|state| state.set_followed(id, true));
        let origin = self.origin_of(session);
        self.chat.outbox.send(OutgoingMessage {
            text: Text::new(&words.named("chat.following", &origin.name)),
            origin: Some(origin),
            priority: Priority::Quiet,
            ..Default::default()
        });
    }

    fn only_session_starting_with(&self, id_prefix: &str) -> Option<String> {
        let list = self.backend.sessions();
        let mut matching = list.sessions.iter().filter(|session| session.id.starts_with(id_prefix));
        match (matching.next(), matching.next()) {
            (Some(only), None) => Some(only.id.clone()),
            _ => None,
        }
    }

    /// The one session that is at work, or if none is, the newest. Returns `None` if several are.
    fn default_session(&self) -> Option<String> {
        self.backend.with_overview(self.chat.config.lang, |overview| {
            match overview.at_work().as_slice() {
                [] => overview.sessions.first().map(|newest| newest.id.clone()),
                [only] => Some(only.id.clone()),
                _ => None,
            }
        })
    }

    fn send_list(&mut self, topic: Option<i64>) {
        let sidebar = self.backend.with_overview(self.chat.config.lang, |overview| {
            // The grouping and the filters that the user has set on the page do not apply here.
            let choices =
                Preferences { view: ViewSettings::default(), ..overview.preferences.clone() };
            Overview { preferences: &choices, ..*overview }.sidebar("", MAX_LISTED_WORKSPACES, "")
        });
        let text = messages::workspace_list(&sidebar, &masked, self.chat.words);
        let mut parts: Vec<OutgoingMessage> = text
            .split(MAX_UNITS)
            .map(|text| OutgoingMessage { text, topic, ..Default::default() })
            .collect();
        if let Some(last) = parts.last_mut() {
            last.button_rows = self.add_follow_buttons(&sidebar);
        }
        for part in parts {
            self.chat.outbox.send(part);
        }
    }

    /// Returns a row with one button for each workspace.
    fn add_follow_buttons(&mut self, sidebar: &Sidebar) -> Vec<Vec<Button>> {
        if self.follow_buttons.len() > MAX_FOLLOW_BUTTONS {
            self.follow_buttons.clear();
        }
        let list = self.backend.sessions();
        let mut rows = Vec::new();
        for item in sidebar.sections.iter().flat_map(|section| &section.items) {
            let Some(session) = list.get(&item.session) else { continue };
            let data = random_id();
            self.follow_buttons.insert(data.clone(), session.id.clone());
            rows.push(vec![Button { label: self.origin_of(session).name, data }]);
        }
        rows
    }

    fn origin_of(&self, session: &SessionSummary) -> Origin {
        Origin::new(&session.id, &session.workspace, &session.transcript.title_in(self.chat.words))
    }
}
