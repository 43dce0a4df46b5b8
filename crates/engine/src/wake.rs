//! Waits until there may be more to read.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::source::CHUNK;

pub enum Signal {
    /// Something in a watched folder changed.
    Touched,
    Bytes(Vec<u8>),
    Closed(io::Result<()>),
}

pub struct Waker {
    sender: SyncSender<Signal>,
    signals: Receiver<Signal>,
    watcher: Option<RecommendedWatcher>,
}

impl Default for Waker {
    fn default() -> Self {
        let (sender, signals) = mpsc::sync_channel(16);
        Self { sender, signals, watcher: None }
    }
}

impl Waker {
    pub fn pipe(&self, input: impl Read + Send + 'static) {
        let sender = self.sender.clone();
        let mut input = BufReader::with_capacity(CHUNK, input);
        thread::spawn(move || {
            let end = loop {
                match input.fill_buf().map(<[u8]>::to_vec) {
                    Ok(bytes) if !bytes.is_empty() => {
                        input.consume(bytes.len());
                        if sender.send(Signal::Bytes(bytes)).is_err() {
                            return;
                        }
                    }
                    end => break end.map(drop),
                }
            };
            _ = sender.send(Signal::Closed(end));
        });
    }

    /// Watches a folder. If that fails, as when the watch table is full, the caller's poll is left.
    pub fn watch(&mut self, folder: &Path) {
        if self.watcher.is_none() {
            let sender = self.sender.clone();
            let on_event = move |event: notify::Result<notify::Event>| {
                // Our own reads are events too.
                if event.is_ok_and(|event| !event.kind.is_access()) {
                    _ = sender.try_send(Signal::Touched);
                }
            };
            self.watcher = notify::recommended_watcher(on_event).ok();
        }
        if let Some(watcher) = &mut self.watcher {
            _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    pub fn next(&self, within: Duration) -> Option<Signal> {
        self.signals.recv_timeout(within).ok()
    }
}
