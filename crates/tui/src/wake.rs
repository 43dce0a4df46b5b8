//! Everything that wakes the view, on one channel.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use tooltrail_core::search::Hits;
use tooltrail_protocol::Refusal;
use tooltrail_runtime::Subscription;
use tooltrail_service::{Backend, Error};

use crate::transcript::Painted;

/// A burst of keys is drawn at least this often.
const FRAME: Duration = Duration::from_millis(16);

pub enum Wake {
    Input(Event),
    Overview,
    Session,
    Painted(Painted),
    /// The hits for what was typed.
    Found(String, Result<Hits, Error>),
    /// What became of something that was sent to an agent, and the prompt if it was one.
    Sent(Result<(), Refusal>, Option<String>),
    Suspend,
    Quit,
}

pub struct Waker {
    sender: Sender<Wake>,
    wakes: Receiver<Wake>,
    go_on: Option<Sender<()>>,
    /// When the first wake since the last frame came.
    first: Option<Instant>,
    _subscription: Subscription,
}

impl Waker {
    pub fn start(backend: &dyn Backend) -> io::Result<Self> {
        let (sender, wakes) = mpsc::channel();
        let tell = sender.clone();
        let _subscription = backend.subscribe(Arc::new(move || _ = tell.send(Wake::Overview)));
        let (mut signals, tell) = (
            signal_hook::iterator::Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGTSTP])?,
            sender.clone(),
        );
        thread::spawn(move || {
            // A pager has its own use for the signals that keys send.
            let ours = signals.forever().filter(|&signal| {
                !(crate::screen::is_paging() && [SIGINT, SIGQUIT].contains(&signal))
            });
            ours.for_each(|signal| {
                _ = tell.send(if signal == SIGTSTP { Wake::Suspend } else { Wake::Quit })
            });
        });
        Ok(Self { sender, wakes, go_on: None, first: None, _subscription })
    }

    pub fn sender(&self) -> Sender<Wake> {
        self.sender.clone()
    }

    /// After each key the reader waits for [`next_key`](Self::next_key), so that it takes none from a pager.
    pub fn listen_to_keys(&mut self) {
        let ((go_on, turn), tell) = (mpsc::channel(), self.sender());
        self.go_on = Some(go_on);
        thread::spawn(move || {
            while tell.send(event::read().map_or(Wake::Quit, Wake::Input)).is_ok()
                && turn.recv().is_ok()
            {}
        });
    }

    pub fn next_key(&self) {
        self.go_on.iter().for_each(|go_on| _ = go_on.send(()));
    }

    /// `None` once `patience` has run out, or a frame is due.
    pub fn wait(&mut self, patience: Option<Duration>) -> Option<Wake> {
        let wake = match patience {
            _ if self.first.is_some_and(|first| first.elapsed() >= FRAME) => None,
            Some(patience) => self.wakes.recv_timeout(patience).ok(),
            None => self.wakes.recv().ok(),
        };
        self.first = wake.as_ref().map(|_| self.first.unwrap_or_else(Instant::now));
        wake
    }
}
