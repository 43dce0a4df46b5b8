//! Chooses the sessions to send, and sends them.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash as _, Hasher as _};
use std::path::Path;
use std::sync::Arc;

use tooltrail_core::paths;
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::{Signal, clock};
use tooltrail_service::{Backend as _, LocalBackend};

use crate::client::{Client, Error};
use crate::membership::Membership;
use crate::messages::{Inventory, Source};
use crate::upload::{Occasion, Upload};

const DAY_MILLIS: i64 = 24 * 60 * 60 * 1000;

type RepositoryOf = dyn Fn(&Path) -> Option<String> + Send + Sync;

/// What a sender needs of this machine.
#[derive(Clone)]
pub struct Host {
    pub backend: Arc<LocalBackend>,
    pub name: String,
    /// The name of the repository that holds a folder.
    pub repository_of: Arc<RepositoryOf>,
}

pub struct Sender {
    pub host: Host,
    pub membership: Membership,
    pub client: Client,
    inventory: Inventory,
    retention_days: Option<u32>,
    /// By a session's folder: the id of the share that holds it, if one does.
    shares: HashMap<Option<String>, Option<String>>,
    repositories: HashMap<String, Option<String>>,
}

/// A session in a shared folder.
#[derive(Clone)]
pub struct SharedSummary {
    pub summary: Arc<SessionSummary>,
    /// The id of its shared folder.
    pub share: String,
    /// It differs whenever the hub's copy may have to.
    pub fingerprint: String,
}

pub enum SendOutcome {
    Sent,
    /// The hub had it already.
    Current,
}

impl Sender {
    /// Asks the hub what it has.
    pub fn connect(host: Host, membership: Membership) -> Result<Self, Error> {
        let client = membership.client();
        Ok(Self {
            retention_days: client.welcome()?.retention_days,
            inventory: client.inventory()?,
            client,
            host,
            membership,
            shares: HashMap::new(),
            repositories: HashMap::new(),
        })
    }

    /// The sessions in shared folders that have any work and that the hub would keep, newest first.
    pub fn shared_sessions(&mut self) -> Vec<SharedSummary> {
        let oldest = self.retention_days.map(|days| clock::now() - i64::from(days) * DAY_MILLIS);
        let sizes = self.host.backend.indexed_sizes();
        let mut shared = Vec::new();
        for summary in &self.host.backend.sessions().sessions {
            if !summary.transcript.has_work || oldest.is_some_and(|it| summary.updated < it) {
                continue;
            }
            let share =
                self.shares.entry(summary.transcript.cwd.clone()).or_insert_with_key(|cwd| {
                    self.membership.share_of(cwd.as_deref()).map(|share| share.id.clone())
                });
            if let Some(share) = share.clone() {
                shared.push(self.described(summary, share, sizes.get(&summary.id).copied()));
            }
        }
        shared
    }

    /// A session that the user has named, and so shares, whichever folder it is in.
    pub fn named_session(&self, summary: &Arc<SessionSummary>) -> SharedSummary {
        let share = self
            .membership
            .share_of(summary.transcript.cwd.as_deref())
            .map(|share| share.id.clone());
        let size = self.host.backend.indexed_sizes().get(&summary.id).copied();
        self.described(summary, share.unwrap_or_default(), size)
    }

    fn described(
        &self,
        summary: &Arc<SessionSummary>,
        share: String,
        size: Option<u64>,
    ) -> SharedSummary {
        let transcript = &summary.transcript;
        let mut hasher = DefaultHasher::new();
        (&self.membership.machine, &share, size).hash(&mut hasher);
        (transcript.updated, transcript.blocks, &transcript.title).hash(&mut hasher);
        SharedSummary {
            summary: summary.clone(),
            share,
            fingerprint: format!("{:016x}", hasher.finish()),
        }
    }

    pub fn is_current(&self, session: &SharedSummary) -> bool {
        self.inventory.get(&session.summary.id) == Some(&session.fingerprint)
    }

    /// True if the hub has the session, although perhaps not its end.
    pub fn is_on_hub(&self, session: &SharedSummary) -> bool {
        self.inventory.contains_key(&session.summary.id)
    }

    /// Sends a session as it is now, with no live state.
    pub fn send(&mut self, session: &SharedSummary, signal: &Signal) -> Result<SendOutcome, Error> {
        if self.is_current(session) {
            return Ok(SendOutcome::Current);
        }
        let mut upload = self.upload_of(session)?;
        self.update(&mut upload, session, Some(session.fingerprint.clone()), signal)?;
        Ok(SendOutcome::Sent)
    }

    pub(crate) fn upload_of(&self, session: &SharedSummary) -> Result<Upload, Error> {
        let id = &session.summary.id;
        let opened = self.host.backend.open(&SessionKey::parse(id));
        let opened = opened.map_err(|error| Error::Unreadable(error.to_string()))?;
        // The list is of an earlier moment, when the transcript may have been another.
        let folder = opened.read(|loaded| loaded.session().log(0).facts.cwd.clone());
        if folder != session.summary.transcript.cwd {
            return Err(Error::Unreadable("its folder is not the one that was listed".to_owned()));
        }
        Ok(Upload::new(id.clone(), opened, self.inventory.contains_key(id)))
    }

    pub(crate) fn update(
        &mut self,
        upload: &mut Upload,
        session: &SharedSummary,
        fingerprint: Option<String>,
        signal: &Signal,
    ) -> Result<(), Error> {
        let workspace = &session.summary.workspace;
        let repository = self.repositories.entry(workspace.clone());
        let repository =
            repository.or_insert_with(|| (self.host.repository_of)(Path::new(workspace)));
        let home = self.host.backend.home();
        let source = Source {
            machine: self.membership.machine.clone(),
            share: session.share.clone(),
            machine_name: self.host.name.clone(),
            repository: repository.clone(),
            // The name of a home folder is masked, so it is not given here either.
            folder_name: paths::name(&paths::from_home(workspace, home)).to_owned(),
        };
        let updated = session.summary.updated;
        // Until it has been sent whole, the hub has something with no fingerprint.
        self.inventory.insert(upload.id.clone(), String::new());
        let given = fingerprint.clone().unwrap_or_default();
        upload.update(&Occasion {
            client: &self.client,
            signal,
            home,
            source,
            updated,
            fingerprint,
        })?;
        self.inventory.insert(upload.id.clone(), given);
        Ok(())
    }
}
