//! pi, and Prime Agent, which is built on it and writes the same format.

mod discovery;
mod extension;
mod helper;

use tooltrail_core::formats::Agent;

use crate::integration::{Integration, PresenceSource};

pub(super) const INTEGRATION: Integration = Integration {
    presence: PresenceSource::ProcessName("pi"),
    hooks: Some(&extension::Extension),
    ..Integration::new(Agent::Pi, &discovery::Pi)
};
