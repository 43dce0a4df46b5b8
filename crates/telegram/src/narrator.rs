//! Tells the chat of one session: all of it if it is followed, and else only what should buzz a phone.

use std::sync::Arc;

use tokio::sync::broadcast::Receiver;
use tooltrail_core::event::Millis;
use tooltrail_core::model::session::{CallId, ThreadId};
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::state::{CallState, Status};
use tooltrail_core::view::{CurrentActivity, EventCursor, SessionEvent, cards};
use tooltrail_core::{Lang, passage, paths};
use tooltrail_engine::{Mask, Open, Tracked, clock, lock, random_id};

use crate::asks::Asks;
use crate::chat::Chat;
use crate::markup::Text;
use crate::messages;
use crate::outbox::{Letter, Origin, Weight};

/// The end of a turn that took longer is told, followed or not.
const LONG_TURN: Millis = 60_000;
const REFRESH: Millis = 2000;
const TYPING: Millis = 4000;
/// A session that has nothing open is closed after this.
const LINGER: Millis = 30_000;
/// Only the start of an output is shown. This many characters hold all that could be masked in that.
const OUTPUT: usize = 20_000;
const TOPIC: usize = 60;

pub struct Narrator {
    pub asks: Asks,
    /// A prompt came from the chat, so the next turn's end goes there.
    pub is_awaited: bool,
    id: String,
    workspace: String,
    open: Arc<Open>,
    /// While this is held, the session stays open.
    changes: Receiver<usize>,
    told: EventCursor,
    turn: Option<Turn>,
    doing: Option<CurrentActivity>,
    last_news: Millis,
}

struct Turn {
    start: Text,
    began: Millis,
    is_awaited: bool,
    /// The key of its first message, once that is sent.
    key: Option<String>,
    /// What its status line says, since when, and when that was last written.
    line: (String, Millis, Millis),
    typed: Millis,
}

/// How one session's letters are addressed and signed.
pub struct Voice<'a> {
    pub chat: &'a Chat,
    pub origin: Origin,
    pub signature: Text,
    pub is_followed: bool,
    agent: String,
}

pub fn masked(text: &str) -> String {
    Mask::default().text(text)
}

pub fn origin(id: &str, workspace: &str, title: &str) -> Origin {
    Origin {
        session: id.to_owned(),
        topic: messages::flat(&masked(&format!("{} · {title}", paths::name(workspace))), TOPIC),
    }
}

impl Voice<'_> {
    pub fn letter(&self, text: Text, weight: Weight) -> Letter {
        Letter { origin: Some(self.origin.clone()), text, weight, ..Letter::default() }
    }

    fn send(&self, text: Text, weight: Weight) {
        self.chat.send(self.letter(text, weight));
    }

    fn reply(&self, text: &str) {
        messages::response(&self.agent, &masked(text), &self.signature)
            .into_iter()
            .for_each(|part| self.send(part, Weight::Full));
    }
}

impl Narrator {
    /// The first `known` blocks are history, or if that is not known, those from before `began`.
    pub fn new(
        session: &SessionSummary,
        open: Arc<Open>,
        known: Option<usize>,
        began: Millis,
    ) -> Self {
        let older = |tracked: &Tracked| {
            tracked
                .session()
                .thread(ThreadId::MAIN)
                .times
                .iter()
                .rposition(|time| time.is_some_and(|time| time < began))
        };
        Self {
            asks: Asks::default(),
            is_awaited: false,
            id: session.id.clone(),
            workspace: session.workspace.clone(),
            changes: open.watch(),
            told: EventCursor::after(
                known.unwrap_or_else(|| open.read(older).map_or(0, |last| last + 1)),
            ),
            open,
            turn: None,
            doing: None,
            last_news: clock::now(),
        }
    }

    pub fn blocks(&self) -> usize {
        self.told.blocks()
    }

    /// Returns whether there may be more to tell.
    pub fn look(&mut self, chat: &Chat, lang: Lang, names_origin: bool) -> bool {
        let has_changed = !self.changes.is_empty() || self.doing.is_none();
        self.changes = self.changes.resubscribe();
        self.open.clone().read(|tracked| {
            let (viewer, now) = (tracked.viewer(lang), clock::now());
            let (header, folder) = (viewer.header(), paths::name(&self.workspace));
            let voice = Voice {
                chat,
                origin: origin(&self.id, &self.workspace, &header.title),
                signature: if names_origin {
                    messages::origin(folder, &masked(&header.title))
                } else {
                    Text::default()
                },
                is_followed: lock(&chat.memory).follows(&self.id),
                agent: header.agent_name.unwrap_or_default().to_owned(),
            };
            if has_changed {
                viewer
                    .news(&mut self.told)
                    .into_iter()
                    .for_each(|news| self.tell(news, tracked, &voice));
                // A summary cuts what it names, and a secret that is cut is no longer known for one.
                let is_secret = |id: &CallId| {
                    tracked
                        .session()
                        .call(*id)
                        .acts
                        .iter()
                        .filter_map(|act| act.target())
                        .any(|target| masked(target) != target)
                };
                self.doing = Some(match viewer.doing() {
                    CurrentActivity::Calls(_, calls) if calls.iter().any(is_secret) => {
                        CurrentActivity::Thinking
                    }
                    doing => doing,
                });
                self.asks.find(tracked, &viewer);
                self.last_news = now;
            }
            self.show_status(&voice, now);
            self.asks.show(&voice, now);
            self.turn.is_some() || self.asks.any_waits() || now - self.last_news < LINGER
        })
    }

    fn tell(&mut self, news: SessionEvent<'_>, tracked: &Tracked, voice: &Voice<'_>) {
        let (session, words) = (tracked.session(), voice.chat.words);
        match news {
            SessionEvent::Started { prompt, at } => {
                let start = messages::turn_start(
                    &voice.agent,
                    paths::name(&self.workspace),
                    &masked(prompt),
                );
                let (began, is_awaited) =
                    (at.unwrap_or_else(clock::now), std::mem::take(&mut self.is_awaited));
                self.turn = Some(Turn {
                    start,
                    began,
                    is_awaited,
                    key: None,
                    line: Default::default(),
                    typed: 0,
                });
                self.doing = Some(CurrentActivity::Thinking);
                self.show_status(voice, clock::now());
            }
            SessionEvent::Ended { status, reply, error, at } => {
                let Some(turn) = self.turn.take() else { return };
                let is_long = at.unwrap_or_else(clock::now) - turn.began > LONG_TURN;
                let is_wanted = voice.is_followed || turn.is_awaited || self.is_awaited;
                turn.key.is_some().then(|| {
                    voice.chat.queue(|outbox| {
                        outbox.edit(Letter {
                            key: turn.key,
                            ..voice.letter(turn.start, Weight::Quiet)
                        })
                    })
                });
                let send = |text: Text| voice.send(text.line(&voice.signature), Weight::Full);
                match status {
                    _ if !is_wanted && !is_long => {}
                    Status::Error => {
                        send(messages::turn_failed(&voice.agent, &masked(error), words))
                    }
                    // Whoever stops a turn is at the desk.
                    Status::Cancelled if !is_wanted => {}
                    Status::Cancelled | Status::Interrupted => {
                        send(messages::turn_stopped(&voice.agent, words))
                    }
                    Status::Success if !voice.is_followed => voice.reply(reply),
                    Status::Success | Status::Running | Status::Blocked => {}
                }
            }
            SessionEvent::Reply(_) | SessionEvent::Called(_) | SessionEvent::Returned(_)
                if !voice.is_followed => {}
            SessionEvent::Reply(text) => voice.reply(text),
            SessionEvent::Called(view) => {
                let call = session.call(view.id);
                let input = Mask::default()
                    .apply(call.input.text(tracked.store()).unwrap_or_default().as_bytes());
                voice.send(
                    messages::call(
                        &call.name,
                        &masked(&cards::gist(call, &String::from_utf8_lossy(&input))),
                    ),
                    Weight::Tools(1),
                );
            }
            SessionEvent::Returned(view) => {
                let call = session.call(view.id);
                let output = passage::of_output(call.output(), tracked.store()).unwrap_or_default();
                let output = masked(&tooltrail_core::text::first(output.trim(), OUTPUT));
                match view.state {
                    CallState::Error => voice.send(
                        messages::failure(
                            &call.name,
                            call.outcome.as_ref().and_then(|outcome| outcome.exit),
                            &output,
                            words,
                        ),
                        Weight::Full,
                    ),
                    _ => messages::result(&call.name, &output)
                        .into_iter()
                        .for_each(|text| voice.send(text, Weight::Tools(1))),
                }
            }
        }
    }

    fn show_status(&mut self, voice: &Voice<'_>, now: Millis) {
        let Some((turn, doing)) = self.turn.as_mut().zip(self.doing.as_ref()) else { return };
        if !voice.is_followed {
            let muted = turn.key.take().map(|key| Letter {
                key: Some(key),
                ..voice.letter(turn.start.clone(), Weight::Quiet)
            });
            return muted
                .into_iter()
                .for_each(|letter| voice.chat.queue(|outbox| outbox.edit(letter)));
        }
        if matches!(doing, CurrentActivity::Typing) && now - turn.typed >= TYPING {
            turn.typed = now;
            voice.chat.queue(|outbox| outbox.typing = Some(voice.origin.clone()));
        }
        let (line, (last, since, written)) =
            (messages::doing(doing, voice.chat.words), &mut turn.line);
        if line == *last && now - *written < REFRESH && turn.key.is_some() {
            return;
        }
        (*since, *written) = (if line == *last { *since } else { now }, now);
        let time = messages::clock(
            now - if matches!(doing, CurrentActivity::Waiting) { *since } else { turn.began },
        );
        let (text, is_new) =
            (turn.start.clone().line(&Text::new(&format!("{line} {time}"))), turn.key.is_none());
        let letter = Letter {
            key: Some(turn.key.get_or_insert_with(random_id).clone()),
            ..voice.letter(text, Weight::Quiet)
        };
        *last = line;
        if is_new {
            voice.chat.send(letter)
        } else {
            voice.chat.queue(|outbox| outbox.edit(letter))
        }
    }
}
