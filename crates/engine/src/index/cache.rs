//! The cache: one SQLite file, which several processes share.
//!
//! A row is keyed by a file's path and stamp, and sealed with a checksum, so what
//! comes back is right or is missing. That is why nothing needs to reach the disk
//! in order. The journal is not WAL, which would map a file that could shrink.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, Result, TransactionBehavior, params};
use rustc_hash::FxHashMap;
use tooltrail_core::view::TranscriptSummary;

use super::read::Indexed;
use super::sieve::Grains;
use crate::lock;
use crate::places::{self, Place};
use crate::stamp::Stamp;

const PATIENCE: Duration = Duration::from_secs(3);
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS files (path TEXT NOT NULL UNIQUE, key INTEGER NOT NULL, data BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS sieves (key INTEGER NOT NULL UNIQUE, data BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS blocks (key INTEGER NOT NULL, number INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (key, number));";

/// A build that reads transcripts differently must not take another's rows. The program's size
/// tells apart those with the same version.
static BUILD: LazyLock<i32> = LazyLock::new(|| {
    let size = std::env::current_exe().and_then(fs::metadata).map(|program| program.len()).ok();
    (hash_of((env!("CARGO_PKG_VERSION"), size)) as i32 & i32::MAX).max(1)
});
/// SQLite makes a second writer sleep and try again, where this one just waits its turn.
static WRITING: Mutex<()> = Mutex::new(());

pub fn key_of(path: &Path, stamp: Stamp) -> i64 {
    hash_of((*BUILD, path, stamp)) as i64
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[derive(Clone)]
pub struct Cache {
    pub path: PathBuf,
}

impl Default for Cache {
    fn default() -> Self {
        Self { path: Place::Cache.file("index.sqlite") }
    }
}

impl Cache {
    /// The digest of each file, by its key.
    pub(crate) fn digests(&self) -> FxHashMap<i64, TranscriptSummary> {
        self.each("SELECT key, data FROM files", |data| postcard::from_bytes(data).ok())
    }

    /// For each file, the numbers of the blocks that may hold a word.
    pub(super) fn candidates(&self, word: &Grains) -> FxHashMap<i64, Vec<u32>> {
        self.each("SELECT key, data FROM sieves", |data| {
            let sieves: Vec<&[u8]> = postcard::from_bytes(data).ok()?;
            Some(
                (0..)
                    .zip(sieves)
                    .filter(|(_, sieve)| word.pass(sieve))
                    .map(|(number, _)| number)
                    .collect(),
            )
        })
    }

    fn each<T>(&self, query: &str, read: impl Fn(&[u8]) -> Option<T>) -> FxHashMap<i64, T> {
        let mut all = FxHashMap::default();
        _ = self.with(|database| {
            let mut statement = database.prepare(query)?;
            let mut rows = statement.query([])?;
            while let Some(row) = rows.next()? {
                let key = row.get(0)?;
                all.extend(
                    unsealed(key, 0, row.get_ref(1)?.as_blob()?)
                        .and_then(&read)
                        .map(|value| (key, value)),
                );
            }
            Ok(())
        });
        all
    }

    pub(super) fn reader(&self) -> Option<Blocks> {
        self.open().ok().map(Blocks)
    }

    pub(super) fn put(&self, files: &[Indexed]) {
        if files.is_empty() {
            return;
        }
        _ =
            self.write(|database| {
                for Indexed { path, key, digest, sieves, blocks } in files {
                    let path = path.to_string_lossy();
                    forget(database, &path)?;
                    let seal = |encoded: postcard::Result<Vec<u8>>| {
                        sealed(*key, 0, &encoded.expect("plain data"))
                    };
                    database
                        .prepare_cached("INSERT INTO files VALUES (?, ?, ?)")?
                        .execute(params![path, key, seal(postcard::to_stdvec(digest))])?;
                    database
                        .prepare_cached("REPLACE INTO sieves VALUES (?, ?)")?
                        .execute(params![key, seal(postcard::to_stdvec(sieves))])?;
                    for (number, block) in (0..).zip(blocks) {
                        database
                            .prepare_cached("REPLACE INTO blocks VALUES (?, ?, ?)")?
                            .execute(params![key, number, sealed(*key, number, block)])?;
                    }
                }
                Ok(())
            });
    }

    /// Drops the text of transcripts that have been deleted. A file that is only unknown to the
    /// caller may be another process's.
    pub(crate) fn prune(&self, is_known: impl Fn(&Path) -> bool) {
        let paths = self.with(|database| {
            database.prepare("SELECT path FROM files")?.query_map([], |row| row.get(0))?.collect()
        });
        let mut gone: Vec<String> = paths.unwrap_or_default();
        gone.retain(|path| !is_known(Path::new(path)) && !Path::new(path).exists());
        if !gone.is_empty() {
            _ = self.write(|database| gone.iter().try_for_each(|path| forget(database, path)));
        }
    }

    /// How many files it holds, or why it cannot be written to.
    pub fn check(&self) -> Result<usize, String> {
        let count = self.write(|database| {
            database.pragma_update(None, "user_version", *BUILD)?;
            database.query_row("SELECT count(*) FROM files", [], |row| row.get::<_, u32>(0))
        });
        count.map(|count| count as usize).map_err(|error| error.to_string())
    }

    fn write<T>(&self, change: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        let _turn = lock(&WRITING);
        self.with(|database| {
            let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = change(&transaction)?;
            transaction.commit().map(|()| result)
        })
    }

    /// A file that is damaged, or another build's, is deleted and begun again.
    fn with<T>(&self, mut work: impl FnMut(&mut Connection) -> Result<T>) -> Result<T> {
        let mut attempt = || work(&mut self.open()?);
        attempt().or_else(|error| match error.sqlite_error_code() {
            None
            | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => {
                _ = fs::remove_file(&self.path);
                attempt()
            }
            Some(_) => Err(error),
        })
    }

    fn open(&self) -> Result<Connection> {
        if !self.path.exists() {
            _ = places::draft(&self.path, "").map(|draft| draft.persist_noclobber(&self.path));
        }
        let database = Connection::open_with_flags(
            &self.path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?;
        database.busy_timeout(PATIENCE)?;
        database.execute_batch("PRAGMA synchronous = OFF; PRAGMA cache_size = -512")?;
        match database.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))? {
            0 => database.execute_batch(&format!(
                "PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE; {TABLES} PRAGMA user_version = {}; COMMIT",
                *BUILD
            ))?,
            build if build != *BUILD => return Err(rusqlite::Error::InvalidQuery),
            _ => {}
        }
        Ok(database)
    }
}

pub struct Blocks(Connection);

impl Blocks {
    pub fn get(&self, key: i64, number: u32) -> Option<Vec<u8>> {
        let mut statement =
            self.0.prepare_cached("SELECT data FROM blocks WHERE key = ? AND number = ?").ok()?;
        statement
            .query_row(params![key, number], |row| {
                Ok(unsealed(key, number, row.get_ref(0)?.as_blob()?).map(<[u8]>::to_vec))
            })
            .ok()?
    }
}

fn forget(database: &Connection, path: &str) -> Result<()> {
    let statements = [
        "DELETE FROM blocks WHERE key = (SELECT key FROM files WHERE path = ?)",
        "DELETE FROM sieves WHERE key = (SELECT key FROM files WHERE path = ?)",
        "DELETE FROM files WHERE path = ?",
    ];
    statements
        .into_iter()
        .try_for_each(|statement| database.prepare_cached(statement)?.execute([path]).map(drop))
}

fn checksum(key: i64, number: u32, data: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    (key, number).hash(&mut hasher);
    hasher.update(data);
    hasher.finalize().to_le_bytes()
}

fn sealed(key: i64, number: u32, data: &[u8]) -> Vec<u8> {
    [&checksum(key, number, data), data].concat()
}

fn unsealed(key: i64, number: u32, row: &[u8]) -> Option<&[u8]> {
    row.split_first_chunk()
        .filter(|(sum, data)| **sum == checksum(key, number, data))
        .map(|(_, data)| data)
}
