//! The trait on which every surface stands.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use tooltrail_core::Lang;
use tooltrail_core::blame::{Blame, BlameQuery, CommitOrigin, CommitQuery};
use tooltrail_core::digest;
use tooltrail_core::event::Millis;
use tooltrail_core::search::{Hits, Query};
use tooltrail_core::sidebar::Overview;
use tooltrail_core::sidebar::preferences::{PreferenceChange, Preferences};
use tooltrail_core::team::Team;
use tooltrail_core::usage::Totals;
use tooltrail_core::usage_report::{UsageReport, UsageTallies};
use tooltrail_core::view::usage::UsageQuery;
use tooltrail_core::view::{Directions, Expiry};
use tooltrail_core::words::Words;
use tooltrail_core::workspace::Branch;
use tooltrail_machine::HookOffer;
use tooltrail_page::wire::Update;
use tooltrail_protocol::{Command, Refusal, SessionKey, Surface};
use tooltrail_runtime::{Logged as _, Signal, Subscription, Waker, clock};

use crate::calls::{CallQuery, VisitCalls};
use crate::error::Error;
use crate::feed::Feed;
use crate::list::SessionList;
use crate::session::SharedSession;
use crate::usage::{local_time, usage_filter};
use crate::views::SessionViews;

/// A copy that nobody has asked for in a while is given up.
const ASK_AGAIN_WHILE_LOADING_EVERY: Duration = Duration::from_secs(1);

/// The sessions that one person can see, and what they can do with them.
///
/// A session is named by its key, and never by a path. The first six methods are quick, so a
/// surface may call them for each frame. The others may wait for a disk or for an agent.
pub trait Backend: Send + Sync {
    /// The sessions, with the names that the person has given them.
    /// It returns the same `Arc` for as long as nothing in the list changes.
    fn sessions(&self) -> Arc<SessionList>;

    fn preferences(&self) -> Result<Arc<Preferences>, Error>;

    /// What git has said about a folder so far. For a folder with a current session, `activity` is
    /// when that was last active.
    fn branch(&self, folder: &str, activity: Option<Millis>) -> Option<Branch>;

    /// The home folder that paths are shown relative to, and whose name an export masks.
    fn home(&self) -> &str;

    /// Something that has gone wrong in the background, and that the person should know about.
    fn trouble(&self) -> Option<String>;

    /// Returns `None` unless it is a hub's.
    fn team(&self) -> Option<Arc<Team>> {
        None
    }

    /// `on_change` is called when one of the methods above may return something new.
    fn subscribe(&self, on_change: Waker) -> Subscription;

    /// Loads a session. It is kept up to date for as long as anyone holds it.
    ///
    /// A session on another machine has to be copied first. Until then it fails at once, with
    /// [`Error::Loading`].
    fn open(&self, key: &SessionKey) -> Result<Arc<SharedSession>, Error>;

    /// A session's views, wherever it is. It never waits for another machine.
    fn views(&self, key: &SessionKey, lang: Lang) -> Result<Box<dyn SessionViews>, Error>;

    /// A session's outline for the page, from whichever machine has the best copy of it.
    fn follow_outline(
        &self,
        key: &SessionKey,
        lang: Lang,
        on_change: Waker,
    ) -> Result<Box<dyn Feed<Update>>, Error> {
        Ok(self.views(key, lang)?.follow_outline(on_change))
    }

    /// Searches the sessions that are listed so far. It gives up early if `stop` is set.
    fn search(&self, query: &Query, stop: &AtomicBool) -> Result<Hits, Error>;

    /// The ids of the listed sessions whose own work has something that passes the query's filters.
    /// The query's text and limits play no part.
    fn sessions_matching(&self, query: &Query) -> Result<HashSet<String>, Error>;

    /// Shows `visit` the calls that pass the query's filters, a session at a time, until it breaks.
    /// The newest session comes first, and so does its newest call. Each call is shown once, however
    /// many sessions repeat it. A session that cannot be read is shown as its error.
    fn calls(&self, query: &CallQuery, visit: &mut VisitCalls<'_>) -> Result<(), Error>;

    /// Adds up the usage of the sessions that are listed so far.
    fn usage(&self, query: &UsageQuery) -> Result<UsageReport, Error> {
        let period = usage_filter(query, self.home())?.period;
        Ok(UsageReport::of(&self.tally_usage(query)?, query, &period, local_time(&query.timezone)?))
    }

    /// What [`usage`](Self::usage) is made from. The query's grouping, project, model and limit play
    /// no part.
    fn tally_usage(&self, query: &UsageQuery) -> Result<UsageTallies, Error>;

    /// The calls of all sessions that changed a file, or the one that wrote a line of it. It does not
    /// depend on the list, and waits for any transcript that the index lacks.
    ///
    /// For a line it reads the file and gives that line's text, so only the owner may ask, and a
    /// surface must first decide whether its caller may see the file.
    fn blame(&self, query: &BlameQuery) -> Result<Blame, Error>;

    /// The call that made a commit. It waits as [`blame`](Self::blame) does.
    fn find_commit(&self, query: &CommitQuery) -> Result<Option<CommitOrigin>, Error>;

    /// Sends a command to a session's agent, and waits until that has accepted or refused it.
    fn send(&self, key: &SessionKey, command: Command) -> Result<(), Refusal>;

    /// Shows the tmux pane of a session's agent. If it has none, this says where it runs, or how the
    /// session is resumed. It never starts an agent.
    fn go_to_agent(&self, key: &SessionKey, from: Surface, lang: Lang)
    -> Result<Directions, Error>;

    /// Applies `change` to the preferences as they then are.
    fn update_preferences(
        &self,
        change: Box<dyn FnOnce(&mut Preferences) + '_>,
    ) -> Result<(), Error>;

    fn change_preferences(&self, change: PreferenceChange) -> Result<(), Error> {
        let order = with_overview(self, Lang::En, |overview| {
            overview.workspaces().iter().map(|workspace| workspace.key.to_owned()).collect()
        });
        self.update_preferences(Box::new(|all| all.apply(change, order, clock::now())))
    }

    /// Notes that the first `seen` of a session's `blocks` have been on screen.
    fn mark_read(&self, key: &SessionKey, seen: usize, blocks: usize) -> Result<(), Error> {
        self.update_preferences(Box::new(|all| {
            all.mark(&key.to_string(), seen, blocks, clock::now())
        }))
    }

    /// Marks as read every session that had finished by `until`.
    fn mark_all_read(&self, until: Millis) -> Result<(), Error> {
        let list = self.sessions();
        self.update_preferences(Box::new(|all| digest::mark_all_read(all, &list.sessions, until)))
    }

    /// The patch of the commit whose id starts with `id`, in the repository that holds `folder`. It
    /// is `None` if there is no such commit here, or if the patch is too large.
    fn commit_patch(&self, folder: &str, id: &str) -> Option<String>;

    /// The change that would let an agent pass its asks on, unless its hooks are installed.
    fn hook_offer(&self) -> Result<Option<HookOffer>, Error>;

    /// Installs those hooks, if `shown_diff` is still the offer's diff.
    fn install_hooks(&self, shown_diff: &str) -> Result<(), Error>;

    /// Why to offer the archive. Returns `None` if no agent deletes sessions, or if the person has
    /// already said whether they want it.
    fn archive_offer(&self) -> Result<Option<Expiry>, Error>;

    /// Turns the archive on if `is_accepted`. Either way, it is not offered again.
    fn answer_archive_offer(&self, is_accepted: bool) -> Result<(), Error>;
}

impl dyn Backend + '_ {
    /// Calls `build` with all that the sidebar and lists are made from. If the preferences cannot be
    /// read, the defaults stand in for them, and [`trouble`](Backend::trouble) says why.
    pub fn with_overview<T>(&self, lang: Lang, build: impl FnOnce(&Overview<'_>) -> T) -> T {
        with_overview(self, lang, build)
    }

    /// The same as [`open`](Backend::open), but it waits until a session on another machine is here.
    pub fn open_waiting(&self, key: &SessionKey) -> Result<Arc<SharedSession>, Error> {
        let changed = Signal::default();
        let _subscription = self.subscribe(changed.waker());
        loop {
            match self.open(key) {
                Err(Error::Loading(_)) => changed.wait(ASK_AGAIN_WHILE_LOADING_EVERY),
                opened => return opened,
            };
        }
    }

    /// All that each session used, by its id. One of which nothing is recorded is left out.
    pub fn usage_by_session(&self) -> Result<HashMap<String, Totals>, Error> {
        Ok(self.usage(&UsageQuery::by_session())?.into_totals_by_key())
    }

    /// The same as [`mark_read`](Backend::mark_read), except that a look at a part of an old session
    /// does not turn the rest of it unread.
    pub fn mark_read_keeping_old(
        &self,
        key: &SessionKey,
        seen: usize,
        blocks: usize,
    ) -> Result<(), Error> {
        let preferences = self.preferences()?;
        let list = self.sessions();
        let session = list.get(&key.to_string());
        let is_read = session.is_some_and(|session| preferences.is_read_without_mark(session));
        self.mark_read(key, if is_read { blocks } else { seen }, blocks)
    }

    /// How many of a session's blocks the person has seen, if they have opened it before.
    pub fn blocks_seen(&self, key: &SessionKey) -> Option<usize> {
        let preferences = self.preferences().or_debug("read the preferences")?;
        preferences.read.get(&key.to_string()).map(|mark| mark.blocks).filter(|&seen| seen > 0)
    }
}

fn with_overview<T>(
    backend: &(impl Backend + ?Sized),
    lang: Lang,
    build: impl FnOnce(&Overview<'_>) -> T,
) -> T {
    build(&Overview {
        sessions: &backend.sessions().sessions,
        preferences: &backend.preferences().or_debug("read the preferences").unwrap_or_default(),
        branch: &|folder, activity| backend.branch(folder, activity),
        home: backend.home(),
        now: clock::now(),
        midnight: clock::midnight(),
        words: Words::of(lang),
    })
}
