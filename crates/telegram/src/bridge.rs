//! The bridge's own thread: it finds the sessions that have news, and takes what the user sends.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use tooltrail_core::Lang;
use tooltrail_core::event::Millis;
use tooltrail_core::state::Status;
use tooltrail_core::words::Words;
use tooltrail_engine::{Hub, Snapshot, clock, lock};

use crate::chat::{Chat, Wake};
use crate::courier::Courier;
use crate::narrator::Narrator;
use crate::stored::{Memory, Pairing};
use crate::{Error, Reporter, updates};

/// How often sessions are looked at: while any is at work, and otherwise.
const TICK: Duration = Duration::from_millis(150);
const IDLE: Duration = Duration::from_secs(2);

pub struct Bridge {
    pub hub: Arc<Hub>,
    pub chat: Arc<Chat>,
    pub lang: Lang,
    pub narrators: HashMap<String, Narrator>,
    /// What each button of `/sessions` follows.
    pub offered: HashMap<String, String>,
    /// The sessions that were sent a prompt from the chat, and so owe it a reply.
    pub awaited: HashSet<String>,
    /// How many of each session's blocks are history or have been told.
    known: HashMap<String, usize>,
    snapshot: Arc<Snapshot>,
    began: Millis,
    /// A session that has had news, and whether another has too.
    first: Option<(String, bool)>,
}

pub fn run(
    hub: &Arc<Hub>,
    pairing: Pairing,
    lang: Lang,
    reporter: Reporter,
) -> Result<Infallible, Error> {
    let ((sender, wakes), mut saved) = (mpsc::channel(), Memory::load()?);
    let chat =
        Arc::new(Chat::new(pairing, saved.clone(), Words::of(lang), sender.clone(), reporter));
    let (sending, hearing) = (chat.clone(), chat.clone());
    thread::spawn(move || Courier::run(sending));
    thread::spawn(move || {
        let take = |all: Vec<serde_json::Value>| {
            all.into_iter().for_each(|update| hearing.wake(Wake::Update(update)));
            hearing.is_closed().then_some(())
        };
        updates::listen(&hearing.api, &|trouble| hearing.report(trouble), take)
            .map_err(|error| hearing.wake(Wake::Stop(error)))
    });
    let (mut changes, runtime) =
        (hub.changes.clone(), tokio::runtime::Builder::new_current_thread().build());
    thread::spawn(move || {
        while runtime.as_ref().is_ok_and(|runtime| runtime.block_on(changes.changed()).is_ok())
            && sender.send(Wake::Look).is_ok()
        {}
    });
    let mut bridge = Bridge {
        hub: hub.clone(),
        chat: chat.clone(),
        lang,
        narrators: HashMap::new(),
        offered: HashMap::new(),
        awaited: HashSet::new(),
        known: HashMap::new(),
        snapshot: Arc::default(),
        began: clock::now(),
        first: None,
    };
    loop {
        bridge.look();
        let memory = lock(&chat.memory).clone();
        if memory != saved {
            _ = memory.save().inspect_err(|error| chat.report(Some(error.to_string())));
            saved = memory;
        }
        let first = wakes.recv_timeout(if bridge.narrators.is_empty() { IDLE } else { TICK });
        for wake in first.into_iter().chain(wakes.try_iter()) {
            match wake {
                Wake::Look => {}
                Wake::Update(update) => bridge.hear(&update),
                Wake::Delivered { key, message, date } => bridge
                    .narrators
                    .values_mut()
                    .for_each(|each| each.asks.delivered(&key, message, date)),
                Wake::Stop(error) => {
                    chat.queue(|outbox| outbox.is_closed = true);
                    return Err(error);
                }
            }
        }
    }
}

impl Bridge {
    fn look(&mut self) {
        let (snapshot, waiting) = (self.hub.overview.snapshot(), self.hub.desk.waiting());
        let is_same = Arc::ptr_eq(&snapshot, &self.snapshot)
            && waiting.iter().all(|id| self.narrators.contains_key(id));
        for session in snapshot.sessions.iter().filter(|_| !is_same) {
            let (id, digest) = (&session.id, &session.transcript);
            // One that has not changed since the bridge began is history. Of another, only its records' times tell how much is.
            if session.updated < self.began && !self.known.contains_key(id) {
                self.known.insert(id.clone(), digest.blocks);
            }
            let is_asked = digest.id.iter().chain([id]).any(|id| waiting.contains(id));
            let has_news = is_asked
                || digest.status.is_some_and(Status::is_open)
                || self.known.get(id).is_none_or(|&told| told < digest.blocks);
            if has_news && !self.narrators.contains_key(id) {
                let Ok(open) = self.hub.session(id) else { continue };
                self.narrators.insert(
                    id.clone(),
                    Narrator::new(session, open, self.known.get(id).copied(), self.began),
                );
                let (first, has_others) = self.first.get_or_insert_with(|| (id.clone(), false));
                *has_others |= first != id;
            }
        }
        self.snapshot = snapshot;
        let names_origin = self.first.as_ref().is_some_and(|(_, has_others)| *has_others)
            && !lock(&self.chat.pairing).has_topics;
        self.narrators.retain(|id, narrator| {
            narrator.is_awaited |= self.awaited.remove(id);
            let is_busy = narrator.look(&self.chat, self.lang, names_origin);
            self.known.insert(id.clone(), narrator.blocks());
            is_busy
        });
    }
}
