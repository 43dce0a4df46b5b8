//! Carries out `/digest`, `/sessions`, `/follow`, `/mute` and `/help`.

use std::collections::HashMap;
use std::sync::Arc;

use tooltrail_core::sidebar::preferences::{Preferences, ViewSettings};
use tooltrail_core::sidebar::{Overview, SessionSummary, Sidebar};
use tooltrail_runtime::random_id;
use tooltrail_service::Backend;

use super::context::MessageContext;
use crate::chat::Chat;
use crate::command::{self, ChatCommand};
use crate::digest;
use crate::markup::{MAX_UNITS, Text};
use crate::masking::masked;
use crate::messages;
use crate::outbound::message::{Button, Origin, OutgoingMessage, Priority};

const MAX_LISTED_WORKSPACES: usize = 10;
/// Past this many, the buttons of earlier lists stop working.
const MAX_FOLLOW_BUTTONS: usize = 500;
const MAX_SHOWN_ID_CHARS: usize = 60;

/// The sessions that `/follow` or `/mute` is about.
enum Target {
    All,
    Session(String),
    /// The command has no argument, and was not written to a session.
    Unnamed,
    /// The argument fits no session, or several.
    NotFound {
        words_key: &'static str,
    },
}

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
        let topic = context.topic;
        match (command, self.target(argument, context)) {
            (ChatCommand::Digest, _) => {
                let text = digest::answer(&*self.backend, argument, self.chat.config.lang);
                self.chat.respond(&text, topic);
            }
            (ChatCommand::Sessions, _) => self.send_list(topic),
            (ChatCommand::Help, _) => self.chat.say(&command::help(words), topic),
            (ChatCommand::Follow | ChatCommand::Mute, Target::NotFound { words_key }) => {
                let id_prefix = messages::one_line(&masked(argument), MAX_SHOWN_ID_CHARS);
                self.chat.say(&words.named(words_key, &id_prefix), topic);
            }
            (ChatCommand::Follow, Target::All) => {
                self.chat.change_state(|state| state.set_all_followed(true));
                self.chat.say(&words.say("chat.following-all"), topic);
            }
            (ChatCommand::Follow, Target::Session(id)) => self.follow(&id),
            (ChatCommand::Follow, Target::Unnamed) => match self.default_session() {
                Some(id) => self.follow(&id),
                None => self.send_list(topic),
            },
            (ChatCommand::Mute, Target::Session(id)) => self.mute(&id, topic),
            (ChatCommand::Mute, Target::All | Target::Unnamed) => {
                self.chat.change_state(|state| state.set_all_followed(false));
                self.chat.say(&words.say("chat.muted"), topic);
            }
        }
    }

    fn mute(&self, id: &str, topic: Option<i64>) {
        self.chat.change_state(|state| state.set_followed(id, false));
        let list = self.backend.sessions();
        let name = list.get(id).map_or_else(|| masked(id), |session| self.origin_of(session).name);
        self.chat.say(&self.chat.words.named("chat.muted-one", &name), topic);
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
            priority: Priority::Response,
            ..Default::default()
        });
    }

    fn target(&self, argument: &str, context: &MessageContext) -> Target {
        if argument.is_empty() {
            return context.session.clone().map_or(Target::Unnamed, Target::Session);
        }
        if argument.eq_ignore_ascii_case("all") {
            return Target::All;
        }
        let list = self.backend.sessions();
        if list.get(argument).is_some() {
            return Target::Session(argument.to_owned());
        }
        let mut matching = list.sessions.iter().filter(|session| session.id.starts_with(argument));
        match (matching.next(), matching.next()) {
            (Some(only), None) => Target::Session(only.id.clone()),
            (Some(_), Some(_)) => Target::NotFound { words_key: "chat.several-sessions" },
            (None, _) => Target::NotFound { words_key: "chat.no-such-session" },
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
        let mut text = messages::workspace_list(&sidebar, &masked, self.chat.words);
        digest::add_machine_notes(&mut text, &self.backend.sessions(), self.chat.words);
        let mut parts: Vec<OutgoingMessage> = text
            .split(MAX_UNITS)
            .map(|text| OutgoingMessage {
                text,
                topic,
                priority: Priority::Response,
                ..Default::default()
            })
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
