//! Sends a copy of a session's transcripts, and then whatever they gain.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash as _, Hasher as _};
use std::sync::Arc;
use std::time::Duration;

use tooltrail_core::body::{BodyStore as _, Stale};
use tooltrail_core::model::log::HostFacts;
use tooltrail_link::ReplySender;
use tooltrail_store::SessionReader;

use crate::error::Error;
use crate::messages::{Extent, MirrorUpdate, OWN_FILE, Outcome, Piece};
use crate::session::{AgentReport, LoadedSession, POLL_EVERY, SessionWatch, SharedSession};

const BYTES_PER_UPDATE: usize = 2 << 20;
const PAUSE_BETWEEN_CHANGES: Duration = Duration::from_millis(10);

/// What the near side has. Files are named by their keys.
#[derive(Clone, Default)]
struct Sent {
    files: HashMap<String, Extent>,
    facts: HashMap<String, HostFacts>,
    side_files: HashSet<String>,
    agent: Option<AgentReport>,
    /// How often the session had been read again when the files were last compared with it.
    compared_at: Option<u64>,
}

#[derive(Default)]
struct Batch {
    update: MirrorUpdate,
    attachment: Vec<u8>,
    /// The bytes of the attachment and of the side files.
    size: usize,
}

pub fn follow(
    session: &Arc<SharedSession>,
    known: HashMap<String, Extent>,
    replies: &ReplySender,
) -> Outcome {
    let watch = session.watch(replies.waker());
    let mut sent = Sent { files: known, ..Sent::default() };
    loop {
        replies.wait_for_room()?;
        watch.take_change();
        // What has been sent must stay as it was if the batch cannot be finished.
        let mut sent_after = sent.clone();
        let batch = match session.read_bodies(|loaded| sent_after.next_batch(loaded)) {
            Ok(batch) => batch,
            Err(Error::Changed(_)) => Batch::default(),
            Err(error) => return Err(error.into()),
        };
        if !batch.is_empty() {
            replies.send_with(&batch.update, &batch.attachment)?;
            sent = sent_after;
        }
        if !batch.is_full() {
            wait_for_change(session, &watch, &sent, replies)?;
        }
    }
}

/// Not every change in what is known of the agent changes a view, so that is also looked at by itself.
fn wait_for_change(
    session: &SharedSession,
    watch: &SessionWatch,
    sent: &Sent,
    replies: &ReplySender,
) -> Outcome {
    loop {
        replies.wait_for_change(PAUSE_BETWEEN_CHANGES, POLL_EVERY)?;
        let has_changed = watch.take_change().is_some();
        if has_changed || sent.agent != Some(session.read(LoadedSession::agent_report)) {
            return Ok(());
        }
    }
}

impl Batch {
    fn is_full(&self) -> bool {
        self.size >= BYTES_PER_UPDATE
    }

    fn is_empty(&self) -> bool {
        self.size == 0 && self.update.agent.is_none()
    }
}

impl Sent {
    fn next_batch(&mut self, session: &LoadedSession) -> Result<Batch, Stale> {
        let reader = &session.reader;
        let keys = file_keys(reader);
        let mut batch = Batch::default();
        if self.compared_at.replace(reader.reloads()) != Some(reader.reloads()) {
            batch.update.removed = self.forget_rewritten_files(reader, &keys)?;
        }
        for (file, key) in keys.iter().enumerate() {
            self.add_new_bytes(reader, file, key, &mut batch)?;
            let facts = HostFacts::of(reader.session().log(file));
            if self.files.contains_key(key)
                && self.facts.insert(key.clone(), facts.clone()).as_ref() != Some(&facts)
            {
                batch.update.facts.push((key.clone(), facts));
            }
        }
        for name in reader.side_file_names() {
            if !batch.is_full()
                && !self.side_files.contains(name)
                && let Some(text) = reader.side_file(name)
            {
                batch.size += text.len();
                batch.update.side_files.push((name.to_owned(), text));
                self.side_files.insert(name.to_owned());
            }
        }
        let agent = (!batch.is_full()).then(|| session.agent_report());
        let MirrorUpdate { pieces, removed, facts, side_files, .. } = &batch.update;
        let has_news = pieces.len() + removed.len() + facts.len() + side_files.len() > 0;
        if has_news || agent != self.agent {
            batch.update.agent.clone_from(&agent);
            self.agent = agent;
        }
        Ok(batch)
    }

    /// Forgets each file that is no longer the start of a transcript. Returns the keys of those that
    /// the session no longer has at all.
    fn forget_rewritten_files(
        &mut self,
        reader: &SessionReader,
        keys: &[String],
    ) -> Result<Vec<String>, Stale> {
        let mut earlier = std::mem::take(&mut self.files);
        for (file, key) in keys.iter().enumerate() {
            let Some(known) = earlier.remove(key) else { continue };
            let end = known.length.min(reader.bytes_fed(file));
            let mut start = Extent::default();
            while start.length < end {
                let piece_end = end.min(start.length + BYTES_PER_UPDATE as u64);
                start.extend(&reader.read(file, start.length..piece_end)?);
            }
            if start == known {
                self.files.insert(key.clone(), known);
            }
        }
        Ok(earlier.into_keys().collect())
    }

    fn add_new_bytes(
        &mut self,
        reader: &SessionReader,
        file: usize,
        key: &str,
        batch: &mut Batch,
    ) -> Result<(), Stale> {
        let known = self.files.get(key).copied();
        let mut extent = known.unwrap_or_default();
        let room = BYTES_PER_UPDATE.saturating_sub(batch.size) as u64;
        let end = reader.bytes_fed(file).min(extent.length + room);
        if batch.is_full() || (known.is_some() && end <= extent.length) {
            return Ok(());
        }
        let mut length = 0;
        // A sub-agent's transcript that could not be opened has no bytes to read.
        if end > extent.length {
            let bytes = reader.read(file, extent.length..end)?;
            extent.extend(&bytes);
            batch.attachment.extend_from_slice(&bytes);
            length = bytes.len();
        }
        batch.size += length;
        batch.update.pieces.push(Piece { file: key.to_owned(), is_first: known.is_none(), length });
        self.files.insert(key.to_owned(), extent);
        Ok(())
    }
}

/// A key for each of the session's transcripts, which is the same in whichever order they are found.
fn file_keys(reader: &SessionReader) -> Vec<String> {
    let mut keys = vec![OWN_FILE.to_owned()];
    for id in reader.transcript_ids().skip(1) {
        let mut hasher = DefaultHasher::new();
        id.hash(&mut hasher);
        keys.push(format!("{OWN_FILE}/{:016x}", hasher.finish()));
    }
    keys
}
