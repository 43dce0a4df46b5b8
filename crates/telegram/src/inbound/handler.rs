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
use crate::api::{Message, Tap, Update};
use crate::asks::{ChatAsk, Reaction, SessionAsks, parse_button_data};
use crate::chat::Chat;
use crate::command::{ChatCommand, CommandLine};
use crate::sessions::SessionTracker;

pub struct UpdateHandler {
    backend: Arc<dyn Backend>,
    chat: Arc<Chat>,
    chat_commands: ChatCommands,
    agent_commands: AgentCommands,
    acknowledger: Acknowledger,
    _acknowledger_task: Task,
}

impl UpdateHandler {
    pub fn new(backend: Arc<dyn Backend>, chat: Arc<Chat>) -> Self {
        let (acknowledger, _acknowledger_task) = Acknowledger::start(chat.clone());
        Self {
            chat_commands: ChatCommands::new(backend.clone(), chat.clone()),
            agent_commands: AgentCommands::new(backend.clone()),
            backend,
            chat,
            acknowledger,
            _acknowledger_task,
        }
    }

    pub fn handle(&mut self, update: Update, sessions: &mut SessionTracker, now: Instant) {
        match update {
            Update::Tap(tap) => self.handle_tap(tap, sessions),
            Update::Message(message) => self.handle_message(&message, sessions, now),
        }
    }

    fn handle_tap(&self, tap: Tap, sessions: &mut SessionTracker) {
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
        if let Some((message_key, button_index)) = parse_button_data(&tap.data) {
            for (session, ask) in sessions.open_asks() {
                if ask.has_key(message_key) {
                    self.carry_out(ask.tap(button_index), session, acknowledge);
                    return;
                }
            }
        }
        acknowledge(Some(self.chat.words.say("chat.already")));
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
        let Some(text) = &message.text else { return };
        if !self.check_room_for_reply() {
            return;
        }

        let context = self.chat.read_state(|state| MessageContext::of(message, state));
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
        self.handle_text(text, message.date, &context, sessions, now);
    }

    /// Text is an answer if an ask is open where it was written, and otherwise a prompt.
    fn handle_text(
        &self,
        text: &str,
        date: Option<i64>,
        context: &MessageContext,
        sessions: &mut SessionTracker,
        now: Instant,
    ) {
        let may_be_for_a_closed_ask = sessions.has_ask_just_closed_elsewhere(now);
        let mut asks = sessions.open_asks();
        asks.retain(|(session, ask)| may_be_meant(session, ask, context));
        if asks.is_empty() {
            self.handle_text_without_ask(text, context, sessions);
            return;
        }

        if let [(session, ask)] = asks.as_mut_slice() {
            let is_plainly_meant = was_shown_by(date, ask) && !may_be_for_a_closed_ask;
            if context.replied_to.is_some() || is_plainly_meant {
                let chat = self.chat.clone();
                let topic = context.topic;
                self.carry_out(ask.reply(text), session, move |notice| {
                    if let Some(notice) = notice {
                        chat.say(&notice, topic);
                    }
                });
                return;
            }
        }
        self.say("chat.which-ask", context);
    }

    fn handle_text_without_ask(
        &self,
        text: &str,
        context: &MessageContext,
        sessions: &mut SessionTracker,
    ) {
        let Some(session) = &context.session else {
            self.say("chat.which-session", context);
            return;
        };
        if !context.is_reply_to_an_ask {
            self.send_prompt(session, text, context, sessions);
        } else if sessions.asks_of(session).is_some_and(SessionAsks::is_any_waiting) {
            self.say("chat.which-ask", context);
        } else {
            self.say("chat.already", context);
        }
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
            Reaction::Send(answer) => {
                self.agent_commands.send(session, answer, move |outcome| match outcome {
                    Ok(()) => finish(None),
                    Err(Refusal::AskClosed) => finish(Some(words.say("chat.already"))),
                    Err(refusal) => finish(Some(refusal_text(refusal, words))),
                });
            }
        }
    }

    fn send_prompt(
        &self,
        id: &str,
        text: &str,
        context: &MessageContext,
        sessions: &mut SessionTracker,
    ) {
        let opened = self.backend.open(&SessionKey::parse(id));
        let Some(session) = opened.or_debug("open the session of a prompt") else {
            self.say("page.unavailable", context);
            return;
        };
        sessions.note_prompt_from_chat(id);

        let chat = self.chat.clone();
        let topic = context.topic;
        self.agent_commands.send(id, Command::Prompt { text: text.to_owned() }, move |outcome| {
            let Err(refusal) = outcome else { return };
            let mut notice = refusal_text(refusal, chat.words);
            let resume = session.read(|session| session.viewer(chat.config.lang).header().resume);
            if let Some(shell_command) = resume {
                notice += &format!("\n{}", chat.words.named("terminal.resume", &shell_command));
            }
            chat.say(&notice, topic);
        });
    }

    /// If the outbox is full, this reports that the update is ignored, and returns false.
    fn check_room_for_reply(&self) -> bool {
        if self.chat.outbox.is_full() {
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

/// False if the user wrote to another session, or replied to another message than the ask's.
fn may_be_meant(session: &str, ask: &ChatAsk, context: &MessageContext) -> bool {
    let asks_message_id = ask.delivery().map(|message| message.id);
    context.session.as_deref().is_none_or(|meant| meant == session)
        && context.replied_to.is_none_or(|id| asks_message_id == Some(id))
}

/// True if the ask was in the chat when a message with this date was sent. Both dates are from
/// Telegram's clock.
fn was_shown_by(date: Option<i64>, ask: &ChatAsk) -> bool {
    ask.delivery().is_some_and(|shown| date.is_none_or(|date| shown.date <= date))
}
