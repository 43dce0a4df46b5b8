//! Each member's preferences.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use tooltrail_core::sidebar::preferences::Preferences;
use tooltrail_protocol::Principal;
use tooltrail_runtime::{Subscription, lock};
use tooltrail_store::PreferenceStore;

use crate::database::{Change, Database};
use crate::error::Error;

/// No member can make their own row grow without end.
const MAX_BYTES: usize = 8 << 20;

/// A change removes the slot, so what was being read for it at that moment is never given to a later caller.
type Slots = Mutex<HashMap<String, Arc<OnceLock<Arc<Preferences>>>>>;

pub struct PostgresPreferences {
    database: Database,
    slots: Arc<Slots>,
    _subscription: Subscription,
}

impl PostgresPreferences {
    pub fn new(database: Database) -> Self {
        let slots = Arc::new(Slots::default());
        let emptied = slots.clone();
        let _subscription = database.subscribe(move |change| match change {
            Change::Preferences(member) => drop(lock(&emptied).remove(&member)),
            Change::Anything => lock(&emptied).clear(),
            Change::Session(_) | Change::Tokens | Change::Order(_) | Change::Outcome(_) => {}
        });
        Self { database, slots, _subscription }
    }

    fn read(&self, member: &str) -> Result<Preferences, Error> {
        let row = self
            .database
            .query_first("select json from preferences where member = $1", &[&member])?;
        Ok(row.map(|row| serde_json::from_str(row.get(0))).transpose()?.unwrap_or_default())
    }
}

/// No member has the empty name.
fn name_of(principal: &Principal) -> &str {
    match principal {
        Principal::Owner => "",
        Principal::Member(name) => name,
    }
}

impl PreferenceStore for PostgresPreferences {
    fn load(&self, principal: &Principal) -> Result<Arc<Preferences>, tooltrail_store::Error> {
        let member = name_of(principal);
        let slot = lock(&self.slots).entry(member.to_owned()).or_default().clone();
        if let Some(preferences) = slot.get() {
            return Ok(preferences.clone());
        }
        let preferences = self.read(member)?;
        Ok(slot.get_or_init(|| Arc::new(preferences)).clone())
    }

    fn update(
        &self,
        principal: &Principal,
        change: Box<dyn FnOnce(&mut Preferences) + '_>,
    ) -> Result<(), tooltrail_store::Error> {
        let member = name_of(principal);
        Ok(self.database.write(|writing| {
            // This also locks the row.
            let row = writing.sql.query_one(
                "insert into preferences values ($1, '{}') on conflict (member) do update set member = $1 returning json",
                &[&member],
            )?;
            let mut preferences = serde_json::from_str(row.get(0))?;
            change(&mut preferences);
            let json = serde_json::to_string(&preferences)?;
            if json.len() > MAX_BYTES.max(row.get::<_, &str>(0).len()) {
                return Err(Error::TooLarge("a member's preferences may have 8 MB".to_owned()));
            }
            writing.sql.execute("update preferences set json = $2 where member = $1", &[&member, &json])?;
            writing.announce(Change::Preferences(member.to_owned()));
            Ok(())
        })?)
    }
}
