//! Replaces what the searches find, and keeps count of it.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::homes::{ANONYMOUS_NAME, HomeFinder};
use crate::secrets::{find_private_keys, find_secrets};

const MASKED: &str = "[masked]";

/// The default mask hides secrets, and leaves the names of home folders.
#[derive(Default)]
pub struct Mask {
    home_finder: Option<HomeFinder>,
    hid_home: AtomicBool,
    masked_secrets: Mutex<HashSet<Vec<u8>>>,
}

struct Finding {
    range: Range<usize>,
    kind: FindingKind,
}

enum FindingKind {
    Secret,
    /// A line of a private key after its first. A key counts as one secret, by its first line.
    RestOfKey,
    HomeName,
}

impl Mask {
    /// A mask that also hides the names of home folders. `folders` are where the session ran, which
    /// may have been under someone else's home.
    pub fn new<'a>(home: &'a str, folders: impl Iterator<Item = &'a str>) -> Self {
        Self { home_finder: Some(HomeFinder::new(home, folders)), ..Self::default() }
    }

    /// The number of different secrets that it has masked so far.
    pub fn secrets(&self) -> usize {
        self.masked_secrets().len()
    }

    /// True if it has masked the name of a home folder.
    pub fn hid_home(&self) -> bool {
        self.hid_home.load(Ordering::Relaxed)
    }

    /// Masks a text that is not JSON.
    pub fn text(&self, text: &str) -> String {
        let json = serde_json::Value::from(text).to_string();
        serde_json::from_slice(&self.apply(json.as_bytes())).unwrap_or_default()
    }

    /// Masks JSON, or lines of it.
    pub fn apply(&self, json: &[u8]) -> Vec<u8> {
        let mut findings = self.find_all(json);
        // Of two findings that start together, the longer one is used.
        findings.sort_by_key(|finding| (finding.range.start, Reverse(finding.range.end)));
        let mut masked = Vec::with_capacity(json.len());
        let mut done = 0;
        for Finding { range, kind } in findings {
            // A finding that overlaps the one before only makes that one's replacement cover more.
            if range.start >= done {
                masked.extend_from_slice(&json[done..range.start]);
                masked.extend_from_slice(kind.replacement().as_bytes());
                self.count(kind, &json[range.clone()]);
            }
            done = done.max(range.end);
        }
        masked.extend_from_slice(&json[done..]);
        masked
    }

    fn find_all(&self, json: &[u8]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for range in find_secrets(json) {
            findings.push(Finding { range, kind: FindingKind::Secret });
        }
        for lines in find_private_keys(json) {
            for (index, range) in lines.into_iter().enumerate() {
                let kind = if index == 0 { FindingKind::Secret } else { FindingKind::RestOfKey };
                findings.push(Finding { range, kind });
            }
        }
        if let Some(home_finder) = &self.home_finder {
            for range in home_finder.find(json) {
                findings.push(Finding { range, kind: FindingKind::HomeName });
            }
        }
        findings
    }

    fn count(&self, kind: FindingKind, found: &[u8]) {
        match kind {
            FindingKind::Secret => {
                self.masked_secrets().insert(found.to_vec());
            }
            FindingKind::RestOfKey => {}
            FindingKind::HomeName => self.hid_home.store(true, Ordering::Relaxed),
        }
    }

    fn masked_secrets(&self) -> MutexGuard<'_, HashSet<Vec<u8>>> {
        self.masked_secrets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FindingKind {
    fn replacement(&self) -> &'static str {
        match self {
            Self::Secret | Self::RestOfKey => MASKED,
            Self::HomeName => ANONYMOUS_NAME,
        }
    }
}
