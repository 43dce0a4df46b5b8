//! What a machine and a hub say to each other, under `/api/hub`.
//!
//! Invariant: a field is only ever added, and a new one has a default. A machine and its hub are
//! upgraded at different times.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tooltrail_core::event::Millis;
use tooltrail_core::model::log::HostFacts;
use tooltrail_core::state::Status;
use tooltrail_protocol::{Command, Refusal};
use tooltrail_service::{AgentReport, Extent};

/// The name of a session's own transcript among its files.
pub const OWN_FILE: &str = "";
/// A hub takes no push of more than this, before or after it is decompressed.
pub const MAX_PUSH_BYTES: usize = 16 << 20;

/// The answer to `GET me`.
#[derive(Serialize, Deserialize)]
pub struct Welcome {
    pub member: String,
    pub is_send_only: bool,
    /// True if the token is from a sign-in, and so can make tokens for machines.
    pub makes_tokens: bool,
    pub retention_days: Option<u32>,
}

/// The answer to `GET sessions`: the fingerprint of each session that the token may write, by its id.
pub type Inventory = HashMap<String, String>;

/// The answer to `GET sessions/ID`. It is empty if the hub has no such session.
#[derive(Default, Serialize, Deserialize)]
pub struct HubCopy {
    /// The id of the machine that last sent it.
    pub machine: Option<String>,
    /// When it was last active, by the clock of that machine.
    #[serde(default)]
    pub updated: Millis,
    pub files: HashMap<String, Extent>,
    pub side_files: HashMap<String, Extent>,
}

/// The body of `POST sessions/ID`. The bytes of its pieces are attached, one after the other.
///
/// A push is applied whole or not at all, and applying it twice changes nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Push {
    pub source: Source,
    /// What the machine will compare with its own the next time. It is empty unless, with this push,
    /// the hub has all of a session that is at rest.
    pub fingerprint: String,
    /// When the session was last active, and the present moment, by the machine's clock.
    pub updated: Millis,
    pub now: Millis,
    pub pieces: Vec<Piece>,
    /// By the file's name.
    pub facts: Vec<(String, HostFacts)>,
    pub removed_files: Vec<String>,
    /// Each side file's name and text.
    pub side_files: Vec<(String, String)>,
    /// Its asks stay after its agent has ended, since they say what was decided.
    pub agent: Option<AgentReport>,
    /// It is `None` unless the agent has the session open.
    pub activity: Option<Activity>,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    /// Random ids, by which all that came from a machine or from a shared folder can be deleted.
    pub machine: String,
    pub share: String,
    pub machine_name: String,
    /// Such as `github.com/acme/shop`. It is `None` for a folder that has no remote.
    pub repository: Option<String>,
    pub folder_name: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Piece {
    pub file: String,
    /// What the file must be for the piece to be added. With `None`, the file begins anew.
    pub after: Option<Extent>,
    pub length: usize,
}

/// What the hub's list needs at once, before the session has been indexed again.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity {
    pub status: Option<Status>,
    pub waiting_since: Option<Millis>,
    pub is_open: bool,
}

/// The body of `POST poll`. It shows that the machine is online, and waits for [`Order`]s.
#[derive(Serialize, Deserialize)]
pub struct Poll {
    pub machine: String,
    pub takes_answers: bool,
    /// The folders that it still shares. Its sessions from any other have no live state any more.
    #[serde(default)]
    pub shares: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub id: i64,
    pub session: String,
    /// The member who gave it.
    pub member: String,
    pub command: Command,
}

/// The body of `POST orders/ID`.
pub type OrderOutcome = Result<(), Refusal>;

/// The body of `POST withdraw`. What came from there is deleted, and no more is taken from it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Withdrawal {
    Share(String),
    Machine(String),
}

#[derive(Serialize, Deserialize)]
pub struct Withdrawn {
    pub sessions: u64,
}
