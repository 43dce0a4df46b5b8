//! One search in the index.

use std::collections::{HashMap, HashSet};

use postgres::types::ToSql;
use tooltrail_runtime::Logged as _;
use tooltrail_store::{Lookup, TranscriptId, Version, Visit};

use super::words;
use crate::database::Database;
use crate::error::Error;

/// If more blocks than this may match, the words are common. The newest sessions will then fill the
/// search's limit, so each is asked about in its turn.
const MAX_CANDIDATES: usize = 1000;
/// More words would narrow a search little, and make its query long.
const MAX_PATTERNS: usize = 8;

pub struct PostgresLookup<'a> {
    database: &'a Database,
    patterns: Vec<String>,
    /// The stored version of each transcript whose text the index has.
    versions: HashMap<String, i64>,
    /// The transcripts that may match. It is `None` if any may.
    candidates: Option<HashSet<String>>,
}

/// What a row's `version` is. It differs between releases too, since what is stored with it may.
pub fn stored_version(version: Version) -> i64 {
    let release = tooltrail_service::Extent::of(env!("CARGO_PKG_VERSION").as_bytes()).checksum;
    (version.digest() ^ u64::from(release)) as i64
}

impl<'a> PostgresLookup<'a> {
    pub fn new(database: &'a Database, texts: &[&str]) -> Self {
        let mut patterns = words::patterns(texts);
        patterns.sort_by_key(|pattern| std::cmp::Reverse(pattern.len()));
        patterns.truncate(MAX_PATTERNS);
        let mut lookup = Self { database, patterns, versions: HashMap::new(), candidates: None };
        if lookup.prepare().or_warn("search the index").is_none() {
            lookup.versions.clear();
        }
        lookup
    }

    fn prepare(&mut self) -> Result<(), Error> {
        let mut connection = self.database.connection()?;
        // Both queries must see the index at the same moment.
        let reading = connection
            .build_transaction()
            .isolation_level(postgres::IsolationLevel::RepeatableRead);
        let mut reading = reading.read_only(true).start()?;
        let rows = reading.query("select transcript, version from indexed where has_text", &[])?;
        self.versions = rows.iter().map(|row| (row.get(0), row.get(1))).collect();
        if !self.patterns.is_empty() {
            // With a limit, the planner hopes to meet enough rows early, and reads all for a rare word.
            reading.batch_execute("set local enable_seqscan = off")?;
            let sql = format!(
                "select transcript from passages where {} limit {MAX_CANDIDATES}",
                self.condition()
            );
            let rows = reading.query(&sql, &self.parameters())?;
            self.candidates =
                (rows.len() < MAX_CANDIDATES).then(|| rows.iter().map(|row| row.get(0)).collect());
        }
        Ok(())
    }

    fn condition(&self) -> String {
        let likes = (1..=self.patterns.len()).map(|number| format!(" and words like ${number}"));
        format!("true{}", likes.collect::<String>())
    }

    fn parameters(&self) -> Vec<&(dyn ToSql + Sync)> {
        self.patterns.iter().map(|pattern| pattern as _).collect()
    }

    /// It is not checked again that the version is current. If a transcript has just been indexed anew,
    /// a search has its newer text.
    fn visit_blocks(&self, id: &str, visit: &mut Visit<'_>) -> Result<bool, Error> {
        let mut parameters = self.parameters();
        parameters.push(&id);
        // The offset keeps the planner from using the index of all transcripts' trigrams for one of them.
        let sql = format!(
            "select packed from (select * from passages where transcript = ${} order by number offset 0) own where {}",
            parameters.len(),
            self.condition()
        );
        for row in self.database.query(&sql, &parameters)? {
            let mut packed: &[u8] = row.get(0);
            while !packed.is_empty() {
                let Some((passage, rest)) =
                    postcard::take_from_bytes(packed).or_warn("read a passage")
                else {
                    return Ok(false);
                };
                if visit(&passage).is_break() {
                    return Ok(true);
                }
                packed = rest;
            }
        }
        Ok(true)
    }
}

impl Lookup for PostgresLookup<'_> {
    fn visit(&self, id: &TranscriptId, version: Version, visit: &mut Visit<'_>) -> bool {
        let id = id.as_path().to_str().unwrap_or_default();
        if self.versions.get(id) != Some(&stored_version(version)) {
            return false;
        }
        self.candidates.as_ref().is_some_and(|candidates| !candidates.contains(id))
            || self.visit_blocks(id, visit).or_warn("search a transcript").unwrap_or(false)
    }
}
