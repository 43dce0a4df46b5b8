//! A copy in memory of a session on another machine. After a break, only what it lacks is sent.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tooltrail_link::{Failure, Payload};
use tooltrail_runtime::{Signal, Task, Waker, Wakeup, lock};
use tooltrail_store::{MemoryStore, SessionStore, TranscriptId};

use super::link::{Connected, Link, Received};
use crate::error::Error;
use crate::messages::{Extent, MirrorUpdate, OWN_FILE, Request};
use crate::session::{AgentReport, MirrorSource, MirrorStatus};

const MAX_BYTES: u64 = 1 << 30;
/// Each file counts for at least this much, so that their number has a limit too.
const LEAST_BYTES_OF_FILE: u64 = 10 << 10;
/// After a fault on the far side, such as a transcript that is gone, it is asked again this much later.
const RETRY_AFTER_FAULT: Duration = Duration::from_secs(5);

pub struct Mirror {
    shared: Arc<Shared>,
    _task: Task,
}

struct Shared {
    session_id: String,
    store: MemoryStore,
    status: Mutex<Arc<MirrorStatus>>,
    /// It is `None` until the copy has been whole for the first time, or could not be made.
    first_outcome: Mutex<Option<Result<(), Error>>>,
}

struct Copier {
    link: Arc<Link>,
    shared: Arc<Shared>,
    on_first_outcome: Waker,
    /// By the file's key. They include the bytes that are held back.
    extents: HashMap<String, Extent>,
    /// The bytes that are held back until the copy is whole, so that no reader sees a part of it.
    held_back: HashMap<String, HeldBack>,
    side_file_sizes: HashMap<String, u64>,
}

#[derive(Default)]
struct HeldBack {
    replaces_file: bool,
    bytes: Vec<u8>,
}

impl Mirror {
    /// `on_first_outcome` is called when [`first_outcome`](Self::first_outcome) has something to give.
    pub fn start(link: Arc<Link>, session_id: String, on_first_outcome: Waker) -> Self {
        let status = MirrorStatus {
            link: link.facts(None),
            agent: AgentReport::default(),
            home: String::new(),
        };
        let shared = Arc::new(Shared {
            session_id,
            store: MemoryStore::default(),
            status: Mutex::new(Arc::new(status)),
            first_outcome: Mutex::default(),
        });
        let mut copier = Copier {
            link,
            shared: shared.clone(),
            on_first_outcome,
            extents: HashMap::new(),
            held_back: HashMap::new(),
            side_file_sizes: HashMap::new(),
        };
        let task = Task::supervise("mirror", Signal::default(), move |signal| copier.run(signal));
        Self { shared, _task: task }
    }

    /// Returns `None` while the first copy is being made. An error is given only once.
    pub fn first_outcome(&self) -> Option<Result<(), Error>> {
        let mut outcome = lock(&self.shared.first_outcome);
        if matches!(*outcome, Some(Ok(()))) { Some(Ok(())) } else { outcome.take() }
    }
}

impl MirrorSource for Mirror {
    fn session_id(&self) -> &str {
        &self.shared.session_id
    }

    fn transcripts(&self) -> (Arc<dyn SessionStore>, TranscriptId) {
        (Arc::new(self.shared.store.clone()), TranscriptId::new(OWN_FILE))
    }

    fn status(&self) -> Arc<MirrorStatus> {
        lock(&self.shared.status).clone()
    }
}

impl Copier {
    fn run(&mut self, signal: &Signal) {
        let _subscription = self.link.listeners.subscribe_waker(signal.waker());
        loop {
            let Err(error) = self.follow(signal);
            self.withdraw_asks();
            let mut pause = Duration::ZERO;
            if !error.is_about_connection() {
                tracing::warn!("could not copy the session {}: {error}", self.shared.session_id);
                self.report_first_outcome(Err(error));
                pause = RETRY_AFTER_FAULT;
            }
            signal.sleep(pause);
            if signal.wait(RETRY_AFTER_FAULT) == Wakeup::Stopped {
                return;
            }
        }
    }

    fn follow(&mut self, signal: &Signal) -> Result<Infallible, Error> {
        let session = self.shared.session_id.clone();
        let request = Request::Mirror { session, known: self.extents.clone() };
        let pending = self.link.begin(&request, signal.waker())?;
        while !signal.is_stopped() {
            match self.link.receive(&pending, Duration::ZERO)? {
                Received::Reply(payload) => self.apply(&payload, &pending.over)?,
                Received::End => return Err(self.link.error("it has stopped sending the session")),
                Received::Nothing => {
                    signal.wait(Duration::MAX);
                }
            }
        }
        Err(self.link.offline(&Failure::Closed))
    }

    fn apply(&mut self, payload: &Payload, over: &Connected) -> Result<(), Error> {
        let update: MirrorUpdate = self.link.parse(payload)?;
        let store = &self.shared.store;
        let mut attachment = payload.attachment();
        for piece in update.pieces {
            let bytes = attachment.split_off(..piece.length);
            let bytes = bytes.ok_or_else(|| self.link.error("a part of the session is missing"))?;
            let extent = self.extents.entry(piece.file.clone()).or_default();
            let held_back = self.held_back.entry(piece.file).or_default();
            if piece.is_first {
                *extent = Extent::default();
                *held_back = HeldBack { replaces_file: true, bytes: Vec::new() };
            }
            extent.extend(bytes);
            held_back.bytes.extend_from_slice(bytes);
        }
        for file in &update.removed {
            self.extents.remove(file);
            self.held_back.remove(file);
            store.remove(&TranscriptId::new(file));
        }
        for (file, facts) in update.facts {
            if self.extents.contains_key(&file) {
                store.describe(&TranscriptId::new(file), facts);
            }
        }
        for (name, text) in update.side_files {
            self.side_file_sizes.insert(name.clone(), (name.len() + text.len()) as u64);
            store.write_side_file(name, text);
        }
        self.check_size()?;
        if let Some(agent) = update.agent {
            self.show(MirrorStatus {
                link: self.link.facts(Some(over)),
                agent,
                home: over.far.details.home.clone(),
            });
        }
        Ok(())
    }

    fn check_size(&mut self) -> Result<(), Error> {
        let of_files = self.extents.iter().map(|(key, extent)| key.len() as u64 + extent.length);
        let sizes = of_files.chain(self.side_file_sizes.values().copied());
        if sizes.map(|size| size.max(LEAST_BYTES_OF_FILE)).sum::<u64>() <= MAX_BYTES {
            return Ok(());
        }
        self.extents.clear();
        self.held_back.clear();
        Err(self.link.error("the session has more than 1 GB, so only the page can show it"))
    }

    fn show(&mut self, status: MirrorStatus) {
        for (file, HeldBack { replaces_file, bytes }) in self.held_back.drain() {
            if replaces_file {
                self.shared.store.write(&TranscriptId::new(file), &bytes);
            } else {
                self.shared.store.append(&TranscriptId::new(file), &bytes);
            }
        }
        self.set_status(status);
        self.report_first_outcome(Ok(()));
    }

    fn withdraw_asks(&self) {
        let mut status = MirrorStatus::clone(&lock(&self.shared.status));
        status.link.is_connected = self.link.connected().is_ok();
        status.agent.withdraw_controls();
        self.set_status(status);
    }

    fn set_status(&self, status: MirrorStatus) {
        *lock(&self.shared.status) = Arc::new(status);
        self.shared.store.notify_watchers();
    }

    fn report_first_outcome(&self, outcome: Result<(), Error>) {
        let mut first = lock(&self.shared.first_outcome);
        if !matches!(*first, Some(Ok(()))) {
            *first = Some(outcome);
            drop(first);
            (self.on_first_outcome)();
        }
    }
}
