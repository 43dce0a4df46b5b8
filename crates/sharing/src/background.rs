//! Sends beside a surface, whenever this machine has joined a hub and no other process sends.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_runtime::{Logged as _, Signal, Task, Wakeup};
use tooltrail_service::{Backend as _, LoadedSession, SessionList, SessionWatch};
use tooltrail_store::files::{JsonFile, private};

use crate::answers;
use crate::client::Error;
use crate::membership::Membership;
use crate::messages::Poll;
use crate::sender::{Host, Sender, SharedSummary};
use crate::upload::Upload;

const LOOK_AT_MEMBERSHIP_EVERY: Duration = Duration::from_secs(1);
const FIRST_RETRY_DELAY: Duration = Duration::from_millis(250);
const LONGEST_RETRY_DELAY: Duration = Duration::from_secs(30);
/// A shorter outage, such as a node's restart, is not worth the user's attention.
const OUTAGE_IS_TOLD_AFTER: Duration = Duration::from_secs(30);
/// Changes that come faster than this are sent together.
const PAUSE_BETWEEN_ROUNDS: Duration = Duration::from_millis(50);
/// A stream is sent only when it has been quiet this long, so that no secret is half there.
const STREAM_IS_QUIET_AFTER: Duration = Duration::from_secs(2);
const MAX_FOLLOWED: usize = 40;
/// The hub is asked again what it has this often, in case it has been restored from a backup.
const RECONNECT_EVERY: Duration = Duration::from_secs(3600);

pub struct Background {
    pub host: Host,
    pub membership: JsonFile,
    /// It is called with what is wrong, and with `None` once all is well again.
    pub report: Box<dyn Fn(Option<String>) + Send + Sync>,
}

/// The work of one connection to the hub.
struct Run<'a> {
    background: &'a Background,
    signal: &'a Signal,
    sender: Sender,
    listed: Arc<SessionList>,
    followed: HashMap<String, Followed>,
    /// The sessions at rest that the hub lacks, newest first.
    backlog: VecDeque<SharedSummary>,
    /// The fingerprint with which each session was refused. It is `None` if that was for good.
    refused: HashMap<String, Option<String>>,
}

struct Followed {
    session: SharedSummary,
    upload: Upload,
    watch: SessionWatch,
    /// When it last changed, if that has not been sent.
    unsent_since: Option<Instant>,
}

pub fn run_in_background(background: Background) -> Task {
    let task =
        Task::supervise("hub sender", Signal::default(), move |signal| background.run(signal));
    // A request to a hub that hangs must not keep the process from ending.
    task.without_joining()
}

/// True if some process sends for the membership in this file.
pub fn is_running_in_background(membership: &JsonFile) -> bool {
    membership.path.exists() && try_lock(membership).is_none()
}

fn try_lock(membership: &JsonFile) -> Option<impl Sized + use<>> {
    private::try_lock(&membership.path.with_extension("lock"))
}

impl Background {
    fn current_membership(&self) -> Option<Membership> {
        self.membership.load().or_debug("read which hub is joined").flatten()
    }

    fn run(&self, signal: &Signal) {
        let mut delay = FIRST_RETRY_DELAY;
        let mut last_success = Instant::now();
        loop {
            let membership = self.current_membership();
            let lock = membership.as_ref().and_then(|_| try_lock(&self.membership));
            let mut pause = LOOK_AT_MEMBERSHIP_EVERY;
            match membership
                .filter(|_| lock.is_some())
                .map(|it| self.send_until_changed(it, signal, &mut last_success))
            {
                None => {
                    last_success = Instant::now();
                    (self.report)(None);
                }
                Some(Ok(())) => pause = Duration::ZERO,
                Some(Err(error)) => {
                    tracing::info!("could not send to the hub: {error}");
                    if matches!(error, Error::Token)
                        || last_success.elapsed() > OUTAGE_IS_TOLD_AFTER
                    {
                        (self.report)(Some(format!(
                            "Sessions are not being shared, since {error}."
                        )));
                    }
                    let is_new_outage = last_success.elapsed() < delay;
                    delay = if is_new_outage {
                        FIRST_RETRY_DELAY
                    } else {
                        (delay * 2).min(LONGEST_RETRY_DELAY)
                    };
                    pause = delay;
                }
            }
            drop(lock);
            if signal.sleep(pause) == Wakeup::Stopped {
                return;
            }
        }
    }

    /// Returns once the membership has changed.
    fn send_until_changed(
        &self,
        membership: Membership,
        signal: &Signal,
        last_success: &mut Instant,
    ) -> Result<(), Error> {
        let sender = Sender::connect(self.host.clone(), membership.clone())?;
        (self.report)(None);
        let poll = Poll {
            machine: membership.machine.clone(),
            takes_answers: membership.answers,
            shares: Some(membership.active_shares().map(|it| it.id.clone()).collect()),
        };
        let file = self.membership.clone();
        let current = Arc::new(move || file.load().or_warn("read which hub is joined").flatten());
        let _orders =
            answers::start(sender.client.clone(), poll, self.host.backend.clone(), current);
        let _subscription = self.host.backend.subscribe(signal.waker());
        let mut run = Run {
            background: self,
            signal,
            sender,
            listed: Arc::default(),
            followed: HashMap::new(),
            backlog: VecDeque::new(),
            refused: HashMap::new(),
        };
        let began = Instant::now();
        while began.elapsed() < RECONNECT_EVERY
            && self.current_membership().as_ref() == Some(&membership)
        {
            run.round()?;
            *last_success = Instant::now();
            if run.backlog.is_empty() {
                signal.sleep(PAUSE_BETWEEN_ROUNDS);
                signal.wait(LOOK_AT_MEMBERSHIP_EVERY);
            }
            if signal.is_stopped() {
                break;
            }
        }
        Ok(())
    }
}

impl Run<'_> {
    /// Sends what the followed sessions have gained, and then one session of the backlog.
    fn round(&mut self) -> Result<(), Error> {
        let list = self.sender.host.backend.sessions();
        let has_settled = self.followed.values().any(|it| !it.session.is_worth_following());
        if has_settled || !Arc::ptr_eq(&list, &self.listed) {
            self.listed = list;
            self.sort_sessions()?;
        }
        for (id, mut followed) in std::mem::take(&mut self.followed) {
            let outcome = self.send_changes(&mut followed);
            if self.is_taken(&followed.session, outcome)? {
                self.followed.insert(id, followed);
            }
        }
        if let Some(session) = self.backlog.pop_front() {
            let outcome = self.sender.send(&session, self.signal).map(drop);
            self.is_taken(&session, outcome)?;
        }
        Ok(())
    }

    fn sort_sessions(&mut self) -> Result<(), Error> {
        let mut earlier = std::mem::take(&mut self.followed);
        self.backlog.clear();
        for session in self.sender.shared_sessions() {
            let id = session.summary.id.clone();
            let refused = self.refused.get(&id);
            if refused.is_some_and(|it| it.as_ref().is_none_or(|it| *it == session.fingerprint)) {
                continue;
            }
            if !session.is_worth_following() || self.followed.len() >= MAX_FOLLOWED {
                if !self.sender.is_current(&session) {
                    self.backlog.push_back(session);
                }
            } else if let Some(followed) = earlier.remove(&id) {
                self.followed.insert(id, Followed { session, ..followed });
            } else {
                let outcome = self.follow(session.clone());
                self.is_taken(&session, outcome)?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, session: SharedSummary) -> Result<(), Error> {
        let upload = self.sender.upload_of(&session)?;
        let watch = upload.session.watch(self.signal.waker());
        let followed = Followed { session, upload, watch, unsent_since: Some(Instant::now()) };
        self.followed.insert(followed.upload.id.clone(), followed);
        Ok(())
    }

    fn send_changes(&mut self, followed: &mut Followed) -> Result<(), Error> {
        let has_changed = followed.watch.take_change().is_some();
        if has_changed {
            followed.unsent_since = Some(Instant::now());
        }
        let Some(since) = followed.unsent_since else { return Ok(()) };
        let is_streamed = followed.upload.session.read(LoadedSession::is_streamed);
        if is_streamed && since.elapsed() < STREAM_IS_QUIET_AFTER {
            return Ok(());
        }
        followed.unsent_since = None;
        self.sender.update(&mut followed.upload, &followed.session, None, self.signal)
    }

    /// Returns false if the hub has refused the session, and fails if nothing at all can be sent.
    fn is_taken(
        &mut self,
        session: &SharedSummary,
        outcome: Result<(), Error>,
    ) -> Result<bool, Error> {
        let id = &session.summary.id;
        match outcome {
            Ok(()) => return Ok(true),
            Err(Error::NotWanted(why)) => {
                tracing::info!("the session {id} is not sent: {why}");
                self.refused.insert(id.clone(), None);
            }
            Err(Error::Superseded) => {
                self.refused.insert(id.clone(), Some(session.fingerprint.clone()));
            }
            Err(error) if error.is_about_session() => {
                tracing::warn!("could not send the session {id}: {error}");
                (self.background.report)(Some(format!("The session {id} is not shared: {error}.")));
                self.refused.insert(id.clone(), Some(session.fingerprint.clone()));
            }
            Err(error) => return Err(error),
        }
        Ok(false)
    }
}
