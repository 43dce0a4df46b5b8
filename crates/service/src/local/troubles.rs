//! What has gone wrong in the background, and is still wrong.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use tooltrail_runtime::{Waker, lock};

/// Clones share the same troubles.
#[derive(Clone)]
pub struct Troubles {
    by_source: Arc<Mutex<BTreeMap<String, String>>>,
    on_change: Waker,
}

impl Troubles {
    pub fn new(on_change: Waker) -> Self {
        Self { by_source: Arc::default(), on_change }
    }

    /// Replaces what `source` has reported. `None` says that all is well there again.
    pub fn set(&self, source: &str, trouble: Option<String>) {
        let before = match trouble.clone() {
            Some(trouble) => lock(&self.by_source).insert(source.to_owned(), trouble),
            None => lock(&self.by_source).remove(source),
        };
        if before != trouble {
            (self.on_change)();
        }
    }

    pub fn first(&self) -> Option<String> {
        lock(&self.by_source).values().next().cloned()
    }
}
