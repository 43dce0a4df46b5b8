//! Pairs a bot with one chat and one user.

use serde::Deserialize as _;
use serde_json::{Value, json};
use tooltrail_core::words::Words;
use tooltrail_runtime::{Logged as _, Signal, random_id};

use crate::api::{Api, Bot, ChatInfo, Message, Update, UpdatePoller, User};
use crate::command::{self, ChatCommand, CommandLine};
use crate::config::Config;
use crate::error::Error;
use crate::markup::Text;
use crate::storage::{ChatState, Pairing};

const TELEGRAMS_SERVER: &str = "https://api.telegram.org";
const BYTE_ORDER_MARK: char = '\u{FEFF}';

pub struct Setup {
    config: Config,
    api: Api,
    token: String,
    server: String,
    bot: Bot,
    /// Whoever first sends this to the bot is paired.
    code: String,
    _lock: Box<dyn Send>,
}

impl Setup {
    /// Checks the token with Telegram.
    pub fn begin(config: &Config, token: &str) -> Result<Self, Error> {
        let token = token.trim_start_matches(BYTE_ORDER_MARK).trim();
        if !has_the_form_of_a_token(token) {
            return Err(Error::Token("it is not a number, a colon and a key".to_owned()));
        }
        let lock = config.storage.try_lock()?.ok_or(Error::Running)?;
        let server = config.api_server.as_deref().unwrap_or(TELEGRAMS_SERVER);
        let api = Api::new(server, token);
        let response = api
            .call("getMe", &json!({}))
            .map_err(|error| error.fatal().unwrap_or(Error::Unreachable(error.description)))?;
        let bot = Bot::deserialize(response)
            .map_err(|_| Error::Unreachable("the answer does not describe a bot".to_owned()))?;
        Ok(Self {
            config: config.clone(),
            api,
            token: token.to_owned(),
            server: server.to_owned(),
            bot,
            code: random_id(),
            _lock: lock,
        })
    }

    /// The link that pairs a private chat, and the link that pairs a group.
    pub fn links(&self) -> [String; 2] {
        let link = |kind| format!("https://t.me/{}?{kind}={}", self.bot.username, self.code);
        [link("start"), link("startgroup")]
    }

    /// Waits until someone opens one of the links, and saves the pairing. Returns that person's name.
    pub fn finish(self) -> Result<String, Error> {
        let (chat, user) = self.wait_for_code()?;
        let pairing = Pairing {
            token: self.token.clone(),
            server: self.server.clone(),
            bot: self.bot.username.clone(),
            chat: chat.id,
            user: user.id,
            has_topics: chat.is_forum || (chat.is_private() && self.bot.has_topics_enabled),
        };
        if !self.has_state_of(&pairing) {
            self.config.storage.save_chat_state(&ChatState::default())?;
        }
        self.config.storage.save_pairing(&pairing)?;
        self.greet(chat.id);
        self.publish_commands();
        Ok(user.display_name())
    }

    /// True if only the token is new, so that what is followed and each message's session still hold.
    fn has_state_of(&self, pairing: &Pairing) -> bool {
        let storage = &self.config.storage;
        let earlier = storage.pairing().or_debug("read Telegram's earlier pairing").flatten();
        earlier.is_some_and(|earlier| earlier.bot == pairing.bot && earlier.chat == pairing.chat)
            && storage.chat_state().or_debug("read the chat's earlier state").is_some()
    }

    fn wait_for_code(&self) -> Result<(ChatInfo, User), Error> {
        let never_stopped = Signal::default();
        let mut poller = UpdatePoller::new(&self.api, &self.config);
        loop {
            for update in poller.next_updates(&never_stopped)? {
                if let Update::Message(message) = update
                    && self.has_code(&message)
                    // An anonymous admin, or a channel, stands for more than one person.
                    && message.sender_chat.is_none()
                    && let Some(user) = message.from
                {
                    poller.confirm();
                    return Ok((message.chat, user));
                }
            }
        }
    }

    fn has_code(&self, message: &Message) -> bool {
        let text = message.text.as_deref().unwrap_or_default();
        let line = CommandLine::parse(text, &self.bot.username);
        line.is_some_and(|line| line.name == "start" && line.argument == self.code)
    }

    fn greet(&self, chat_id: i64) {
        let words = Words::of(self.config.lang);
        let greeting = format!("{}\n\n{}", words.say("chat.paired"), command::help(words));
        let markup = Text::new(&greeting).markup();
        let request = json!({"chat_id": chat_id, "text": markup, "parse_mode": "MarkdownV2"});
        self.call_or_report("sendMessage", &request);
    }

    /// Telegram offers these when the user types a slash.
    fn publish_commands(&self) {
        let words = Words::of(self.config.lang);
        let commands = ChatCommand::ALL.map(
            |command| json!({"command": command.name(), "description": command.description(words)}),
        );
        self.call_or_report("setMyCommands", &json!({"commands": commands}));
    }

    fn call_or_report(&self, method: &str, request: &Value) {
        if let Err(error) = self.api.call(method, request) {
            self.config.report_trouble(format!("{method} failed: {error}"));
        }
    }
}

/// The token becomes part of an address, so it may have only the characters that a real one has.
fn has_the_form_of_a_token(token: &str) -> bool {
    let Some((bot_id, key)) = token.split_once(':') else { return false };
    let is_key_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    bot_id.parse::<u64>().is_ok() && !key.is_empty() && key.bytes().all(is_key_byte)
}
