//! Replaces what the searches find, and keeps count of it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::finding::{Finding, Found, MASKED, Secret, SecretKind};
use crate::homes::{ANONYMOUS_NAME, HomeFinder};
use crate::recurring::{KnownSecrets, RecurrenceFinder};
use crate::searched::Searched;

/// The default mask hides secrets, and leaves the names of home folders.
#[derive(Default)]
pub struct Mask {
    home_finder: Option<HomeFinder>,
    /// The secrets that have a replacement of their own.
    stand_ins: HashMap<Vec<u8>, &'static str>,
    known_secrets: Option<Arc<RecurrenceFinder>>,
    hid_home: AtomicBool,
    masked_secrets: Mutex<HashMap<Vec<u8>, SecretKind>>,
}

impl Mask {
    /// A mask that also hides the names of home folders. `folders` are where the session ran, which
    /// may have been under someone else's home.
    pub fn new<'a>(home: &'a str, folders: impl Iterator<Item = &'a str>) -> Self {
        Self { home_finder: Some(HomeFinder::new(home, folders)), ..Self::default() }
    }

    /// Also masks these secrets wherever they stand. Without them, a secret is found again only in
    /// the text in which it was recognised.
    pub fn knowing(self, secrets: KnownSecrets) -> Self {
        Self { known_secrets: RecurrenceFinder::new(secrets).map(Arc::new), ..self }
    }

    /// The default mask, which also masks what this finder finds.
    pub(crate) fn finding_again(known_secrets: Option<Arc<RecurrenceFinder>>) -> Self {
        Self { known_secrets, ..Self::default() }
    }

    /// Where one of `secrets` is masked, `stand_in` is written in its place.
    pub fn standing_in<'a>(
        mut self,
        stand_in: &'static str,
        secrets: impl Iterator<Item = &'a str>,
    ) -> Self {
        self.stand_ins.extend(secrets.map(|secret| (secret.as_bytes().to_vec(), stand_in)));
        self
    }

    /// The number of different secrets that it has masked so far.
    pub fn secrets(&self) -> usize {
        self.masked_secrets().len()
    }

    /// How many of those there are of each kind.
    pub fn secrets_by_kind(&self) -> BTreeMap<SecretKind, usize> {
        let mut counts = BTreeMap::new();
        for kind in self.masked_secrets().values() {
            *counts.entry(*kind).or_default() += 1;
        }
        counts
    }

    /// True if it has masked the name of a home folder.
    pub fn hid_home(&self) -> bool {
        self.hid_home.load(Ordering::Relaxed)
    }

    /// Masks a text that need not be JSON.
    pub fn text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.apply_to(Searched::text(text))).into_owned()
    }

    /// Masks JSON, or lines of it.
    pub fn apply(&self, json: &[u8]) -> Vec<u8> {
        self.apply_to(Searched::json(json.to_vec()))
    }

    pub fn apply_to(&self, searched: Searched) -> Vec<u8> {
        let (source, findings) = self.find_all(searched);
        self.replace(&source, findings)
    }

    /// The parts of a text that it would mask as secrets, as they are written there.
    pub fn secrets_in(&self, searched: Searched) -> Vec<String> {
        let (source, mut findings) = self.find_all(searched);
        findings.retain(|finding| !matches!(finding.found, Found::HomeName));
        let texts = findings.into_iter().map(|it| String::from_utf8_lossy(&source[it.range]));
        texts.filter(|text| !text.contains(MASKED)).map(String::from).collect()
    }

    fn find_all(&self, searched: Searched) -> (Vec<u8>, Vec<Finding>) {
        let mut own_secrets = KnownSecrets::default();
        own_secrets.learn(&searched);
        let own_secrets = RecurrenceFinder::new(own_secrets);
        let Searched { source, mut findings, find } = searched;
        for recurrences in self.known_secrets.as_deref().into_iter().chain(&own_secrets) {
            findings.extend(find(&source, &|_, text| recurrences.find(text)));
        }
        if let Some(home_finder) = &self.home_finder {
            for range in home_finder.find(&source) {
                findings.push(Finding { range, found: Found::HomeName });
            }
        }
        (source, findings)
    }

    fn replace(&self, source: &[u8], mut findings: Vec<Finding>) -> Vec<u8> {
        // Of two findings that start together, the longer one is used.
        findings.sort_by_key(|Finding { range, found }| {
            let kind = if let Found::Secret(secret) = found { Some(secret.kind) } else { None };
            (range.start, Reverse(range.end), kind.is_none(), kind)
        });
        let mut masked = Vec::with_capacity(source.len());
        let mut done = 0;
        for Finding { range, found } in findings {
            // A finding that overlaps the one before only makes that one's replacement cover more.
            if range.start >= done {
                masked.extend_from_slice(&source[done..range.start]);
                let replacement = match &found {
                    Found::Secret(secret) => self.stand_ins.get(&secret.value).unwrap_or(&MASKED),
                    Found::Remainder | Found::KeyLine(_) => MASKED,
                    Found::HomeName => ANONYMOUS_NAME,
                };
                masked.extend_from_slice(replacement.as_bytes());
                self.count(found);
            }
            done = done.max(range.end);
        }
        masked.extend_from_slice(&source[done..]);
        masked
    }

    fn count(&self, found: Found) {
        match found {
            Found::Secret(Secret { kind, value }) => {
                let mut secrets = self.masked_secrets();
                let counted_kind = secrets.entry(value).or_insert(kind);
                *counted_kind = kind.min(*counted_kind);
            }
            Found::Remainder | Found::KeyLine(_) => {}
            Found::HomeName => self.hid_home.store(true, Ordering::Relaxed),
        }
    }

    fn masked_secrets(&self) -> MutexGuard<'_, HashMap<Vec<u8>, SecretKind>> {
        self.masked_secrets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
