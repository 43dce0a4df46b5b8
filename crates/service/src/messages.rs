//! What two tooltrails say to each other over a link.
//!
//! Invariant: a request or a field is only ever added, and a new field has a default, so that two
//! releases can do all that both know. The page's views are the exception. They are asked for only
//! if both sides have the same [`views_version`].

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tooltrail_core::Lang;
use tooltrail_core::event::{Millis, Quota};
use tooltrail_core::formats::Agent;
use tooltrail_core::model::log::HostFacts;
use tooltrail_core::other_machine::MachineLink;
use tooltrail_core::passage::Origin;
use tooltrail_core::search::{Query, Snippet};
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::usage_report::Tally;
use tooltrail_core::view::Location;
use tooltrail_core::view::usage::UsageQuery;
use tooltrail_core::workspace::Branch;
use tooltrail_page::assets;
use tooltrail_prices::OwnPrice;
use tooltrail_protocol::{Command, Reply};
use tooltrail_runtime::clock;

use crate::error::Error;
use crate::session::AgentReport;

/// What the near side says of itself in its greeting.
#[derive(Clone, Serialize, Deserialize)]
pub struct NearDetails {
    pub purpose: Purpose,
    /// The user's own prices, so that a model costs the same on each of their machines.
    #[serde(default)]
    pub prices: Vec<OwnPrice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// A surface follows the sessions, and can answer their asks.
    Surface,
    /// A command lists the sessions once.
    Command,
    /// The same, but the list also waits for what git says of each folder.
    CommandWithBranches,
}

#[derive(Serialize, Deserialize)]
pub struct FarDetails {
    pub home: String,
    pub views_version: String,
}

/// Two builds with the same version may have different pages, so the page itself is a part of it.
pub fn views_version() -> String {
    format!("{}-{:08x}", env!("CARGO_PKG_VERSION"), crc32fast::hash(assets::SCRIPT.as_bytes()))
}

/// A session is named by its id in the far side's list. Each comment names the replies.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// A [`ListUpdate`] at each change. `known` has the revision of each session that need not be sent.
    List { known: HashMap<String, u64> },
    /// The names that the user has given to sessions there. One `null`.
    Name { names: BTreeMap<String, String> },
    /// One [`FoundHits`].
    Search { query: Query, zone: Zone },
    /// One set of ids.
    Matching { query: Query, zone: Zone },
    /// For each session, its calls or the reason why it could not be read.
    Calls { query: Query, zone: Zone, expand: bool, lang: LangTag },
    /// One [`Tallies`].
    Usage { query: UsageQuery, zone: Zone },
    /// One `Result<(), Refusal>`.
    Send { session: String, command: Command, not_after: Millis, is_repeat: bool },
    /// One `Directions`.
    GoToAgent { session: String, lang: LangTag },
    /// A [`MirrorUpdate`] at each change. `known` is what has been copied already, by the file's key.
    Mirror { session: String, known: HashMap<String, Extent> },
    /// What the method of `SessionViews` with the same name gives.
    View { session: String, lang: LangTag, link: MachineLink, view: View },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    FollowOutline,
    FollowNewest,
    FollowAsked,
    Asked { is_masked: bool },
    Parts(Vec<String>),
    Find(String),
    Locate(Location),
    EntryNumbers(Vec<Option<Location>>),
    FirstUnseen(usize),
    MarkableBlocks,
    Usage(Zone),
    CommitFiles(String),
    FileHistory(String),
    Misfit { ask: String, replies: Vec<Reply> },
}

/// What a request ends with.
pub type Outcome = Result<(), Fault>;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The far side does not know the request.
    Unsupported,
    NotFound(String),
    Gone,
    Changed,
    InvalidQuery(String),
    Other(String),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::NotFound(id) => Self::NotFound(id),
            Error::Gone => Self::Gone,
            Error::Changed(_) => Self::Changed,
            Error::Store(tooltrail_store::Error::Query(why)) => Self::InvalidQuery(why),
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<tooltrail_link::Cancelled> for Fault {
    fn from(cancelled: tooltrail_link::Cancelled) -> Self {
        Self::Other(cancelled.to_string())
    }
}

/// A side that lacks a language uses English.
#[derive(Clone, Serialize, Deserialize)]
pub struct LangTag(String);

impl LangTag {
    pub fn of(lang: Lang) -> Self {
        Self(assets::tag(lang).to_owned())
    }

    pub fn lang(&self) -> Lang {
        Lang::from_locale(&self.0)
    }
}

/// The reader's time zone. A container often has no database of zones, so an offset comes last.
#[derive(Clone, Serialize, Deserialize)]
pub struct Zone(Vec<String>);

impl Zone {
    /// An empty name stands for this computer's zone.
    pub fn named(name: &str) -> Result<Self, Error> {
        Ok(Self(clock::names_of(&tooltrail_store::time_zone(name)?)))
    }

    /// The first of its names that this computer knows.
    pub fn name(self) -> String {
        self.0.into_iter().find(|name| clock::zone(name).is_some()).unwrap_or_default()
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ListUpdate {
    /// Each is a [`Listed`] with its revision. They are read one by one, so that the session of an
    /// agent which the near side does not know hides no other.
    pub written: Vec<(u64, Box<RawValue>)>,
    pub removed: Vec<String>,
    /// By folder. It is `None` if they have not changed.
    pub branches: Option<BTreeMap<String, Branch>>,
    /// True if, with this update, the near side has every session.
    pub is_complete: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub session: SessionSummary,
    pub waiting_since: Option<Millis>,
}

#[derive(Serialize, Deserialize)]
pub struct FoundHits {
    pub hits: Vec<FoundHit>,
    pub has_more: bool,
    pub counts: HashMap<String, usize>,
}

#[derive(Serialize, Deserialize)]
pub struct FoundHit {
    pub session: String,
    pub location: Option<Location>,
    pub origin: Origin,
    pub tool: String,
    pub failed: bool,
    pub is_sub_agent: bool,
    pub is_exact: bool,
    pub time: Millis,
    pub snippet: Snippet,
    pub highlights: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tallies {
    /// By the session's id.
    pub listed: HashMap<String, Vec<Tally>>,
    /// The sub-agents whose session is gone. Each is a [`Listed`].
    pub orphans: Vec<(Box<RawValue>, Vec<Tally>)>,
    pub models: BTreeSet<String>,
    /// Each comes after its agent's key.
    pub quotas: Vec<(String, Quota)>,
    pub price_date: Option<String>,
    pub is_complete: bool,
}

impl Tallies {
    /// Those of agents that this side does not know are left out.
    pub fn known_quotas(&self) -> Vec<(Agent, Quota)> {
        let all = self.quotas.iter();
        all.filter_map(|(agent, quota)| Some((Agent::named(agent)?, quota.clone()))).collect()
    }
}

/// The key of a session's own transcript. Those of its sub-agents are `session/NAME`.
pub const OWN_FILE: &str = "session";

/// The start of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    pub length: u64,
    /// CRC-32.
    pub checksum: u32,
}

impl Extent {
    pub fn of(bytes: &[u8]) -> Self {
        let mut extent = Self::default();
        extent.extend(bytes);
        extent
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        self.checksum = hasher.finalize();
        self.length += bytes.len() as u64;
    }
}

/// The bytes of its pieces are attached to it, one after the other.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MirrorUpdate {
    pub pieces: Vec<Piece>,
    pub removed: Vec<String>,
    pub facts: Vec<(String, HostFacts)>,
    /// Each side file's name and text.
    pub side_files: Vec<(String, String)>,
    /// It comes with the update that makes the copy whole. Nothing is shown before that.
    pub agent: Option<AgentReport>,
}

#[derive(Serialize, Deserialize)]
pub struct Piece {
    pub file: String,
    /// True if the file begins anew with this piece. Otherwise the piece is added to it.
    pub is_first: bool,
    pub length: usize,
}
