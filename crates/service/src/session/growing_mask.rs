//! Masks a session that grows, for sending it away a part at a time.
//!
//! Invariant: all that it has given since it last began anew is what masking the whole session would
//! give. So it begins anew whenever it learns of a secret, which may stand in earlier records too.

use std::collections::{BTreeSet, HashSet};

use rayon::prelude::*;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tooltrail_core::body::{BodyStore as _, Stale};
use tooltrail_core::model::log::HostFacts;
use tooltrail_core::secrets;
use tooltrail_core::session::ExistingFile;
use tooltrail_redact::{KnownSecrets, Mask, Searched};
use tooltrail_store::SessionReader;

use super::loaded::LoadedSession;
use super::mirrored::AgentReport;
use super::secret_search::{CHUNK, is_streamed, learn_secrets, searched_runs, searched_side_files};
use super::split_secrets::mask_split_secrets;

#[derive(Default)]
pub struct GrowingMask {
    mask: Mask,
    /// What the mask was made from.
    basis: Basis,
    /// How many bytes of each transcript have been given.
    taken: Vec<u64>,
    side_files: HashSet<String>,
    /// How often the session had been read again by then. It is `None` before the first part.
    reloads: Option<u64>,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Basis {
    known: KnownSecrets,
    /// The passwords that were typed into pages.
    typed: BTreeSet<String>,
    folders: BTreeSet<String>,
}

/// What a session has gained, masked.
pub struct MaskedPart {
    /// True if it is the session from its start, and takes the place of all earlier parts.
    pub is_whole: bool,
    /// One for each transcript. The session's own comes first.
    pub files: Vec<MaskedFile>,
    /// Each side file's name and text.
    pub side_files: Vec<(String, String)>,
    pub agent: AgentReport,
}

pub struct MaskedFile {
    pub bytes: Vec<u8>,
    pub facts: HostFacts,
}

#[derive(Debug, thiserror::Error)]
#[error("it has a secret that cannot be masked without harm to its records")]
pub struct Unmaskable;

impl GrowingMask {
    /// It also masks the name of the folder `home`. After an error, the next part is whole.
    pub fn next_part(
        &mut self,
        session: &LoadedSession,
        home: &str,
    ) -> Result<Result<MaskedPart, Unmaskable>, Stale> {
        let reader = &session.reader;
        let is_whole = self.reloads.take() != Some(reader.reloads()) || session.is_streamed();
        if is_whole {
            self.taken.clear();
            self.side_files.clear();
        }
        self.taken.resize(session.session().feeds().len(), 0);
        let mut transcripts = Vec::new();
        for (file, taken) in self.taken.iter_mut().enumerate() {
            let end = end_of_whole_records(reader, file, *taken)?;
            transcripts.push(searched_runs(reader, file, *taken..end)?);
            *taken = end;
        }
        let side_files = searched_side_files(reader, |name| !self.side_files.contains(name));
        self.side_files.extend(side_files.keys().cloned());

        let mut basis = self.basis.clone();
        learn_secrets(&mut basis.known, session.session(), &transcripts, &side_files);
        for (_, log) in session.session().logs() {
            basis.typed.extend(log.secrets.spellings().map(str::to_owned));
            basis.folders.extend(log.facts.cwd.clone());
        }
        if is_whole || basis != self.basis {
            self.mask = basis.mask(home);
            self.basis = basis;
            if !is_whole {
                return self.next_part(session, home);
            }
        }
        let side_files = side_files.into_iter().map(|(name, text)| {
            (name, String::from_utf8_lossy(&self.mask.apply_to(text)).into_owned())
        });
        let side_files = side_files.collect();
        let (Some(files), Some(agent)) =
            (self.masked_files(session, transcripts), self.masked_agent(session))
        else {
            return Ok(Err(Unmaskable));
        };
        self.reloads = Some(reader.reloads());
        Ok(Ok(MaskedPart { is_whole, files, side_files, agent }))
    }

    /// Masks a text that is about the session, such as its folder's name.
    pub fn text(&self, text: &str) -> String {
        self.mask.text(text)
    }

    fn masked_files(
        &self,
        session: &LoadedSession,
        transcripts: Vec<Vec<Searched>>,
    ) -> Option<Vec<MaskedFile>> {
        let mut files = Vec::new();
        for ((_, log), runs) in session.session().logs().zip(transcripts) {
            let runs: Vec<Vec<u8>> =
                runs.into_par_iter().map(|run| self.mask.apply_to(run)).collect();
            let mut bytes = runs.concat();
            if is_streamed(log) {
                bytes = mask_split_secrets(bytes, &self.mask)?;
            }
            files.push(MaskedFile { bytes, facts: self.masked(&HostFacts::of(log))? });
        }
        Some(files)
    }

    fn masked_agent(&self, session: &LoadedSession) -> Option<AgentReport> {
        let mut original = session.agent_report();
        // What an ask would overwrite is read from the disk, and may be in a folder that is not shared.
        for file in original.existing_files.values_mut() {
            *file = ExistingFile::NotShown;
        }
        let mut masked = self.masked(&original)?;
        for (ask, original) in masked.asks.iter_mut().zip(original.asks) {
            ask.id = original.id;
        }
        Some(masked)
    }

    fn masked<T: Serialize + DeserializeOwned>(&self, value: &T) -> Option<T> {
        serde_json::from_slice(&self.mask.apply(&serde_json::to_vec(value).ok()?)).ok()
    }
}

impl Basis {
    fn mask(&self, home: &str) -> Mask {
        Mask::new(home, self.folders.iter().map(String::as_str))
            .knowing(self.known.clone())
            .standing_in(secrets::MASK, self.typed.iter().map(String::as_str))
    }
}

/// A line that is half written is left out, since it may end in the start of a secret.
fn end_of_whole_records(reader: &SessionReader, file: usize, start: u64) -> Result<u64, Stale> {
    let length = reader.bytes_fed(file);
    let id = reader.transcript_ids().nth(file).ok_or(Stale)?;
    if length <= start || reader.store().names(id).is_document {
        return Ok(length.max(start));
    }
    let mut line_start = length;
    while line_start > start {
        let from = line_start.saturating_sub(CHUNK).max(start);
        let line_break =
            reader.read(file, from..line_start)?.iter().rposition(|&byte| byte == b'\n');
        line_start = line_break.map_or(from, |at| from + at as u64 + 1);
        if line_break.is_some() {
            break;
        }
    }
    let is_record =
        |line: &[u8]| line.starts_with(b"{") && serde_json::from_slice::<IgnoredAny>(line).is_ok();
    let is_whole = line_start == length || is_record(&reader.read(file, line_start..length)?);
    Ok(if is_whole { length } else { line_start })
}
