//! [`MergedBackend`] itself.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tooltrail_core::Lang;
use tooltrail_core::blame::{Blame, BlameQuery, CommitOrigin, CommitQuery};
use tooltrail_core::event::Millis;
use tooltrail_core::other_machine::split_label;
use tooltrail_core::search::{Hits, Query};
use tooltrail_core::sidebar::preferences::Preferences;
use tooltrail_core::usage_report::UsageTallies;
use tooltrail_core::view::usage::UsageQuery;
use tooltrail_core::view::{Directions, Expiry};
use tooltrail_core::workspace::Branch;
use tooltrail_machine::HookOffer;
use tooltrail_page::wire::Update;
use tooltrail_protocol::{Command, Refusal, SessionKey, Surface};
use tooltrail_runtime::{Subscription, Waker};
use tooltrail_store::Matcher;

use super::calls;
use super::members::Members;
use super::outline::OwnersOutline;
use crate::backend::Backend;
use crate::calls::{CallQuery, VisitCalls};
use crate::error::Error;
use crate::feed::Feed;
use crate::list::SessionList;
use crate::session::SharedSession;
use crate::views::SessionViews;

pub struct MergedBackend(Arc<Members>);

impl MergedBackend {
    /// It has the sessions of `members`, of which there is at least one. `own` is this machine's
    /// backend. It keeps the preferences, and answers all that is about no session.
    pub fn new(own: Arc<dyn Backend>, members: Vec<Arc<dyn Backend>>) -> Self {
        Self(Arc::new(Members::new(own, members)))
    }
}

impl Backend for MergedBackend {
    fn sessions(&self) -> Arc<SessionList> {
        self.0.merged().list.clone()
    }

    fn preferences(&self) -> Result<Arc<Preferences>, Error> {
        self.0.own.preferences()
    }

    fn branch(&self, folder: &str, activity: Option<Millis>) -> Option<Branch> {
        let (machine, _) = split_label(folder);
        let mut others = self.0.all.iter().filter(|member| !Arc::ptr_eq(member, &self.0.own));
        let elsewhere = others.find_map(|member| member.branch(folder, activity));
        elsewhere.or_else(|| machine.is_empty().then(|| self.0.own.branch(folder, activity))?)
    }

    fn home(&self) -> &str {
        self.0.own.home()
    }

    fn trouble(&self) -> Option<String> {
        self.0.own.trouble().or_else(|| self.0.all.iter().find_map(|member| member.trouble()))
    }

    fn subscribe(&self, on_change: Waker) -> Subscription {
        self.0.listeners.subscribe_waker(on_change)
    }

    fn open(&self, key: &SessionKey) -> Result<Arc<SharedSession>, Error> {
        self.0.ask_owner(key, |owner| owner.open(key))
    }

    fn views(&self, key: &SessionKey, lang: Lang) -> Result<Box<dyn SessionViews>, Error> {
        self.0.ask_owner(key, |owner| owner.views(key, lang))
    }

    fn follow_outline(
        &self,
        key: &SessionKey,
        lang: Lang,
        on_change: Waker,
    ) -> Result<Box<dyn Feed<Update>>, Error> {
        Ok(Box::new(OwnersOutline::new(self.0.clone(), key.clone(), lang, on_change)?))
    }

    fn search(&self, query: &Query, stop: &AtomicBool) -> Result<Hits, Error> {
        // A mistake in the query is reported whether or not any machine answers.
        Matcher::new(query, self.home())?;
        let answers = self.0.ask_all(|member| member.search(query, stop));
        let all: Vec<Hits> = answers.into_iter().collect::<Result<_, _>>()?;
        let merged = self.0.merged();
        Ok(Hits::merged(&all, query.limit.unwrap_or(usize::MAX), &|it| merged.is_owners(it)))
    }

    /// A machine that is offline is left out.
    fn sessions_matching(&self, query: &Query) -> Result<HashSet<String>, Error> {
        let mut all = HashSet::new();
        let merged = self.0.merged();
        let answers = self.0.ask_all(|member| member.sessions_matching(query));
        for (member, answer) in answers.into_iter().enumerate() {
            let is_own =
                |id: &String| merged.owner_of_shared(id).is_none_or(|owner| owner == member);
            match answer {
                Ok(ids) => all.extend(ids.into_iter().filter(is_own)),
                Err(Error::Offline { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(all)
    }

    fn calls(&self, query: &CallQuery, visit: &mut VisitCalls<'_>) -> Result<(), Error> {
        Matcher::new(&query.filters, self.home())?;
        calls::visit_all(&self.0, query, visit);
        Ok(())
    }

    fn tally_usage(&self, query: &UsageQuery) -> Result<UsageTallies, Error> {
        let answers = self.0.ask_all(|member| member.tally_usage(query));
        let merged = self.0.merged();
        let mut all = UsageTallies { is_complete: true, ..UsageTallies::default() };
        for tallies in answers {
            all.join(tallies?, &|session| merged.is_owners(session));
        }
        Ok(all)
    }

    fn blame(&self, query: &BlameQuery) -> Result<Blame, Error> {
        self.0.own.blame(query)
    }

    fn find_commit(&self, query: &CommitQuery) -> Result<Option<CommitOrigin>, Error> {
        self.0.own.find_commit(query)
    }

    fn send(&self, key: &SessionKey, command: Command) -> Result<(), Refusal> {
        self.0.owner(key).send(key, command)
    }

    fn go_to_agent(
        &self,
        key: &SessionKey,
        from: Surface,
        lang: Lang,
    ) -> Result<Directions, Error> {
        self.0.ask_owner(key, |owner| owner.go_to_agent(key, from, lang))
    }

    fn update_preferences(
        &self,
        change: Box<dyn FnOnce(&mut Preferences) + '_>,
    ) -> Result<(), Error> {
        self.0.own.update_preferences(change)
    }

    fn commit_patch(&self, folder: &str, id: &str) -> Option<String> {
        self.0.own.commit_patch(folder, id)
    }

    fn hook_offer(&self) -> Result<Option<HookOffer>, Error> {
        self.0.own.hook_offer()
    }

    fn install_hooks(&self, shown_diff: &str) -> Result<(), Error> {
        self.0.own.install_hooks(shown_diff)
    }

    fn archive_offer(&self) -> Result<Option<Expiry>, Error> {
        self.0.own.archive_offer()
    }

    fn answer_archive_offer(&self, is_accepted: bool) -> Result<(), Error> {
        self.0.own.answer_archive_offer(is_accepted)
    }
}
