//! Brings the hub's copy of one session up to date.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use tooltrail_core::Lang;
use tooltrail_core::event::Millis;
use tooltrail_core::model::log::HostFacts;
use tooltrail_core::state::AgentLife;
use tooltrail_runtime::{Signal, Wakeup, clock};
use tooltrail_service::{
    AgentReport, Extent, GrowingMask, LoadedSession, MaskedFile, MaskedPart, SharedSession,
};

use crate::client::{Client, Error};
use crate::messages::{Activity, MAX_PUSH_BYTES, OWN_FILE, Piece, Push, Source};

/// A push is sent once it has this many bytes. A proxy often takes no more than a megabyte, and this
/// much is nearly always less than that when it is compressed.
const BYTES_PER_PUSH: usize = 1 << 20;
/// A side file goes in one push. The session shows the start of a longer one, as its transcript has it.
const MAX_SIDE_FILE_BYTES: usize = MAX_PUSH_BYTES / 8;
const PAUSE_WHEN_TOO_FAST: Duration = Duration::from_millis(500);
/// A session that was rewritten while it was read, or that two processes send at once, is tried again.
const ATTEMPTS: usize = 4;

/// What the hub has of one session, as far as this process knows.
pub struct Upload {
    pub id: String,
    pub session: Arc<SharedSession>,
    /// False while it is known that the hub has nothing of the session.
    pub may_be_on_hub: bool,
    mask: GrowingMask,
    files: HashMap<String, Extent>,
    facts: HashMap<String, HostFacts>,
    told: Option<(AgentReport, Option<Activity>)>,
}

/// What every push of one update says.
pub struct Occasion<'a> {
    pub client: &'a Client,
    pub signal: &'a Signal,
    pub home: &'a str,
    pub source: Source,
    pub updated: Millis,
    /// It is `None` for a session that is followed, and so will be sent again.
    pub fingerprint: Option<String>,
}

/// A push that is being filled.
struct Batch<'a> {
    id: &'a str,
    occasion: &'a Occasion<'a>,
    /// Every push has these, and nothing else at first.
    blank: Push,
    push: Push,
    attachment: Vec<u8>,
    size: usize,
}

impl Upload {
    pub fn new(id: String, session: Arc<SharedSession>, may_be_on_hub: bool) -> Self {
        let (files, facts) = (HashMap::new(), HashMap::new());
        Self { id, session, may_be_on_hub, mask: GrowingMask::default(), files, facts, told: None }
    }

    pub fn update(&mut self, occasion: &Occasion<'_>) -> Result<(), Error> {
        let mut outcome = Ok(());
        for _ in 0..ATTEMPTS {
            outcome = self.send_next_part(occasion);
            if outcome.is_err() {
                // The next part is then whole, and is compared with what the hub has.
                self.mask = GrowingMask::default();
                self.may_be_on_hub = true;
            }
            if !matches!(outcome, Err(Error::OutOfStep)) {
                break;
            }
        }
        outcome
    }

    fn send_next_part(&mut self, occasion: &Occasion<'_>) -> Result<(), Error> {
        let read = self.session.read_bodies(|session| {
            Ok((self.mask.next_part(session, occasion.home)?, activity_of(session)))
        });
        let (part, activity) = read.map_err(|error| match error {
            tooltrail_service::Error::Changed(_) => Error::OutOfStep,
            other => Error::Unreadable(other.to_string()),
        })?;
        let mut part = part.map_err(|error| Error::Unreadable(error.to_string()))?;
        let activity = activity.filter(|_| occasion.fingerprint.is_none());
        let names = file_names(&part.files);

        let Source { folder_name, repository, .. } = &occasion.source;
        let source = Source {
            folder_name: self.mask.text(folder_name),
            repository: repository.as_ref().map(|name| self.mask.text(name)),
            ..occasion.source.clone()
        };
        let blank = Push {
            source,
            updated: occasion.updated,
            activity: activity.clone(),
            ..Push::default()
        };
        let id = self.id.clone();
        let mut batch = Batch {
            id: &id,
            occasion,
            push: blank.clone(),
            blank,
            attachment: Vec::new(),
            size: 0,
        };
        if part.is_whole {
            self.leave_out_what_hub_has(&mut part, &names, &mut batch)?;
        }
        self.may_be_on_hub = true;
        for (name, file) in names.into_iter().zip(part.files) {
            self.add_file(name, file, &mut batch)?;
        }
        for (name, text) in
            part.side_files.into_iter().filter(|(_, it)| it.len() <= MAX_SIDE_FILE_BYTES)
        {
            batch.size += text.len();
            batch.push.side_files.push((name, text));
            batch.send_if_full()?;
        }
        let told = Some((part.agent.clone(), activity));
        if part.is_whole || batch.has_news() || told != self.told || occasion.fingerprint.is_some()
        {
            batch.push.agent = Some(part.agent);
            batch.push.fingerprint = occasion.fingerprint.clone().unwrap_or_default();
            batch.send()?;
            self.told = told;
        }
        Ok(())
    }

    fn leave_out_what_hub_has(
        &mut self,
        part: &mut MaskedPart,
        names: &[String],
        batch: &mut Batch<'_>,
    ) -> Result<(), Error> {
        self.files.clear();
        self.facts.clear();
        if !self.may_be_on_hub {
            return Ok(());
        }
        let mut copy = batch.occasion.client.copy_of(&self.id)?;
        let is_from_elsewhere = copy.machine.is_some_and(|it| it != batch.occasion.source.machine);
        if is_from_elsewhere && copy.updated > batch.occasion.updated {
            return Err(Error::Superseded);
        }
        for (name, file) in names.iter().zip(&mut part.files) {
            let Some(known) = copy.files.remove(name) else { continue };
            let start = file.bytes.get(..known.length as usize);
            if start.is_some_and(|start| Extent::of(start) == known) {
                file.bytes.drain(..known.length as usize);
                self.files.insert(name.clone(), known);
            }
        }
        batch.push.removed_files = copy.files.into_keys().collect();
        part.side_files
            .retain(|(name, text)| copy.side_files.get(name) != Some(&Extent::of(text.as_bytes())));
        Ok(())
    }

    fn add_file(
        &mut self,
        name: String,
        file: MaskedFile,
        batch: &mut Batch<'_>,
    ) -> Result<(), Error> {
        let mut rest = file.bytes.as_slice();
        let mut new_facts = Some(file.facts).filter(|facts| self.facts.get(&name) != Some(facts));
        while !rest.is_empty() || !self.files.contains_key(&name) || new_facts.is_some() {
            let (bytes, later) = rest.split_at(rest.len().min(BYTES_PER_PUSH - batch.size));
            rest = later;
            let after = self.files.get(&name).copied();
            self.files.entry(name.clone()).or_default().extend(bytes);
            batch.push.pieces.push(Piece { file: name.clone(), after, length: bytes.len() });
            batch.attachment.extend_from_slice(bytes);
            batch.size += bytes.len();
            if let Some(facts) = new_facts.take() {
                self.facts.insert(name.clone(), facts.clone());
                batch.push.facts.push((name.clone(), facts));
            }
            batch.send_if_full()?;
        }
        Ok(())
    }
}

impl Batch<'_> {
    fn has_news(&self) -> bool {
        !self.push.pieces.is_empty() || !self.push.side_files.is_empty()
    }

    fn send_if_full(&mut self) -> Result<(), Error> {
        if self.size >= BYTES_PER_PUSH { self.send() } else { Ok(()) }
    }

    fn send(&mut self) -> Result<(), Error> {
        let Occasion { client, signal, .. } = self.occasion;
        loop {
            self.push.now = clock::now();
            match client.push(self.id, &self.push, &self.attachment) {
                Err(Error::TooFast) if signal.sleep(PAUSE_WHEN_TOO_FAST) != Wakeup::Stopped => {}
                outcome => break outcome?,
            }
        }
        self.push = self.blank.clone();
        self.attachment.clear();
        self.size = 0;
        Ok(())
    }
}

/// Returns `None` unless the agent may be at work, or has the session open.
fn activity_of(session: &LoadedSession) -> Option<Activity> {
    let viewer = session.viewer(Lang::En);
    let is_open = session.agent_life() == AgentLife::Running;
    let waiting_since = viewer.session_wait().and_then(|wait| wait.since);
    (is_open || session.is_live()).then(|| Activity {
        status: viewer.status(),
        waiting_since,
        is_open,
    })
}

/// A sub-agent's file is named by its stem, which links to its messages have too.
fn file_names(files: &[MaskedFile]) -> Vec<String> {
    let mut names = vec![OWN_FILE.to_owned()];
    let mut taken = HashSet::from([OWN_FILE.to_owned()]);
    for file in &files[1..] {
        let mut name = file.facts.file_stem.clone().unwrap_or_default().replace('/', "-");
        while !taken.insert(name.clone()) {
            name.push('+');
        }
        names.push(name);
    }
    names
}
