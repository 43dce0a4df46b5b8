//! The side that waits: it offers its asks to every surface that runs or starts.

use std::collections::HashMap;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use tooltrail_core::ask::{Answer, Ask, AskStage, Capabilities};

use super::line::{self, News, Order, Request};
use crate::lock;

/// New surfaces are looked for this often.
const LOOK_AGAIN: Duration = Duration::from_millis(400);
/// A surface that has not said hello by then is hung.
const GREETING: Duration = Duration::from_secs(1);

pub enum Heard {
    /// The first answer to an ask, which is one that it offers.
    Answer(Box<Ask>, Answer),
    Prompt {
        session: String,
        text: String,
        receipt: Receipt,
    },
    Stop {
        session: String,
        receipt: Receipt,
    },
}

/// Tells the surface whether the agent took what it sent.
pub struct Receipt {
    board: Weak<Mutex<Board>>,
    surface: Arc<UnixStream>,
    ticket: u64,
}

pub struct Owner(Arc<Mutex<Board>>);

struct Board {
    asks: Vec<(String, Ask)>,
    takes: HashMap<String, Capabilities>,
    /// A surface that has not said hello has no stream yet.
    surfaces: HashMap<PathBuf, Option<Arc<UnixStream>>>,
    deliver: Box<dyn Fn(Heard) + Send>,
}

impl Receipt {
    pub fn send(self, is_taken: bool) {
        if let Some(board) = self.board.upgrade() {
            let _writing = lock(&board);
            line::send(&self.surface, &News::Receipt { ticket: self.ticket, is_taken });
        }
    }
}

impl Board {
    fn tell(&self, news: &News) {
        self.surfaces.values().flatten().for_each(|surface| line::send(surface, news));
    }

    fn close(&mut self, stage: &AskStage, is_meant: impl Fn(&Ask) -> bool) -> Option<Ask> {
        let (session, ask) = self.asks.remove(self.asks.iter().position(|(_, ask)| is_meant(ask))?);
        let mut closed = ask.clone();
        closed.close(stage.clone());
        self.tell(&News::Ask { session, ask: closed.into() });
        Some(ask)
    }
}

impl Owner {
    pub fn start(deliver: impl Fn(Heard) + Send + 'static) -> Self {
        let board = Board {
            asks: Vec::new(),
            takes: HashMap::new(),
            surfaces: HashMap::new(),
            deliver: Box::new(deliver),
        };
        let owner = Self(Arc::new(Mutex::new(board)));
        look_for_surfaces(&owner.0);
        let board = Arc::downgrade(&owner.0);
        thread::spawn(move || {
            while let ((), Some(board)) = (thread::sleep(LOOK_AGAIN), board.upgrade()) {
                look_for_surfaces(&board);
            }
        });
        owner
    }

    /// Whether any surface is awake. With none running, this returns at once.
    pub fn is_heard(&self) -> bool {
        let began = Instant::now();
        loop {
            let awake = lock(&self.0).surfaces.values().map(Option::is_some).max();
            if awake != Some(false) || began.elapsed() > GREETING {
                return awake == Some(true);
            }
            thread::sleep(Duration::from_micros(200));
        }
    }

    /// Returns the id that the ask is given.
    pub fn offer(&self, session: &str, ask: Ask) -> String {
        let (mut board, ask) = (lock(&self.0), Ask { id: crate::random_id(), ..ask });
        board.tell(&News::Ask { session: session.to_owned(), ask: ask.clone().into() });
        board.asks.push((session.to_owned(), ask.clone()));
        ask.id
    }

    /// Returns false if it had been answered.
    pub fn withdraw(&self, id: &str) -> bool {
        lock(&self.0).close(&AskStage::Withdrawn, |ask| ask.id == id).is_some()
    }

    pub fn takes(&self, session: &str, takes: Capabilities) {
        let mut board = lock(&self.0);
        if board.takes.insert(session.to_owned(), takes) != Some(takes) {
            board.tell(&News::Capabilities { session: session.to_owned(), takes });
        }
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        lock(&self.0)
            .surfaces
            .values()
            .flatten()
            .for_each(|surface| _ = surface.shutdown(std::net::Shutdown::Both));
    }
}

fn look_for_surfaces(board: &Arc<Mutex<Board>>) {
    for path in line::listeners() {
        if let std::collections::hash_map::Entry::Vacant(new) =
            lock(board).surfaces.entry(path.clone())
        {
            new.insert(None);
            let board = Arc::downgrade(board);
            thread::spawn(move || {
                serve(&board, &path);
                board.upgrade().map(|board| lock(&board).surfaces.remove(&path))
            });
        }
    }
}

fn serve(shared: &Weak<Mutex<Board>>, path: &Path) -> Option<()> {
    let surface = Arc::new(line::connect(path).ok()?);
    for order in line::messages(&surface) {
        let board = shared.upgrade()?;
        let mut board = lock(&board);
        let Order::Request(ticket, request) = order else {
            for (session, ask) in board.asks.clone() {
                line::send(&surface, &News::Ask { session, ask: ask.into() });
            }
            for (session, takes) in board.takes.clone() {
                line::send(&surface, &News::Capabilities { session, takes });
            }
            board.surfaces.insert(path.to_owned(), Some(surface.clone()));
            continue;
        };
        let receipt = Receipt { board: shared.clone(), surface: surface.clone(), ticket };
        let heard = match request {
            Request::Prompt { session, text } => Some(Heard::Prompt { session, text, receipt }),
            Request::Stop { session } => Some(Heard::Stop { session, receipt }),
            Request::Answer { ask: id, answer, from } => {
                let ask = board.close(&AskStage::Answered(answer.clone(), from), |ask| {
                    ask.id == id && ask.accepts(&answer)
                });
                line::send(&surface, &News::Receipt { ticket, is_taken: ask.is_some() });
                ask.map(|ask| Heard::Answer(ask.into(), answer))
            }
        };
        heard.into_iter().for_each(&board.deliver);
    }
    None
}
