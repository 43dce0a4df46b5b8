//! A copy of a session that is read from masked text.
//!
//! Invariant: the transcripts' own text is masked, before it is read. Masking the views instead would
//! miss a secret that a label had cut short, or that a highlighter had split.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;
use tooltrail_core::Lang;
use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::feed::Feed;
use tooltrail_core::lines::{Lines, Piece};
use tooltrail_core::model::log::Log;
use tooltrail_core::session::Session;
use tooltrail_core::view::Viewer;
use tooltrail_redact::Mask;
use tooltrail_store::SessionReader;

use super::loaded::LoadedSession;

const CHUNK: u64 = 256 << 10;

pub struct MaskedSession {
    session: Session,
    /// The masked text of each transcript.
    texts: Vec<Vec<u8>>,
    /// The masked text of each side file, by its name.
    side_files: HashMap<String, String>,
    is_live: bool,
    /// How many different secrets were masked.
    pub secrets: usize,
    /// True if the name of a home folder was masked.
    pub hid_home: bool,
}

impl MaskedSession {
    /// Masks secrets, the name of the folder `home`, and those of the homes that the session ran in.
    pub fn of(original: &LoadedSession, home: &str) -> Result<Self, Stale> {
        let reader = &original.reader;
        let folders = original.session().logs().filter_map(|(_, log)| log.facts.cwd.as_deref());
        let mask = Mask::new(home, folders);
        let mut session = Session::default();
        session.set_process_status(original.session().process_status());
        while session.feeds().len() < original.session().feeds().len() {
            session.add_file();
        }
        let feeds = session.feeds_mut().par_iter_mut().enumerate();
        let texts = feeds
            .map(|(file, feed)| feed_masked(reader, file, &mask, feed))
            .collect::<Result<_, _>>()?;
        session.share_secrets();
        let side_files = masked_side_files(reader, &mask);
        Ok(Self {
            session,
            texts,
            side_files,
            is_live: original.is_live(),
            secrets: mask.secrets(),
            hid_home: mask.hid_home(),
        })
    }

    pub fn viewer(&self, lang: Lang) -> Viewer<'_> {
        Viewer::new(&self.session, lang, self.is_live).grouping_browser_calls(true)
    }
}

impl BodyStore for MaskedSession {
    fn read(&self, file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        self.texts.get(file).ok_or(Stale)?.read(0, range)
    }

    fn side_file(&self, name: &str) -> Option<String> {
        self.side_files.get(name).cloned()
    }
}

fn masked_side_files(reader: &SessionReader, mask: &Mask) -> HashMap<String, String> {
    let mut texts = HashMap::new();
    for (_, log) in reader.session().logs() {
        for name in log.calls.iter().filter_map(|call| call.output().side_file_name()) {
            if let Some(text) = reader.side_file(name) {
                texts.insert(name.to_owned(), mask.text(&text));
            }
        }
    }
    texts
}

/// Gives `feed` the masked text of one transcript, and returns that text.
fn feed_masked(
    reader: &SessionReader,
    file: usize,
    mask: &Mask,
    feed: &mut Feed,
) -> Result<Vec<u8>, Stale> {
    let masked: Vec<Vec<u8>> =
        runs_of_lines(reader, file)?.into_par_iter().map(|run| mask.apply(&run)).collect();
    let mut text = Vec::new();
    for run in masked {
        feed.feed(&run);
        text.extend_from_slice(&run);
    }
    feed.flush();
    mask_what_is_not_in_records(&mut feed.log, reader.session().log(file), mask);
    Ok(text)
}

/// A secret can be split over streamed records, and a title or an agent key can come from another file.
fn mask_what_is_not_in_records(log: &mut Log, original: &Log, mask: &Mask) {
    let mask_json = |json: &str| String::from_utf8_lossy(&mask.apply(json.as_bytes())).into_owned();
    log.rewrite_assembled(&mask_json, &|text: &str| mask.text(text));
    log.copy_host_facts_from(original);
    for handle in &mut log.facts.agent_keys {
        *handle = mask.text(handle);
    }
    log.facts.title = original.facts.title.as_ref().map(|(rank, title)| (*rank, mask.text(title)));
}

/// All that has been read of one transcript, cut only between lines.
fn runs_of_lines(reader: &SessionReader, file: usize) -> Result<Vec<Vec<u8>>, Stale> {
    let length = reader.bytes_fed(file);
    let mut lines = Lines::default();
    let mut pieces = Vec::new();
    for start in (0..length).step_by(CHUNK as usize) {
        pieces.extend(lines.feed(&reader.read(file, start..length.min(start + CHUNK))?));
    }
    pieces.push(lines.take());
    let bytes_of = |piece: Piece| match piece {
        Piece::Lines { bytes, .. } => bytes,
        // It stays a line that cannot be read, and is counted as one.
        Piece::TooLong => b"too long\n".to_vec(),
    };
    Ok(pieces.into_iter().map(bytes_of).collect())
}
