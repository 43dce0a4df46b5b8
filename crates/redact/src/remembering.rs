//! Masks texts that come one after another, with no end at which all their secrets are known.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::finding::Secret;
use crate::mask::Mask;
use crate::recurring::{KnownSecrets, RecurrenceFinder};
use crate::searched::Searched;

/// The most that the remembered secrets may take together. A longer secret is not remembered.
const MAX_REMEMBERED_BYTES: usize = 64 << 10;

/// Masks as the default [`Mask`] does, and also the strong secrets of the texts that it masked before.
#[derive(Default)]
pub struct RememberingMask(Mutex<Memory>);

#[derive(Default)]
struct Memory {
    /// The one that was recognised longest ago is first, and is the first to be forgotten.
    secrets: VecDeque<Secret>,
    bytes: usize,
    finder: Option<Arc<RecurrenceFinder>>,
}

impl RememberingMask {
    pub fn apply_to(&self, searched: Searched) -> Vec<u8> {
        let mut found = KnownSecrets::default();
        found.learn(&searched);
        let mut memory = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mask = Mask::finding_again(memory.finder.clone());
        memory.add(found);
        drop(memory);
        mask.apply_to(searched)
    }
}

impl Memory {
    fn add(&mut self, found: KnownSecrets) {
        let mut has_changed = false;
        for secret in found.into_secrets() {
            if let Some(index) = self.secrets.iter().position(|known| known.value == secret.value) {
                self.secrets.remove(index);
                self.secrets.push_back(secret);
            } else if secret.value.len() <= MAX_REMEMBERED_BYTES {
                self.add_new(secret);
                has_changed = true;
            }
        }
        if has_changed {
            let known = KnownSecrets::of(self.secrets.iter().cloned());
            self.finder = RecurrenceFinder::new(known).map(Arc::new);
        }
    }

    fn add_new(&mut self, secret: Secret) {
        self.bytes += secret.value.len();
        self.secrets.push_back(secret);
        while self.bytes > MAX_REMEMBERED_BYTES
            && let Some(oldest) = self.secrets.pop_front()
        {
            self.bytes -= oldest.value.len();
        }
    }
}
