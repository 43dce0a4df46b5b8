//! [`RemoteBackend`] itself.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tooltrail_core::Lang;
use tooltrail_core::blame::{Blame, BlameQuery, CommitOrigin, CommitQuery};
use tooltrail_core::event::Millis;
use tooltrail_core::search::{Hits, Query};
use tooltrail_core::sidebar::preferences::Preferences;
use tooltrail_core::usage::PriceList;
use tooltrail_core::usage_report::UsageTallies;
use tooltrail_core::view::usage::UsageQuery;
use tooltrail_core::view::{Directions, Expiry};
use tooltrail_core::words::Words;
use tooltrail_core::workspace::Branch;
use tooltrail_link::{Address, Failure};
use tooltrail_machine::HookOffer;
use tooltrail_protocol::{Command, Principal, Refusal, SessionKey, Surface};
use tooltrail_runtime::{Listeners, Logged as _, Signal, Subscription, Task, Waker, lock};
use tooltrail_store::PreferenceStore;
use tooltrail_store::files::JsonFile;

use super::commands;
use super::link::{LONGEST_WAIT, Link};
use super::list::{RemoteList, Snapshot};
use super::mirrors::Mirrors;
use super::queries::{LateRequests, Queries};
use super::supervisor::Supervisor;
use super::views::RemoteViews;
use crate::backend::Backend;
use crate::calls::{CallQuery, VisitCalls};
use crate::error::Error;
use crate::list::SessionList;
use crate::local::{ArrangedList, Troubles};
use crate::messages::{LangTag, NearDetails, Purpose, Request};
use crate::session::{LoadedSession, SharedSession};
use crate::views::SessionViews;

/// A surface shows what the other machines have found after this long, and then asks again.
const SURFACES_WAIT_FOR_ANSWER: Duration = Duration::from_millis(400);
/// A copy that a broken link has cut off is waited for this long.
const WAIT_FOR_NEXT_LINK: Duration = Duration::from_secs(10);
/// The first index of a long history takes minutes.
const LONGEST_WAIT_FOR_LIST: Duration = Duration::from_secs(600);
const WAIT_IS_LONG_AFTER: Duration = Duration::from_secs(2);
const CHECK_WHILE_WAITING_EVERY: Duration = Duration::from_millis(100);

pub struct RemoteConfig {
    pub name: String,
    pub address: Address,
    pub details: NearDetails,
    /// Where the list is kept, so that the sessions stay listed while the machine is offline.
    pub cache: Option<JsonFile>,
    /// The user's home folder on this machine.
    pub own_home: String,
    pub preferences: Arc<dyn PreferenceStore>,
    pub prices: Arc<dyn PriceList>,
}

/// What `doctor` says of a machine that is connected.
pub struct RemoteFacts {
    pub version: String,
    pub has_same_views: bool,
    pub clock_offset: Millis,
    /// The last line that its shell printed before tooltrail started, if it printed any.
    pub banner: String,
}

/// It connects in the background, and again after each failure. Clones share the link, which ends
/// when the last one is dropped.
#[derive(Clone)]
pub struct RemoteBackend(Arc<Shared>);

struct Shared {
    link: Arc<Link>,
    own_home: String,
    preferences: Arc<dyn PreferenceStore>,
    patience: Duration,
    snapshot: Arc<Mutex<Arc<Snapshot>>>,
    arranged_list: Mutex<ArrangedList>,
    late_requests: LateRequests,
    mirrors: Arc<Mirrors>,
    troubles: Troubles,
    listeners: Arc<Listeners>,
    tell_subscribers: Waker,
    _link_changes: Subscription,
    _supervisor: Task,
}

impl RemoteBackend {
    pub fn start(config: RemoteConfig) -> Self {
        let RemoteConfig { name, address, details, cache, own_home, preferences, prices } = config;
        let link = Arc::new(Link::new(name));
        let listeners = Arc::new(Listeners::default());
        let notified = listeners.clone();
        let tell_subscribers: Waker = Arc::new(move || notified.notify(()));
        let troubles = Troubles::new(tell_subscribers.clone());
        let mirrors = Mirrors::new(
            link.clone(),
            prices,
            preferences.clone(),
            troubles.clone(),
            tell_subscribers.clone(),
        );
        let mirrors = Arc::new(mirrors);
        let connecting = link.absence(&Error::Loading(link.name.clone()));
        let empty = RemoteList::new(&link.name, None).snapshot(Some(connecting));
        let snapshot = Arc::new(Mutex::new(Arc::new(empty)));
        let patience = if details.purpose == Purpose::Surface {
            SURFACES_WAIT_FOR_ANSWER
        } else {
            LONGEST_WAIT
        };

        let (current, on_published, ticked) =
            (snapshot.clone(), tell_subscribers.clone(), mirrors.clone());
        let supervisor = Supervisor {
            link: link.clone(),
            address,
            details,
            cache,
            preferences: preferences.clone(),
            publish: Box::new(move |snapshot| {
                let _earlier = std::mem::replace(&mut *lock(&current), Arc::new(snapshot));
                on_published();
            }),
            on_tick: Box::new(move || ticked.give_up_unwanted()),
        };
        Self(Arc::new(Shared {
            _link_changes: link.listeners.subscribe_waker(tell_subscribers.clone()),
            _supervisor: Task::supervise("remote", Signal::default(), move |it| supervisor.run(it)),
            link,
            own_home,
            preferences,
            patience,
            snapshot,
            arranged_list: Mutex::default(),
            late_requests: LateRequests::default(),
            mirrors,
            troubles,
            listeners,
            tell_subscribers,
        }))
    }

    /// How many blocks a session had on a machine when that was last listed. It makes no connection.
    pub fn cached_blocks(cache: &JsonFile, session: &str) -> Option<usize> {
        let saved = cache.load().or_debug("read a cached list")?;
        let list = RemoteList::new("", saved).snapshot(None).list;
        Some(list.get(session)?.transcript.blocks)
    }

    pub fn name(&self) -> &str {
        &self.0.link.name
    }

    /// Waits until the list is whole, or the machine has turned out to be offline.
    pub fn wait_for_list(&self, on_long_wait: impl FnOnce()) {
        let mut on_long_wait = Some(on_long_wait);
        let changed = Signal::default();
        let _subscription = self.subscribe(changed.waker());
        let began = Instant::now();
        while !self.snapshot().list.is_complete {
            if let Ok(connected) = self.0.link.connected() {
                if connected.connection.is_stalled() {
                    connected.connection.close(Failure::Silent);
                } else if began.elapsed() > LONGEST_WAIT_FOR_LIST {
                    let why =
                        "it has not finished listing its sessions. Run `tooltrail doctor` there";
                    connected.connection.close(Failure::Unusable(why.to_owned()));
                }
            }
            if began.elapsed() > WAIT_IS_LONG_AFTER
                && let Some(on_long_wait) = on_long_wait.take()
            {
                on_long_wait();
            }
            changed.wait(CHECK_WHILE_WAITING_EVERY);
        }
    }

    pub fn facts(&self) -> Result<RemoteFacts, Error> {
        let connected = self.0.link.connected()?;
        Ok(RemoteFacts {
            version: connected.far.version.clone(),
            has_same_views: connected.has_same_views,
            clock_offset: connected.connection.clock_offset(),
            banner: connected.far.banner.clone(),
        })
    }

    /// Copies a session, for a command that reads or follows it by itself.
    pub fn load(&self, key: &SessionKey) -> Result<LoadedSession, Error> {
        let changed = Signal::default();
        let _subscription = self.subscribe(changed.waker());
        let mut last_connected: Option<Instant> = None;
        loop {
            let may_come_back = last_connected.is_some_and(|it| it.elapsed() < WAIT_FOR_NEXT_LINK);
            match self.0.mirrors.load(key) {
                Err(Error::Loading(_)) => last_connected = Some(Instant::now()),
                Err(Error::Offline { .. }) if may_come_back => {}
                loaded => return Ok(loaded?.holding(Box::new(self.clone()))),
            }
            changed.wait(CHECK_WHILE_WAITING_EVERY);
        }
    }

    fn snapshot(&self) -> Arc<Snapshot> {
        lock(&self.0.snapshot).clone()
    }

    fn queries(&self) -> Queries<'_> {
        Queries {
            link: &self.0.link,
            late: &self.0.late_requests,
            patience: self.0.patience,
            list: self.sessions(),
            translation: self.snapshot().translation.clone(),
            own_home: &self.0.own_home,
        }
    }

    fn only_there(&self, command: &str) -> Error {
        self.0.link.error(format!("that cannot be done from here. Run `tooltrail {command}` there"))
    }
}

impl Backend for RemoteBackend {
    fn sessions(&self) -> Arc<SessionList> {
        let preferences = self.preferences().or_debug("read the preferences").unwrap_or_default();
        lock(&self.0.arranged_list).of(self.snapshot().list.clone(), &preferences.sessions)
    }

    fn preferences(&self) -> Result<Arc<Preferences>, Error> {
        Ok(self.0.preferences.load(&Principal::Owner)?)
    }

    fn branch(&self, folder: &str, _activity: Option<Millis>) -> Option<Branch> {
        self.snapshot().branches.get(folder).cloned()
    }

    fn home(&self) -> &str {
        &self.0.own_home
    }

    fn trouble(&self) -> Option<String> {
        match self.snapshot().unreadable {
            0 => self.0.troubles.first(),
            count => Some(format!(
                "This tooltrail is too old for {count} of the sessions on {}. Upgrade tooltrail here.",
                self.name()
            )),
        }
    }

    fn subscribe(&self, on_change: Waker) -> Subscription {
        self.0.listeners.subscribe_waker(on_change)
    }

    fn open(&self, key: &SessionKey) -> Result<Arc<SharedSession>, Error> {
        self.0.mirrors.open(key)
    }

    fn views(&self, key: &SessionKey, lang: Lang) -> Result<Box<dyn SessionViews>, Error> {
        let id = key.to_string();
        let session = self.sessions().get(&id).cloned().ok_or(Error::NotFound(id))?;
        let (link, tell_subscribers) = (self.0.link.clone(), self.0.tell_subscribers.clone());
        Ok(Box::new(RemoteViews {
            link,
            backend: Arc::new(self.clone()),
            session,
            lang,
            tell_subscribers,
        }))
    }

    fn search(&self, query: &Query, stop: &AtomicBool) -> Result<Hits, Error> {
        self.queries().search(query, stop)
    }

    fn sessions_matching(&self, query: &Query) -> Result<HashSet<String>, Error> {
        self.queries().sessions_matching(query)
    }

    fn calls(&self, query: &CallQuery, visit: &mut VisitCalls<'_>) -> Result<(), Error> {
        self.queries().calls(query, visit)
    }

    fn tally_usage(&self, query: &UsageQuery) -> Result<UsageTallies, Error> {
        self.queries().tally_usage(query)
    }

    fn blame(&self, _query: &BlameQuery) -> Result<Blame, Error> {
        Err(self.only_there("blame"))
    }

    fn find_commit(&self, _query: &CommitQuery) -> Result<Option<CommitOrigin>, Error> {
        Err(self.only_there("show"))
    }

    fn send(&self, key: &SessionKey, command: Command) -> Result<(), Refusal> {
        commands::send(&self.0.link, key, &command)
    }

    fn go_to_agent(
        &self,
        key: &SessionKey,
        _from: Surface,
        lang: Lang,
    ) -> Result<Directions, Error> {
        let link = &self.0.link;
        let request = Request::GoToAgent { session: key.to_string(), lang: LangTag::of(lang) };
        let Directions { message, command } = link.ask(&request)?;
        // The user reads the command in the message before they paste it, so that is all it may be.
        let is_as_shown =
            |command: &String| message.ends_with(command) && !command.contains(char::is_control);
        Ok(Directions {
            command: command.filter(is_as_shown),
            message: link.facts(None).place(&message, Words::of(lang)),
        })
    }

    fn update_preferences(
        &self,
        change: Box<dyn FnOnce(&mut Preferences) + '_>,
    ) -> Result<(), Error> {
        self.0.preferences.update(&Principal::Owner, change)?;
        self.0.listeners.notify(());
        Ok(())
    }

    fn commit_patch(&self, _folder: &str, _id: &str) -> Option<String> {
        None
    }

    fn hook_offer(&self) -> Result<Option<HookOffer>, Error> {
        Ok(None)
    }

    fn install_hooks(&self, _shown_diff: &str) -> Result<(), Error> {
        Err(self.only_there("hooks install"))
    }

    fn archive_offer(&self) -> Result<Option<Expiry>, Error> {
        Ok(None)
    }

    fn answer_archive_offer(&self, _is_accepted: bool) -> Result<(), Error> {
        Err(self.only_there("archive"))
    }
}
