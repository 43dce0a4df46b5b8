//! The usage that an agent keeps in a file beside its transcript.

use serde::{Deserialize, Serialize};
use tooltrail_protocol::Millis;

use super::tokens::Tokens;

/// One response, or the sum of a whole session's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SideUsage {
    pub model: String,
    /// It is `None` if only the model is known.
    pub tokens: Option<Tokens>,
    /// The cost that the agent recorded, in millionths of a dollar.
    pub micro_dollars: Option<u64>,
    pub time: Option<Millis>,
    /// How many of the transcript's records came before its request, if that is known.
    pub records_before: Option<usize>,
}
