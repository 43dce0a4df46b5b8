//! Which usage is asked for, and how it is grouped.

use serde::{Deserialize, Serialize};

use crate::formats::Agent;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum UsageGrouping {
    #[default]
    Day,
    /// A week starts on Monday.
    Week,
    Month,
    Session,
    Project,
    Model,
    Agent,
    /// Only a hub has several people, so it is not among [`ALL`](Self::ALL).
    Person,
}

/// A filter that is empty lets everything through.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(default)]
pub struct UsageQuery {
    pub by: UsageGrouping,
    pub agent: Option<Agent>,
    /// It matches as the folder of a search does.
    pub folder: String,
    /// The whole path of one workspace.
    pub project: String,
    /// A model's whole name or, if no model has that name, a part of the names.
    pub model: String,
    /// Each is a date, an exact time, or an age such as `3d`.
    pub since: String,
    pub until: String,
    /// The zone in which days begin, such as `Asia/Tokyo`. It is this computer's if it is empty.
    pub timezone: String,
    /// The most rows: the latest periods, or else the costliest.
    pub limit: Option<usize>,
}

impl UsageQuery {
    /// All that each session has ever used.
    pub fn by_session() -> Self {
        Self { by: UsageGrouping::Session, ..Self::default() }
    }
}

impl UsageGrouping {
    pub const ALL: [Self; 7] = [
        Self::Day,
        Self::Week,
        Self::Month,
        Self::Session,
        Self::Project,
        Self::Model,
        Self::Agent,
    ];

    /// Its name in JSON, on the command line and among the words.
    pub fn key(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Session => "session",
            Self::Project => "project",
            Self::Model => "model",
            Self::Agent => "agent",
            Self::Person => "person",
        }
    }
}
