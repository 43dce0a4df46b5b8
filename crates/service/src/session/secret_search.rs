//! Searches a session's transcripts for secrets, before any of them is masked.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;
use tooltrail_core::body::{BodyStore as _, Stale};
use tooltrail_core::feed::Feed;
use tooltrail_core::lines::{Lines, Piece};
use tooltrail_core::model::log::Log;
use tooltrail_core::session::Session;
use tooltrail_redact::{KnownSecrets, Searched};
use tooltrail_store::SessionReader;

pub const CHUNK: u64 = 256 << 10;

/// Some of what has been read of one transcript, cut only between lines.
pub fn searched_runs(
    reader: &SessionReader,
    file: usize,
    range: Range<u64>,
) -> Result<Vec<Searched>, Stale> {
    let mut lines = Lines::default();
    let mut pieces = Vec::new();
    for start in range.clone().step_by(CHUNK as usize) {
        pieces.extend(lines.feed(&reader.read(file, start..range.end.min(start + CHUNK))?));
    }
    pieces.push(lines.take());
    let bytes_of = |piece: Piece| match piece {
        Piece::Lines { bytes, .. } => bytes,
        // It stays a line that cannot be read, and is counted as one.
        Piece::TooLong => b"too long\n".to_vec(),
    };
    Ok(pieces.into_par_iter().map(bytes_of).map(Searched::json).collect())
}

/// Each side file for which `is_wanted` is true, by its name.
pub fn searched_side_files(
    reader: &SessionReader,
    is_wanted: impl Fn(&str) -> bool,
) -> HashMap<String, Searched> {
    let mut texts = HashMap::new();
    for name in reader.side_file_names().filter(|name| is_wanted(name)) {
        if let Some(text) = reader.side_file(name) {
            texts.insert(name.to_owned(), Searched::text(&text));
        }
    }
    texts
}

/// A secret may be recognisable in only one place of a session, and stand in earlier ones too.
pub fn learn_secrets(
    known: &mut KnownSecrets,
    original: &Session,
    transcripts: &[Vec<Searched>],
    side_files: &HashMap<String, Searched>,
) {
    for searched in transcripts.iter().flatten().chain(side_files.values()) {
        known.learn(searched);
    }
    for (file, runs) in transcripts.iter().enumerate() {
        if is_streamed(original.log(file)) {
            let records = runs.iter().map(Searched::source);
            visit_assembled_texts(records, |searched| known.learn(&searched));
        }
    }
}

/// True if its texts came in pieces, each in a record of its own.
pub fn is_streamed(log: &Log) -> bool {
    log.threads.iter().any(|thread| thread.is_chunked)
}

/// A stream's secrets are whole only once its pieces have been put together.
pub fn visit_assembled_texts<'a>(
    records: impl Iterator<Item = &'a [u8]>,
    visit: impl FnMut(Searched),
) {
    let mut feed = Feed::new(0);
    for run in records {
        feed.feed(run);
    }
    feed.flush();
    let visit = RefCell::new(visit);
    let visit_text = |text: &str| {
        visit.borrow_mut()(Searched::text(text));
        text.to_owned()
    };
    feed.log.rewrite_assembled(&visit_text, &visit_text);
}
