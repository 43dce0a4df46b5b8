//! Keeps a link to one machine, and that machine's list up to date. After a failure it connects again.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_core::other_machine::AbsentMachine;
use tooltrail_link::{Address, Connection, Failure, Peer};
use tooltrail_protocol::Principal;
use tooltrail_runtime::{Logged as _, Signal, Wakeup};
use tooltrail_store::PreferenceStore;
use tooltrail_store::files::JsonFile;

use super::link::{Connected, Link, Pending, Received, State};
use super::list::{RemoteList, Snapshot};
use crate::error::Error;
use crate::messages::{FarDetails, ListUpdate, NearDetails, Purpose, Request, views_version};

/// A surface has time for a slow way in, such as a jump host. A command keeps its user waiting.
const SURFACES_WAIT_FOR_GREETING: Duration = Duration::from_secs(20);
const COMMANDS_WAIT_FOR_GREETING: Duration = Duration::from_secs(6);
const FIRST_RETRY_DELAY: Duration = Duration::from_millis(250);
const LONGEST_RETRY_DELAY: Duration = Duration::from_secs(30);
/// The delays after a failure that only the user can mend.
const FIRST_DELAY_FOR_USER: Duration = Duration::from_secs(10);
const LONGEST_DELAY_FOR_USER: Duration = Duration::from_secs(300);
/// A link that has lasted this long counts as a success, so the delays start again.
const STEADY_AFTER: Duration = Duration::from_secs(10);
const LOOK_AT_NAMES_EVERY: Duration = Duration::from_millis(500);
const SAVE_EVERY: Duration = Duration::from_secs(60);
/// With this pause after each update, a far side that sends them without end costs little.
const PAUSE_AFTER_UPDATE: Duration = Duration::from_millis(5);

pub struct Supervisor {
    pub link: Arc<Link>,
    pub address: Address,
    pub details: NearDetails,
    pub cache: Option<JsonFile>,
    pub preferences: Arc<dyn PreferenceStore>,
    pub publish: Box<dyn Fn(Snapshot) + Send>,
    /// It is called at least every [`LOOK_AT_NAMES_EVERY`] while there is a link.
    pub on_tick: Box<dyn Fn() + Send>,
}

/// The list, and what has been done with it.
struct Followed {
    list: RemoteList,
    is_unsaved: bool,
    last_saved: Option<Instant>,
}

impl Supervisor {
    pub fn run(&self, signal: &Signal) {
        let saved =
            self.cache.as_ref().and_then(|file| file.load().or_debug("read a cached list")?);
        let list = RemoteList::new(&self.link.name, saved);
        let mut followed = Followed { list, is_unsaved: false, last_saved: None };
        self.publish_absent(&followed.list, None);
        let mut delay = Duration::ZERO;
        loop {
            let began = Instant::now();
            let (failure, had_link) = match self.connect(signal) {
                Ok(connected) => {
                    (self.follow_until_failure(&connected, &mut followed, signal), true)
                }
                Err(failure) => (failure, false),
            };
            if signal.is_stopped() {
                return self.save(&mut followed);
            }
            tracing::info!("{} is offline: {failure}", self.link.name);
            followed.list.forget_live_state();
            self.link.set_state(State::Offline(failure.clone()));
            self.publish_absent(&followed.list, Some(failure.to_string()));
            if had_link && began.elapsed() > STEADY_AFTER {
                delay = Duration::ZERO;
                self.save(&mut followed);
            }
            delay = next_delay(delay, &failure);
            if signal.sleep(delay) == Wakeup::Stopped {
                return self.save(&mut followed);
            }
        }
    }

    /// With no reason, the machine counts as connecting. It does so until its list is whole.
    fn publish_absent(&self, list: &RemoteList, reason: Option<String>) {
        (self.publish)(list.snapshot(Some(AbsentMachine { name: self.link.name.clone(), reason })));
    }

    fn connect(&self, signal: &Signal) -> Result<Arc<Connected>, Failure> {
        let patience = match self.details.purpose {
            Purpose::Surface => SURFACES_WAIT_FOR_GREETING,
            Purpose::Command | Purpose::CommandWithBranches => COMMANDS_WAIT_FOR_GREETING,
        };
        let (connection, far): (_, Peer<FarDetails>) =
            Connection::open(&self.address, &self.details, patience, signal)?;
        let has_same_views = far.details.views_version == views_version();
        let connected = Arc::new(Connected { connection, far, has_same_views });
        self.link.set_state(State::Connected(connected.clone()));
        Ok(connected)
    }

    fn follow_until_failure(
        &self,
        connected: &Connected,
        followed: &mut Followed,
        signal: &Signal,
    ) -> Failure {
        let Err(error) = self.follow(connected, followed, signal);
        // If the link has failed by itself, that failure counts.
        let failure = connected.connection.close(match error {
            Error::OnOtherMachine { message, .. } => Failure::Unusable(message),
            other => Failure::Unusable(other.to_string()),
        });
        let may_lack_input =
            matches!(self.address, Address::Command { .. }) && !connected.connection.has_answered();
        if failure == Failure::Closed && may_lack_input { Failure::NoInput } else { failure }
    }

    fn follow(
        &self,
        connected: &Connected,
        followed: &mut Followed,
        signal: &Signal,
    ) -> Result<Infallible, Error> {
        let connection = &connected.connection;
        let mut updates = self.ask_for_list(connected, &mut followed.list, signal)?;
        let mut sent_names = BTreeMap::new();
        while !signal.is_stopped() {
            match self.link.receive(&updates, Duration::ZERO)? {
                Received::Reply(update) => {
                    let update: ListUpdate = self.link.parse(&update)?;
                    followed.is_unsaved |= !update.written.is_empty() || !update.removed.is_empty();
                    if let Err(failure) = followed.list.apply(update) {
                        connection.close(failure);
                        continue;
                    }
                    // A command searches as soon as the list is whole, and must find the names then.
                    self.send_names(&followed.list, &mut sent_names);
                    if followed.list.is_complete() {
                        (self.publish)(followed.list.snapshot(None));
                    } else {
                        self.publish_absent(&followed.list, None);
                    }
                    signal.sleep(PAUSE_AFTER_UPDATE);
                }
                Received::End => return Err(self.link.error("its list of sessions has ended")),
                Received::Nothing => {
                    signal.wait(LOOK_AT_NAMES_EVERY);
                    self.send_names(&followed.list, &mut sent_names);
                }
            }
            if followed.list.has_other_clock(connection.clock_offset()) {
                updates = self.ask_for_list(connected, &mut followed.list, signal)?;
            }
            let is_due = followed.last_saved.is_none_or(|saved| saved.elapsed() > SAVE_EVERY);
            if is_due && followed.list.is_complete() {
                self.save(followed);
            }
            (self.on_tick)();
        }
        Err(self.link.offline(&connection.close(Failure::Closed)))
    }

    fn ask_for_list(
        &self,
        connected: &Connected,
        list: &mut RemoteList,
        signal: &Signal,
    ) -> Result<Pending, Error> {
        let known = list.restart(&connected.far.details.home, connected.connection.clock_offset());
        self.link.begin(&Request::List { known }, signal.waker())
    }

    /// The far side is told only the names of its own sessions.
    fn send_names(&self, list: &RemoteList, sent: &mut BTreeMap<String, String>) {
        let preferences = self.preferences.load(&Principal::Owner).or_debug("read sessions' names");
        let mut names = BTreeMap::new();
        for (id, choices) in preferences.iter().flat_map(|preferences| &preferences.sessions) {
            if let Some(name) = choices.name.as_ref().filter(|_| list.has(id)) {
                names.insert(id.clone(), name.clone());
            }
        }
        if names != *sent {
            self.link.ask::<()>(&Request::Name { names: names.clone() }).or_debug("send names");
            *sent = names;
        }
    }

    fn save(&self, followed: &mut Followed) {
        if let Some(file) = self.cache.as_ref().filter(|_| followed.is_unsaved) {
            file.save(&followed.list.saved()).or_warn("cache another machine's list");
            followed.is_unsaved = false;
            followed.last_saved = Some(Instant::now());
        }
    }
}

fn next_delay(last: Duration, failure: &Failure) -> Duration {
    if failure.needs_user() {
        (last * 2).clamp(FIRST_DELAY_FOR_USER, LONGEST_DELAY_FOR_USER)
    } else {
        (last * 2).clamp(FIRST_RETRY_DELAY, LONGEST_RETRY_DELAY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delays_double_up_to_a_limit_and_are_longer_after_a_refused_key() {
        let delays = |failure: Failure| {
            let all = std::iter::successors(Some(Duration::ZERO), |&last| {
                Some(next_delay(last, &failure))
            });
            all.skip(1).take(9).map(|delay| delay.as_secs_f32()).collect::<Vec<_>>()
        };
        assert_eq!(delays(Failure::Closed), [0.25, 0.5, 1., 2., 4., 8., 16., 30., 30.]);
        assert_eq!(delays(Failure::NoKey), [10., 20., 40., 80., 160., 300., 300., 300., 300.]);
    }
}
