//! What is stored of a session for lists. It is made again by each release.

use serde::{Deserialize, Serialize};
use tooltrail_core::sidebar::SessionSummary;

use crate::stores::Head;

pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub struct StoredSummary {
    pub session: SessionSummary,
    /// Each transcript's id, and its head when it was indexed. The session's own comes first.
    pub transcripts: Vec<(String, Head)>,
}
