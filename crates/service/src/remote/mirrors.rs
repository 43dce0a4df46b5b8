//! The sessions of another machine that have been copied here, or are being copied.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tooltrail_core::usage::PriceList;
use tooltrail_machine::MemoryMachine;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::{Waker, lock};
use tooltrail_store::PreferenceStore;

use super::link::Link;
use super::mirror::Mirror;
use crate::error::Error;
use crate::local::{OpenSessions, Troubles};
use crate::session::{LoadedSession, SharedSession};

/// A copy that is not whole yet is given up if nobody has asked for it for this long.
const GIVEN_UP_AFTER: Duration = Duration::from_secs(30);

pub struct Mirrors {
    link: Arc<Link>,
    prices: Arc<dyn PriceList>,
    preferences: Arc<dyn PreferenceStore>,
    on_loaded: Waker,
    /// Each has the time when it was last asked for.
    loading: Mutex<HashMap<SessionKey, (Arc<Mirror>, Instant)>>,
    open: OpenSessions,
}

impl Mirrors {
    /// `on_loaded` is called when a copy has become whole, or has failed.
    pub fn new(
        link: Arc<Link>,
        prices: Arc<dyn PriceList>,
        preferences: Arc<dyn PreferenceStore>,
        troubles: Troubles,
        on_loaded: Waker,
    ) -> Self {
        let open = OpenSessions::new(&MemoryMachine::default(), troubles);
        Self { link, prices, preferences, on_loaded, loading: Mutex::default(), open }
    }

    pub fn open(&self, key: &SessionKey) -> Result<Arc<SharedSession>, Error> {
        self.open.get_or_load(key, || self.load(key))
    }

    /// A session that its caller refreshes. Until the copy is whole, it fails with [`Error::Loading`].
    pub fn load(&self, key: &SessionKey) -> Result<LoadedSession, Error> {
        self.link.connected()?;
        let mut loading = lock(&self.loading);
        let (mirror, last_wanted) = loading.entry(key.clone()).or_insert_with(|| {
            let mirror = Mirror::start(self.link.clone(), key.to_string(), self.on_loaded.clone());
            (Arc::new(mirror), Instant::now())
        });
        *last_wanted = Instant::now();
        let mirror = mirror.clone();
        let outcome =
            mirror.first_outcome().ok_or_else(|| Error::Loading(self.link.name.clone()))?;
        loading.remove(key);
        drop(loading);
        outcome?;
        Ok(LoadedSession::of_mirror(mirror, self.prices.clone())?
            .named_by(self.preferences.clone()))
    }

    pub fn give_up_unwanted(&self) {
        let is_unwanted = |_: &_, (_, wanted): &mut (_, Instant)| wanted.elapsed() > GIVEN_UP_AFTER;
        // Dropping one waits for its thread, so that is done without the lock.
        let _unwanted: Vec<_> = lock(&self.loading).extract_if(is_unwanted).collect();
    }
}
