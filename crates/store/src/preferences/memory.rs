//! Preferences that last as long as the process.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tooltrail_core::sidebar::preferences::Preferences;
use tooltrail_protocol::Principal;
use tooltrail_runtime::lock;

use super::store::PreferenceStore;
use crate::error::Error;

#[derive(Default)]
pub struct MemoryPreferences(Mutex<HashMap<Principal, Arc<Preferences>>>);

impl PreferenceStore for MemoryPreferences {
    fn load(&self, principal: &Principal) -> Result<Arc<Preferences>, Error> {
        Ok(lock(&self.0).get(principal).cloned().unwrap_or_default())
    }

    fn update(
        &self,
        principal: &Principal,
        change: Box<dyn FnOnce(&mut Preferences) + '_>,
    ) -> Result<(), Error> {
        change(Arc::make_mut(lock(&self.0).entry(principal.clone()).or_default()));
        Ok(())
    }
}
