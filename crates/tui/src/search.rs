//! The search of all sessions.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::thread;

use tooltrail_core::search::{Hit, Hits, Query, Snippet};
use tooltrail_core::sidebar::Overview;
use tooltrail_runtime::clock;
use tooltrail_service::{Backend, Error};
use tooltrail_terminal::overview::{self, Row};
use tooltrail_terminal::theme::{BAD, DIM};
use tooltrail_terminal::{Line, wrap};

use crate::list::{Item, List};
use crate::prompt::Prompt;
use crate::wake::Wake;

const LIMIT: usize = 100;
const EACH: usize = 5;

#[derive(Default)]
pub struct Search {
    pub prompt: Prompt,
    pub list: List<usize>,
    found: Option<Result<Hits, Error>>,
    stop: Arc<AtomicBool>,
    /// It was made before every session had been indexed.
    pub is_partial: bool,
}

impl Search {
    /// Starts a search for what has been typed, and stops the one before.
    pub fn start(&mut self, backend: &Arc<dyn Backend>, sender: &Sender<Wake>) {
        std::mem::take(&mut self.stop).store(true, Ordering::Relaxed);
        self.is_partial = !backend.sessions().is_complete;
        if self.prompt.text.trim().is_empty() {
            return self.found = None;
        }
        let (backend, sender, stop, typed) =
            (backend.clone(), sender.clone(), self.stop.clone(), self.prompt.text.clone());
        thread::spawn(move || {
            let found = backend.search(
                &Query { limit: Some(LIMIT), each: Some(EACH), ..Query::typed(&typed) },
                &stop,
            );
            _ = (!stop.load(Ordering::Relaxed)).then(|| sender.send(Wake::Found(typed, found)));
        });
    }

    pub fn take(&mut self, typed: &str, found: Result<Hits, Error>) {
        if typed == self.prompt.text {
            self.found = Some(found);
            self.list.choose(Some(0));
        }
    }

    pub fn chosen(&self) -> Option<&Hit> {
        self.found.as_ref()?.as_ref().ok()?.hits.get(self.list.chosen?)
    }

    pub fn refresh(&mut self, world: &Overview<'_>, width: usize) {
        let note = |key: &str| Item::plain(wrap::prose(&world.words.say(key), DIM, width));
        let (mut items, mut numbers) = (Vec::new(), 0..);
        match &self.found {
            None => items.extend(["page.search-hint", "terminal.search-hint"].map(note)),
            Some(Err(error)) => {
                items.push(Item::plain(wrap::prose(&error.to_string(), BAD, width)))
            }
            Some(Ok(found)) if found.hits.is_empty() => items.push(note("page.no-matches")),
            Some(Ok(found)) => {
                for hits in found.by_session() {
                    let session = &hits[0].session;
                    let row = Row {
                        id: session.id.chars().take(8).collect(),
                        time: clock::local(session.updated),
                        session: world.row(session),
                    };
                    items.push(Item::plain(row.heading(width).into()));
                    items.extend(hits.iter().map(|hit| {
                        let Snippet { before, found, after } = &hit.snippet;
                        Item {
                            lines: vec![overview::hit(
                                &hit.label(world.words),
                                hit.failed,
                                [before, found, after],
                                width,
                            )],
                            value: numbers.next(),
                        }
                    }));
                    items.push(Item::plain(vec![Line::default()]));
                }
                items.extend(found.has_more.then(|| note("page.search-more")));
            }
        }
        self.list.set(items);
    }
}
