//! The choice of a person and a repository on a hub.

use serde::{Deserialize, Serialize};

use super::SessionSummary;

/// The sessions that a member looks at. Their sidebar, digest, search and usage have only these.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(default)]
pub struct TeamFilter {
    pub person: Option<String>,
    pub repository: Option<String>,
}

impl TeamFilter {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn admits(&self, session: &SessionSummary) -> bool {
        self.person.as_deref().is_none_or(|person| session.owner.as_deref() == Some(person))
            && self.repository.as_ref().is_none_or(|repository| session.workspace == *repository)
    }
}
