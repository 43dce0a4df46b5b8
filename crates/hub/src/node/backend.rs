//! The backend of one member.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use tooltrail_core::Lang;
use tooltrail_core::blame::{Blame, BlameQuery, CommitOrigin, CommitQuery};
use tooltrail_core::event::Millis;
use tooltrail_core::search::{Hits, Query};
use tooltrail_core::sidebar::preferences::Preferences;
use tooltrail_core::team::Team;
use tooltrail_core::usage_report::{SessionTallies, UsageTallies};
use tooltrail_core::view::usage::UsageQuery;
use tooltrail_core::view::{Directions, Expiry};
use tooltrail_core::words::Words;
use tooltrail_core::workspace::Branch;
use tooltrail_machine::HookOffer;
use tooltrail_page::wire::Update;
use tooltrail_protocol::{AskContent, Command, Principal, Refusal, SessionKey, Surface};
use tooltrail_runtime::{Listeners, Logged as _, Subscription, Waker, clock, lock};
use tooltrail_service::building::{LoadedViews, Reader, sessions_matching, visit_calls};
use tooltrail_service::{
    Backend, CallQuery, Error, Feed, LoadedSession, SessionList, SessionViews, SharedSession,
    VisitCalls,
};
use tooltrail_store::Matcher;

use super::commands;
use super::member_list::MemberList;
use super::open_session::HubSession;
use super::outline::MembersOutline;
use super::state::Node;
use crate::database::accounts::Caller;
use crate::database::{Change, sessions};

/// Every machine has masked the name of its home to this.
const MASKED_HOME: &str = "/home/user";
const MAX_LOGGED_ASK_CHARS: usize = 500;

#[derive(Clone)]
pub struct MemberBackend(Arc<Shared>);

struct Shared {
    node: Arc<Node>,
    caller: Caller,
    list: Mutex<Option<Arc<MemberList>>>,
    listeners: Arc<Listeners>,
    _subscriptions: [Subscription; 2],
}

impl MemberBackend {
    pub fn new(node: Arc<Node>, caller: Caller) -> Self {
        let listeners = Arc::new(Listeners::default());
        let (told_of_list, told_of_preferences) = (listeners.clone(), listeners.clone());
        let own_change = Change::Preferences(caller.name.clone());
        let _subscriptions = [
            node.listeners.subscribe(move |()| told_of_list.notify(())),
            node.database.subscribe(move |change| {
                if change == own_change {
                    told_of_preferences.notify(());
                }
            }),
        ];
        Self(Arc::new(Shared { node, caller, list: Mutex::default(), listeners, _subscriptions }))
    }

    fn principal(&self) -> Principal {
        Principal::Member(self.0.caller.name.clone())
    }

    fn list(&self) -> Arc<MemberList> {
        let preferences = self.preferences().or_debug("read the preferences").unwrap_or_default();
        let all = self.0.node.snapshot();
        let mut cached = lock(&self.0.list);
        cached.take_if(|list| !list.is_made_from(&all, &preferences));
        cached
            .get_or_insert_with(|| Arc::new(MemberList::new(&self.0.caller.name, all, preferences)))
            .clone()
    }

    /// It asks the database, since a link is often opened before its session has been listed.
    fn open_with_owner(&self, key: &SessionKey) -> Result<(Arc<SharedSession>, String), Error> {
        let (node, id) = (&self.0.node, key.to_string());
        let missing = || Error::NotFound(key.to_string());
        if id.contains('\0') {
            return Err(missing());
        }
        let owner =
            sessions::owner_of(&node.database, &id).map_err(store_error)?.ok_or_else(missing)?;
        let is_for_owner = owner == self.0.caller.name;
        let opened_as = SessionKey { machine: is_for_owner.then(|| owner.clone()), id: id.clone() };
        let session = node.open_sessions.get_or_load(&opened_as, || {
            let source =
                HubSession::new(node.database.clone(), node.store.clone(), id, is_for_owner);
            let source = source.map_err(store_error)?.ok_or_else(missing)?;
            Ok(LoadedSession::of_mirror(Arc::new(source), node.parts.prices.clone())?)
        })?;
        Ok((session, owner))
    }

    fn views_of(&self, session: Arc<SharedSession>, lang: Lang) -> LoadedViews {
        LoadedViews {
            session,
            reader: Reader { lang, link: None },
            backend: Arc::new(self.clone()),
        }
    }
}

fn store_error(error: crate::Error) -> Error {
    Error::Store(error.into())
}

impl Backend for MemberBackend {
    fn sessions(&self) -> Arc<SessionList> {
        self.list().snapshot.list.clone()
    }

    fn preferences(&self) -> Result<Arc<Preferences>, Error> {
        Ok(self.0.node.parts.preferences.load(&self.principal())?)
    }

    fn branch(&self, _folder: &str, _activity: Option<Millis>) -> Option<Branch> {
        None
    }

    fn home(&self) -> &str {
        MASKED_HOME
    }

    fn trouble(&self) -> Option<String> {
        if self.0.node.database.is_listening() {
            self.0.node.troubles.first()
        } else {
            Some("The hub cannot reach its database, so nothing here is up to date.".to_owned())
        }
    }

    fn team(&self) -> Option<Arc<Team>> {
        Some(self.list().team.clone())
    }

    fn subscribe(&self, on_change: Waker) -> Subscription {
        self.0.listeners.subscribe_waker(on_change)
    }

    fn open(&self, key: &SessionKey) -> Result<Arc<SharedSession>, Error> {
        Ok(self.open_with_owner(key)?.0)
    }

    fn views(&self, key: &SessionKey, lang: Lang) -> Result<Box<dyn SessionViews>, Error> {
        Ok(Box::new(self.views_of(self.open(key)?, lang)))
    }

    fn follow_outline(
        &self,
        key: &SessionKey,
        lang: Lang,
        on_change: Waker,
    ) -> Result<Box<dyn Feed<Update>>, Error> {
        let (session, owner) = self.open_with_owner(key)?;
        let outline = self.views_of(session.clone(), lang).follow_outline(on_change.clone());
        Ok(Box::new(MembersOutline::new(
            Arc::new(self.clone()),
            key,
            owner,
            session,
            outline,
            on_change,
        )))
    }

    fn search(&self, query: &Query, stop: &AtomicBool) -> Result<Hits, Error> {
        let (parts, list) = (&self.0.node.parts, self.list());
        let matcher = Matcher::new(query, self.home())?;
        Ok(tooltrail_store::search(
            &*parts.store,
            &*parts.index,
            list.snapshot.searched_sessions(),
            &matcher,
            stop,
        ))
    }

    fn sessions_matching(&self, query: &Query) -> Result<HashSet<String>, Error> {
        sessions_matching(&self.0.node.parts, &self.list().snapshot, query)
    }

    fn calls(&self, query: &CallQuery, visit: &mut VisitCalls<'_>) -> Result<(), Error> {
        visit_calls(&self.0.node.parts, &self.list().snapshot, query, visit)
    }

    /// Copies of a response are told apart over the whole hub, before the member's filter is applied.
    fn tally_usage(&self, query: &UsageQuery) -> Result<UsageTallies, Error> {
        let node = &self.0.node;
        let all = node.tallies.of(&node.parts, &node.snapshot(), query)?;
        let by_id: HashMap<&str, _> =
            all.sessions.iter().map(|it| (it.session.id.as_str(), &it.tallies)).collect();
        let mut sessions = Vec::new();
        let mut is_complete = all.is_complete;
        for session in &self.sessions().sessions {
            let tallies = by_id.get(session.id.as_str());
            is_complete &= tallies.is_some();
            let tallies = tallies.map(|&tallies| tallies.clone()).unwrap_or_default();
            sessions.push(SessionTallies { session: session.clone(), is_listed: true, tallies });
        }
        // A quota is one person's, so the team has none.
        let (models, price_date) = (all.models.clone(), all.price_date.clone());
        Ok(UsageTallies { sessions, models, price_date, is_complete, ..UsageTallies::default() })
    }

    fn blame(&self, query: &BlameQuery) -> Result<Blame, Error> {
        self.0.node.unlisted.for_principal(self.principal()).blame(query)
    }

    fn find_commit(&self, query: &CommitQuery) -> Result<Option<CommitOrigin>, Error> {
        self.0.node.unlisted.for_principal(self.principal()).find_commit(query)
    }

    fn send(&self, key: &SessionKey, command: Command) -> Result<(), Refusal> {
        let session =
            self.open(key).or_debug("open the session of a command").ok_or(command.refusal())?;
        let about = session.read(|loaded| {
            let Command::Answer { ask, .. } = &command else { return None };
            let placed = loaded.session().asks.all().find(|placed| placed.ask.id == *ask)?;
            Some(match &placed.ask.content {
                AskContent::Call { tool, input } => format!("{tool} {input}"),
                AskContent::Plan { text, .. } => text.clone(),
                AskContent::Questions(all) => {
                    all.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" ")
                }
            })
        });
        let about = tooltrail_core::text::excerpt(&about.unwrap_or_default(), MAX_LOGGED_ASK_CHARS);
        commands::send(&self.0.node.database, &self.0.caller, &key.to_string(), &command, &about)
    }

    fn go_to_agent(
        &self,
        key: &SessionKey,
        _from: Surface,
        lang: Lang,
    ) -> Result<Directions, Error> {
        let machine =
            self.open(key)?.read(|loaded| loaded.viewer(lang).other_machine().map(str::to_owned));
        let message = Words::of(lang).named("team.agent-elsewhere", &machine.unwrap_or_default());
        Ok(Directions { message, command: None })
    }

    fn update_preferences(
        &self,
        change: Box<dyn FnOnce(&mut Preferences) + '_>,
    ) -> Result<(), Error> {
        let change = |preferences: &mut Preferences| {
            preferences.since.get_or_insert_with(clock::now);
            change(preferences);
        };
        Ok(self.0.node.parts.preferences.update(&self.principal(), Box::new(change))?)
    }

    fn commit_patch(&self, _folder: &str, _id: &str) -> Option<String> {
        None
    }

    fn hook_offer(&self) -> Result<Option<HookOffer>, Error> {
        Ok(None)
    }

    fn install_hooks(&self, _shown_diff: &str) -> Result<(), Error> {
        Err(Error::NotOwner)
    }

    fn archive_offer(&self) -> Result<Option<Expiry>, Error> {
        Ok(None)
    }

    fn answer_archive_offer(&self, _is_accepted: bool) -> Result<(), Error> {
        Err(Error::NotOwner)
    }
}
