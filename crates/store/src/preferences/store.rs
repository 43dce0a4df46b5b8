//! The trait that every store of preferences implements.

use std::sync::Arc;

use tooltrail_core::sidebar::preferences::Preferences;
use tooltrail_protocol::Principal;

use crate::error::Error;

/// Invariant: one person never sees or changes another's preferences.
pub trait PreferenceStore: Send + Sync {
    /// Someone who has chosen nothing has the default preferences.
    fn load(&self, principal: &Principal) -> Result<Arc<Preferences>, Error>;

    /// Applies `change` to the preferences as they then are, so that two writers lose nothing.
    fn update(
        &self,
        principal: &Principal,
        change: Box<dyn FnOnce(&mut Preferences) + '_>,
    ) -> Result<(), Error>;
}
