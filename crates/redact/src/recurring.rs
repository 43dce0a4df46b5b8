//! Finds a secret again where nothing around it shows that it is one.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::finding::{Finding, Found, Secret, SecretKind};
use crate::searched::Searched;
use crate::secrets::is_strong;

/// A shorter secret is found only as a whole word.
const MIN_BYTES_INSIDE_WORD: usize = 16;
/// A search can read this far ahead of each match, so a longer secret is looked for in pieces.
const MAX_PIECE_BYTES: usize = 256;
/// A key's last line can be short enough to be a word.
const MIN_KEY_LINE_BYTES: usize = 12;

/// The secrets in some texts that could not be ordinary words, and so are safe to mask anywhere.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct KnownSecrets(BTreeMap<Vec<u8>, SecretKind>);

impl KnownSecrets {
    pub(crate) fn of(secrets: impl Iterator<Item = Secret>) -> Self {
        Self(secrets.map(|Secret { kind, value }| (value, kind)).collect())
    }

    pub(crate) fn into_secrets(self) -> impl Iterator<Item = Secret> {
        self.0.into_iter().map(|(value, kind)| Secret { kind, value })
    }

    pub fn learn(&mut self, searched: &Searched) {
        for finding in &searched.findings {
            let (kind, value) = match &finding.found {
                // Private keys of one type start alike, so only their later lines are learnt.
                Found::Secret(Secret { kind: SecretKind::PrivateKey, .. }) => continue,
                Found::KeyLine(line) if line.len() >= MIN_KEY_LINE_BYTES => {
                    (SecretKind::PrivateKey, line)
                }
                Found::Secret(Secret { kind, value }) if is_strong(value) => (*kind, value),
                Found::Secret(_) | Found::KeyLine(_) | Found::Remainder | Found::HomeName => {
                    continue;
                }
            };
            let known_kind = self.0.entry(value.clone()).or_insert(kind);
            *known_kind = kind.min(*known_kind);
        }
    }
}

pub struct RecurrenceFinder {
    automaton: AhoCorasick,
    /// What each of the automaton's patterns is.
    meanings: Vec<Found>,
}

impl RecurrenceFinder {
    /// Returns `None` if there is nothing to look for.
    pub fn new(known: KnownSecrets) -> Option<Self> {
        let mut patterns = Vec::new();
        let mut meanings = Vec::new();
        for (value, kind) in known.0 {
            if value.len() > MAX_PIECE_BYTES {
                let length = value.len().div_ceil(value.len().div_ceil(MAX_PIECE_BYTES));
                let pieces = value.chunks(length).chain(value.rchunks(length).take(1));
                for piece in pieces.filter(|piece| piece.len() == length) {
                    patterns.push(piece.to_vec());
                    meanings.push(Found::Remainder);
                }
                continue;
            }
            if kind == SecretKind::PrivateKey {
                meanings.push(Found::KeyLine(value.clone()));
                patterns.push(value);
                continue;
            }
            for spelling in [percent_encoded(&value), value.clone()] {
                patterns.push(spelling);
                meanings.push(Found::Secret(Secret { kind, value: value.clone() }));
            }
        }
        if patterns.is_empty() {
            return None;
        }
        let automaton = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(patterns)
            .expect("fewer than two billion bytes of secrets");
        Some(Self { automaton, meanings })
    }

    pub fn find(&self, text: &[u8]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for found in self.automaton.find_iter(text) {
            let neighbours = [text[..found.start()].last(), text.get(found.end())];
            let is_inside_word = neighbours.into_iter().flatten().any(u8::is_ascii_alphanumeric);
            let meaning = &self.meanings[found.pattern()];
            // A public key repeats a part of its private key, in the middle of its own line.
            let may_be_inside_word =
                found.len() >= MIN_BYTES_INSIDE_WORD && !matches!(meaning, Found::KeyLine(_));
            if !is_inside_word || may_be_inside_word {
                findings.push(Finding { range: found.range(), found: meaning.clone() });
            }
        }
        findings
    }
}

/// The secret as it is written in a URL.
fn percent_encoded(value: &[u8]) -> Vec<u8> {
    let mut encoded = Vec::new();
    for &byte in value {
        if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
            encoded.push(byte);
        } else {
            encoded.extend_from_slice(format!("%{byte:02X}").as_bytes());
        }
    }
    encoded
}
