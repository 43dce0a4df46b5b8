//! Codex.

mod discovery;
mod driver;
mod messages;
mod parts;
mod requests;
mod rpc;
mod threads;

use std::path::Path;

use tooltrail_core::formats::Agent;

use crate::integration::{Integration, PresenceSource};
use crate::presences::Presences;

pub(super) const INTEGRATION: Integration = Integration {
    presence: PresenceSource::Records(read_presences),
    driver: Some(driver::start),
    ..Integration::new(Agent::Codex, &discovery::Codex)
};

/// Codex holds a lock on a file for each thread that it has loaded.
fn read_presences(home: &Path, presences: &mut Presences) {
    presences.add_lock_files(&home.join("thread-writer-locks"));
}
