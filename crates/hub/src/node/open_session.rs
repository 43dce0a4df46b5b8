//! What an open session is told of its agent.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tooltrail_core::other_machine::MachineLink;
use tooltrail_core::session::ProcessStatus;
use tooltrail_core::state::AgentLife;
use tooltrail_protocol::AskStage;
use tooltrail_runtime::{Logged as _, Subscription, lock};
use tooltrail_service::building::{MirrorSource, MirrorStatus};
use tooltrail_store::{SessionStore, TranscriptId};

use crate::database::sessions::{self, Contact, SessionRow};
use crate::database::{Change, Database};
use crate::error::Error;
use crate::stores::PostgresStore;

/// A machine goes offline without any event.
const READ_AGAIN_WHILE_LIVE_EVERY: Duration = Duration::from_secs(3);

/// A session is opened once for its owner, and once for everyone else.
pub struct HubSession {
    database: Database,
    store: PostgresStore,
    id: String,
    is_for_owner: bool,
    is_outdated: Arc<AtomicBool>,
    latest: Mutex<(Arc<MirrorStatus>, Instant)>,
    _subscription: Subscription,
}

impl HubSession {
    /// Returns `None` if the hub has no such session.
    pub fn new(
        database: Database,
        store: PostgresStore,
        id: String,
        is_for_owner: bool,
    ) -> Result<Option<Self>, Error> {
        let is_outdated = Arc::new(AtomicBool::new(false));
        let (flag, own_change) = (is_outdated.clone(), Change::Session(id.clone()));
        let _subscription = database.subscribe(move |change| {
            if change == own_change || change == Change::Anything {
                flag.store(true, Ordering::SeqCst);
            }
        });
        let Some(row) = sessions::with_agent(&database, &id)? else { return Ok(None) };
        let latest = Mutex::new((Arc::new(status_of(row, is_for_owner)), Instant::now()));
        Ok(Some(Self { database, store, id, is_for_owner, is_outdated, latest, _subscription }))
    }
}

impl MirrorSource for HubSession {
    fn session_id(&self) -> &str {
        &self.id
    }

    fn transcripts(&self) -> (Arc<dyn SessionStore>, TranscriptId) {
        (Arc::new(self.store.clone()), TranscriptId::new(&self.id))
    }

    fn status(&self) -> Arc<MirrorStatus> {
        let (status, read_at) = &mut *lock(&self.latest);
        let may_be_live = status.agent.is_live || status.agent.life == AgentLife::Running;
        let is_due = may_be_live && read_at.elapsed() > READ_AGAIN_WHILE_LIVE_EVERY;
        if self.is_outdated.swap(false, Ordering::SeqCst) || is_due {
            *read_at = Instant::now();
            match sessions::with_agent(&self.database, &self.id).or_debug("read a session's state")
            {
                Some(Some(row)) => *status = Arc::new(status_of(row, self.is_for_owner)),
                Some(None) => {}
                None => self.is_outdated.store(true, Ordering::SeqCst),
            }
        }
        status.clone()
    }
}

fn status_of(row: SessionRow, is_for_owner: bool) -> MirrorStatus {
    let mut agent = row.agent.unwrap_or_default();
    let contact = if row.activity.is_some() { row.contact } else { Contact::None };
    if !is_for_owner || contact != (Contact::Online { takes_answers: true }) {
        agent.withdraw_controls();
    }
    if contact == Contact::None {
        for ask in agent.asks.iter_mut().filter(|ask| ask.is_waiting()) {
            ask.close(AskStage::Withdrawn);
        }
        agent.is_live = false;
        agent.process_status = ProcessStatus::None;
        agent.life =
            if agent.life == AgentLife::Ended { AgentLife::Ended } else { AgentLife::Unknown };
    }
    let link = MachineLink {
        other_owner: (!is_for_owner).then(|| row.owner.clone()),
        name: if row.machine_name.is_empty() { row.owner } else { row.machine_name },
        clock_offset: row.clock_offset,
        is_connected: contact != Contact::Lost,
    };
    // The machine has masked its home folder already.
    MirrorStatus { link, agent, home: String::new() }
}
