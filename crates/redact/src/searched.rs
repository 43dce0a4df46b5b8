//! A text together with the secrets that the rules found in it.

use crate::finding::Finding;
use crate::json::{Search, find_in_json, find_in_text};
use crate::secrets::find_secrets;

/// Searching is the slow part of masking. It is a step of its own, so that the texts of a session can
/// all be searched before any is masked, and each only once.
pub struct Searched {
    pub(crate) source: Vec<u8>,
    pub(crate) findings: Vec<Finding>,
    /// The way in which the source is read.
    pub(crate) find: fn(&[u8], Search<'_>) -> Vec<Finding>,
}

impl Searched {
    /// Searches JSON, or lines of it.
    pub fn json(source: Vec<u8>) -> Self {
        Self { findings: find_in_json(&source, &find_secrets), source, find: find_in_json }
    }

    /// Searches a text that need not be JSON.
    pub fn text(text: &str) -> Self {
        let source = text.as_bytes().to_vec();
        Self { findings: find_in_text(&source, &find_secrets), source, find: find_in_text }
    }

    pub fn source(&self) -> &[u8] {
        &self.source
    }
}
