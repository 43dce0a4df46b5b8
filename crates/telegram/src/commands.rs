//! The chat's commands.

use tooltrail_core::sidebar::preferences::{Preferences, ViewSettings};
use tooltrail_core::sidebar::{Overview, SidebarItem};
use tooltrail_core::words::Words;
use tooltrail_engine::{lock, random_id};

use crate::bridge::Bridge;
use crate::markup::{ITALIC, MAX_UNITS, Text};
use crate::messages;
use crate::narrator::{masked, origin};
use crate::outbox::{Letter, Weight};

pub const ALL: [&str; 4] = ["sessions", "follow", "mute", "help"];
const WORKSPACES: usize = 10;
/// The buttons of earlier lists are forgotten beyond this many.
const OFFERS: usize = 500;

/// A command's name and argument, unless it is another bot's.
pub fn parse<'t>(text: &'t str, bot: &str) -> Option<(&'t str, &'t str)> {
    let text = text.trim().strip_prefix('/')?;
    let (command, argument) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let (name, to) = command.split_once('@').unwrap_or((command, bot));
    to.eq_ignore_ascii_case(bot).then_some((name, argument.trim()))
}

pub fn about(name: &str, words: &Words) -> String {
    words.say(&format!("chat.about-{name}"))
}

pub fn help(words: &Words) -> String {
    ALL.iter().fold(words.say("chat.help") + "\n", |text, name| {
        format!("{text}\n/{name} · {}", about(name, words))
    })
}

impl Bridge {
    /// `session` is the one whose message or topic the command was in.
    pub fn obey(&mut self, name: &str, argument: &str, session: Option<&str>, thread: Option<i64>) {
        let (chat, is_all) = (self.chat.clone(), argument.eq_ignore_ascii_case("all"));
        let named = self.hub.overview.world(self.lang, |world| {
            let working = world.at_work();
            let fitting: Vec<&str> = match argument {
                "" if working.is_empty() => {
                    world.sessions.iter().take(1).map(|each| &*each.id).collect()
                }
                "" => working.iter().map(|each| &*each.id).collect(),
                start => world
                    .sessions
                    .iter()
                    .map(|each| &*each.id)
                    .filter(|id| id.starts_with(start))
                    .collect(),
            };
            <[&str; 1]>::try_from(fitting).ok().map(|[only]| only.to_owned())
        });
        let meant = if argument.is_empty() { session } else { named.as_deref() };
        match (name, meant.or(named.as_deref())) {
            ("follow", _) if is_all => {
                lock(&chat.memory).follow(None, true);
                chat.say(&chat.words.say("chat.following-all"), thread);
            }
            ("follow", Some(id)) => self.follow(id),
            ("follow" | "sessions", _) => self.list(thread),
            ("mute", _) => {
                lock(&chat.memory).follow(meant.filter(|_| !is_all), false);
                chat.say(&chat.words.say("chat.muted"), thread);
            }
            _ => chat.say(&help(chat.words), thread),
        }
    }

    pub fn follow(&mut self, id: &str) {
        let (snapshot, words) = (self.hub.overview.snapshot(), self.chat.words);
        let Some(session) = snapshot.sessions.iter().find(|session| session.id == id) else {
            return self.chat.say(&words.say("page.unavailable"), None);
        };
        let origin = origin(id, &session.workspace, &session.transcript.title_in(words));
        lock(&self.chat.memory).follow(Some(id), true);
        let text = Text::new(&words.named("chat.following", &origin.topic));
        self.chat.send(Letter {
            origin: Some(origin),
            text,
            weight: Weight::Quiet,
            ..Letter::default()
        });
    }

    fn list(&mut self, thread: Option<i64>) {
        let (words, snapshot) = (self.chat.words, self.hub.overview.snapshot());
        let sidebar = self.hub.overview.world(self.lang, |world| {
            let choices = Preferences { view: ViewSettings::default(), ..world.choices.clone() };
            Overview { choices: &choices, ..*world }.sidebar("", WORKSPACES, "")
        });
        let mut text = if sidebar.sections.is_empty() {
            Text::new(&words.say("page.no-sessions"))
        } else {
            Text::default()
        };
        for section in &sidebar.sections {
            let cards =
                section.items.iter().map(|item| messages::workspace(item, masked).plain("\n"));
            text = cards
                .fold(text.line(&Text::default().with(&section.label, ITALIC)), |text, card| {
                    text.line(&card)
                });
        }
        (self.offered.len() > OFFERS).then(|| self.offered.clear());
        let button = |item: &SidebarItem| {
            let (session, key) =
                (snapshot.sessions.iter().find(|session| session.id == item.session)?, random_id());
            self.offered.insert(key.clone(), session.id.clone());
            Some(vec![(
                origin(&session.id, &session.workspace, &session.transcript.title_in(words)).topic,
                key,
            )])
        };
        let mut buttons =
            sidebar.sections.iter().flat_map(|section| &section.items).filter_map(button).collect();
        let mut parts = text.split(MAX_UNITS).peekable();
        while let Some(text) = parts.next() {
            let buttons =
                if parts.peek().is_none() { std::mem::take(&mut buttons) } else { Vec::new() };
            self.chat.send(Letter { text, thread, buttons, ..Letter::default() });
        }
    }
}
