//! The search index.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher as _};
use std::marker::PhantomData;
use std::ops::ControlFlow;

use postgres::Row;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tooltrail_core::blame::TranscriptEdits;
use tooltrail_core::usage::TranscriptUsage;
use tooltrail_core::view::TranscriptSummary;
use tooltrail_runtime::Logged as _;
use tooltrail_store::{
    ByTranscript, EditHead, IndexedTranscript, Lookup, Pruning, SearchIndex, SearchText,
    SummaryHead, TranscriptId, Version,
};

use super::files::session_of;
use super::lookup::{PostgresLookup, stored_version};
use super::words::WordSet;
use crate::database::{Database, Writing};
use crate::error::Error;

/// A block is closed once its passages have this many bytes. When a transcript grows, only its last
/// blocks differ, and only those are written again.
const BLOCK_BYTES: usize = 24 << 10;

pub struct PostgresIndex(pub Database);

/// One column of some rows, each of which is decoded when it is taken.
struct Column<T>(HashMap<String, Row>, PhantomData<fn() -> T>);

#[derive(Default)]
struct Block {
    packed: Vec<u8>,
    words: WordSet,
}

impl<T: DeserializeOwned> ByTranscript<T> for Column<T> {
    fn take(&mut self, id: &TranscriptId, version: Version) -> Option<T> {
        let row = self.0.remove(id.as_path().to_str()?)?;
        let is_current = row.get::<_, i64>(1) == stored_version(version);
        is_current.then(|| postcard::from_bytes(row.get(2)).or_warn("read from the index"))?
    }
}

struct Heads(Box<dyn ByTranscript<EditHead>>);

impl ByTranscript<SummaryHead> for Heads {
    fn take(&mut self, id: &TranscriptId, version: Version) -> Option<SummaryHead> {
        Some(self.0.take(id, version)?.session)
    }
}

impl PostgresIndex {
    /// `ids` chooses the rows. With `None`, all are read for which `condition` holds.
    fn column<T: DeserializeOwned + 'static>(
        &self,
        name: &str,
        condition: &str,
        ids: Option<&[&TranscriptId]>,
    ) -> Box<dyn ByTranscript<T>> {
        let sql = format!("select transcript, version, {name} from indexed where {condition}");
        let rows = match ids {
            Some(ids) => {
                let ids: Vec<String> = ids.iter().map(ToString::to_string).collect();
                self.0.query(&format!("{sql} and transcript = any($1)"), &[&ids])
            }
            None => self.0.query(&sql, &[]),
        };
        let rows = rows.or_warn("read the index").unwrap_or_default();
        Box::new(Column(rows.into_iter().map(|row| (row.get(0), row)).collect(), PhantomData))
    }

    /// The summaries of those of `ids` whose text it has too.
    pub(crate) fn with_text(
        &self,
        ids: &[&TranscriptId],
    ) -> Box<dyn ByTranscript<TranscriptSummary>> {
        self.column("summary", "has_text", Some(ids))
    }

    pub(crate) fn try_put(&self, indexed: &IndexedTranscript) -> Result<(), Error> {
        let blocks = blocks_of(indexed);
        self.0.write(|writing| {
            let id = indexed.id.to_string();
            // Whoever needs no text must not take it from those who do.
            let count = writing.sql.execute(
                "insert into indexed values ($1, $2, $3, $4, $5, $6, $7, $8) on conflict (transcript) do update
                 set version = $3, has_text = $4, summary = $5, usage = $6, edit_head = $7, edits = $8
                 where $4 or not indexed.has_text",
                &[
                    &id, &session_of(&indexed.id), &stored_version(indexed.version), &indexed.has_text(),
                    &encoded(&indexed.summary), &encoded(&indexed.usage), &encoded(&EditHead::of(indexed)),
                    &encoded(&indexed.edits),
                ],
            )?;
            if count > 0 { write_blocks(writing, &id, &blocks) } else { Ok(()) }
        })
    }

    fn try_prune(&self, is_deleted: &dyn Fn(&TranscriptId) -> bool) -> Result<(), Error> {
        let rows = self.0.query("select transcript from indexed", &[])?;
        let ids = rows.iter().map(|row| row.get(0));
        let deleted: Vec<&str> = ids.filter(|id| is_deleted(&TranscriptId::new(id))).collect();
        self.0.query("delete from indexed where transcript = any($1)", &[&deleted]).map(drop)
    }
}

impl SearchIndex for PostgresIndex {
    fn summaries(&self, text: SearchText) -> Box<dyn ByTranscript<TranscriptSummary> + '_> {
        self.column("summary", if text == SearchText::Wanted { "has_text" } else { "true" }, None)
    }

    fn heads(&self) -> Box<dyn ByTranscript<SummaryHead> + '_> {
        Box::new(Heads(self.column("edit_head", "true", None)))
    }

    fn summaries_of(&self, ids: &[&TranscriptId]) -> Box<dyn ByTranscript<TranscriptSummary> + '_> {
        self.column("summary", "true", Some(ids))
    }

    fn usage(&self) -> Box<dyn ByTranscript<TranscriptUsage> + '_> {
        self.column("usage", "true", None)
    }

    fn edit_heads(&self) -> Box<dyn ByTranscript<EditHead> + '_> {
        self.column("edit_head", "true", None)
    }

    fn edits_of(&self, ids: &[&TranscriptId]) -> Box<dyn ByTranscript<TranscriptEdits> + '_> {
        self.column("edits", "true", Some(ids))
    }

    fn put(&self, transcripts: &[IndexedTranscript]) {
        for indexed in transcripts {
            self.try_put(indexed).or_warn("add to the index");
        }
    }

    fn prune(&self, is_deleted: &dyn Fn(&TranscriptId) -> bool) -> Pruning {
        self.try_prune(is_deleted)
            .or_warn("prune the index")
            .map_or(Pruning::TryAgain, |()| Pruning::Done)
    }

    fn lookup(&self, texts: &[&str]) -> Box<dyn Lookup + '_> {
        Box::new(PostgresLookup::new(&self.0, texts))
    }
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("what is indexed is plain data")
}

fn blocks_of(indexed: &IndexedTranscript) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open = Block::default();
    indexed.visit(&mut |passage| {
        open.packed.extend(encoded(passage));
        open.words.add(passage.text);
        if open.packed.len() >= BLOCK_BYTES {
            blocks.push(std::mem::take(&mut open));
        }
        ControlFlow::Continue(())
    });
    blocks.extend(Some(open).filter(|last| !last.packed.is_empty()));
    blocks
}

fn write_blocks(writing: &mut Writing<'_>, id: &str, blocks: &[Block]) -> Result<(), Error> {
    let rows =
        writing.sql.query("select number, checksum from passages where transcript = $1", &[&id])?;
    let stored: HashMap<i32, i64> = rows.iter().map(|row| (row.get(0), row.get(1))).collect();
    if stored.len() > blocks.len() {
        let sql = "delete from passages where transcript = $1 and number >= $2";
        writing.sql.execute(sql, &[&id, &(blocks.len() as i32)])?;
    }
    for (number, block) in (0..).zip(blocks) {
        let mut hasher = DefaultHasher::new();
        hasher.write(&block.packed);
        let checksum = hasher.finish() as i64;
        if stored.get(&number) != Some(&checksum) {
            writing.sql.execute(
                "insert into passages values ($1, $2, $3, $4, $5) on conflict (transcript, number)
                 do update set checksum = $3, packed = $4, words = $5",
                &[&id, &number, &checksum, &block.packed, &block.words.text],
            )?;
        }
    }
    Ok(())
}
