//! Checks who sent an update, and passes it to the ask, session or command that it is meant for.

use std::sync::Arc;
use std::time::Instant;

use tooltrail_core::ask::refusal_text;
use tooltrail_protocol::{Command, Refusal, SessionKey};
use tooltrail_runtime::{Logged as _, Task};
use tooltrail_service::Backend;

use super::acknowledger::Acknowledger;
use super::agent_commands::AgentCommands;
use super::chat_commands::ChatCommands;
use super::context::MessageContext;
use super::destination::{self, Destination};
use super::stale::{self, Choice, StaleMessages, Typed};
use crate::api::{Message, Tap, Update};
use crate::asks::{Reaction, parse_button_data};
use crate::chat::Chat;
use crate::command::{ChatCommand, CommandLine};
use crate::masking::masked;
use crate::messages;
use crate::sessions::SessionTracker;

pub struct UpdateHandler {
    backend: Arc<dyn Backend>,
    chat: Arc<Chat>,
    chat_commands: ChatCommands,
    agent_commands: AgentCommands,
    stale_messages: StaleMessages,
    acknowledger: Acknowledger,
    _acknowledger_task: Task,
}

impl UpdateHandler {
    pub fn new(backend: Arc<dyn Backend>, chat: Arc<Chat>) -> Self {
        let (acknowledger, _acknowledger_task) = Acknowledger::start(chat.clone());
        Self {
            chat_commands: ChatCommands::new(backend.clone(), chat.clone()),
            agent_commands: AgentCommands::new(backend.clone()),
            stale_messages: StaleMessages::default(),
            backend,
            chat,
            acknowledger,
            _acknowledger_task,
        }
    }

    pub fn handle(&mut self, update: Update, sessions: &mut SessionTracker, now: Instant) {
        match update {
            Update::Tap(tap) => self.handle_tap(tap, sessions, now),
            Update::Message(message) => self.handle_message(&message, sessions, now),
        }
    }

    fn handle_tap(&mut self, tap: Tap, sessions: &mut SessionTracker, now: Instant) {
        let pairing = self.chat.pairing();
        let is_in_paired_chat = tap.message.is_some_and(|message| message.chat.id == pairing.chat);
        let acknowledger = self.acknowledger.clone();
        let acknowledge = move |notice| acknowledger.acknowledge(&tap.id, notice);
        if !is_in_paired_chat || tap.from.id != pairing.user {
            acknowledge(None);
            return;
        }
        if let Some(session) = self.chat_commands.session_of_button(&tap.data) {
            if self.check_room_for_reply() {
                self.chat_commands.follow(session);
            }
            acknowledge(None);
            return;
        }
        if let Some(choice) = self.stale_messages.tap(&tap.data, &self.chat) {
            if let Choice::Send(typed) = choice {
                self.deliver(typed, sessions, now);
            }
            acknowledge(None);
            return;
        }
        let mut notice_key = "chat.old-button";
        if let Some((message_key, button_index)) = parse_button_data(&tap.data) {
            for (session, ask) in sessions.open_asks() {
                if ask.has_key(message_key) {
                    self.carry_out(ask.tap(button_index, self.chat.words), session, acknowledge);
                    return;
                }
            }
            if sessions.has_ended_ask(message_key) {
                notice_key = "chat.already";
            }
        }
        acknowledge(Some(self.chat.words.say(notice_key)));
    }

    fn handle_message(&mut self, message: &Message, sessions: &mut SessionTracker, now: Instant) {
        let pairing = self.chat.pairing();
        if message.chat.id != pairing.chat {
            return;
        }
        if let Some(new_chat_id) = message.migrate_to_chat_id {
            self.chat.migrate(new_chat_id);
            return;
        }
        if message.from.as_ref().is_none_or(|user| user.id != pairing.user) {
            return;
        }
        let text = message.text.as_ref().or(message.caption.as_ref());
        // Telegram's own notes, such as that a message was pinned, need no response.
        let is_service_note = text.is_none() && !message.has_attachment();
        if is_service_note || !self.check_room_for_reply() {
            return;
        }

        let context = self.chat.read_state(|state| MessageContext::of(message, state));
        let Some(text) = text else { return self.say("chat.text-only", &context) };
        if message.caption.is_some() {
            self.say("chat.caption-only", &context);
        }
        if let Some(line) = CommandLine::parse(text, &pairing.bot) {
            match (ChatCommand::named(line.name), &context.session) {
                (Some(command), _) => {
                    return self.chat_commands.run(command, line.argument, &context);
                }
                (None, None) => return self.chat_commands.run(ChatCommand::Help, "", &context),
                // It may be one of the agent's own commands, so it is treated as any other text.
                (None, Some(_)) => {}
            }
        }
        let typed = match destination::find(message, &context, sessions, now) {
            Ok(destination) => Typed { text: text.clone(), topic: context.topic, destination },
            Err(words_key) => return self.say(words_key, &context),
        };
        match stale::stale_age(message.date) {
            Some(age) => self.stale_messages.hold(typed, age, &self.chat),
            None => self.deliver(typed, sessions, now),
        }
    }

    fn deliver(&self, typed: Typed, sessions: &mut SessionTracker, now: Instant) {
        let Typed { text, topic, destination } = typed;
        match destination {
            Destination::Session { id } => self.send_prompt(&id, text, topic, sessions, now),
            Destination::Ask { key } => self.answer(&key, &text, topic, sessions),
        }
    }

    fn answer(&self, key: &str, text: &str, topic: Option<i64>, sessions: &mut SessionTracker) {
        let mut asks = sessions.open_asks();
        let Some((session, ask)) = asks.iter_mut().find(|(_, ask)| ask.has_key(key)) else {
            self.chat.say(&self.chat.words.say("approval.closed"), topic);
            return;
        };
        let chat = self.chat.clone();
        self.carry_out(ask.reply(text, self.chat.words), session, move |notice| {
            if let Some(notice) = notice {
                chat.say(&notice, topic);
            }
        });
    }

    /// `finish` is called once, with what the user should be told, if anything.
    fn carry_out(
        &self,
        reaction: Reaction,
        session: &str,
        finish: impl FnOnce(Option<String>) + Send + 'static,
    ) {
        let words = self.chat.words;
        match reaction {
            Reaction::Nothing => finish(None),
            Reaction::Say(key) => finish(Some(words.say(key))),
            Reaction::Misfit(problem) => finish(Some(problem)),
            Reaction::Send(command, sent_answer) => {
                self.agent_commands.send(session, command, move |outcome| {
                    let why = match outcome {
                        Ok(()) => return finish(None),
                        Err(Refusal::AskClosed) => words.say("chat.not-taken"),
                        Err(refusal) => refusal_text(refusal, words),
                    };
                    sent_answer.note_refusal(&why);
                    finish(Some(why));
                });
            }
        }
    }

    fn send_prompt(
        &self,
        id: &str,
        text: String,
        topic: Option<i64>,
        sessions: &mut SessionTracker,
        now: Instant,
    ) {
        let chat = self.chat.clone();
        let shown_text = masked(&text);
        let give_back = move |why: &str| {
            chat.respond(&messages::prompt_not_sent(why, &shown_text, chat.words), topic);
        };
        let chat = self.chat.clone();
        let words = self.chat.words;
        let lang = self.chat.config.lang;
        let opened = self.backend.open(&SessionKey::parse(id));
        // A session on another machine takes a prompt whether or not it has been copied here.
        let is_elsewhere = opened.as_ref().is_err_and(|error| error.is_about_connection());
        let session = opened.or_debug("open the session of a prompt");
        if session.is_none() && !is_elsewhere {
            give_back(&words.say("page.unavailable"));
            return;
        }
        sessions.note_prompt_from_chat(id, &text, now);

        self.agent_commands.send(id, Command::Prompt { text }, move |outcome| {
            let Err(refusal) = outcome else { return };
            // It may have reached the agent, so the user is not invited to send it again.
            if refusal == Refusal::Unconfirmed {
                return chat.say(&refusal_text(refusal, words), topic);
            }
            let mut why = refusal_text(refusal, words);
            let way_back = session.map(|it| it.read(|loaded| loaded.viewer(lang).way_back()));
            if let Some(command) = way_back.as_ref().and_then(|it| it.resume_command()) {
                why += &format!("\n{}", masked(&command.sentence(words)));
            }
            give_back(&why);
        });
    }

    /// If too many responses wait, this reports that the update is ignored, and returns false.
    fn check_room_for_reply(&self) -> bool {
        if !self.chat.outbox.has_room_for_response() {
            let trouble = "a message from the chat was ignored, since too many wait to be sent";
            self.chat.config.report_trouble(trouble.to_owned());
            return false;
        }
        true
    }

    fn say(&self, words_key: &str, context: &MessageContext) {
        self.chat.say(&self.chat.words.say(words_key), context.topic);
    }
}
