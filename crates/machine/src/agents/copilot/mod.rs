//! Copilot CLI.

mod discovery;
mod presence;
mod workspace;

use tooltrail_core::formats::Agent;

use crate::integration::{Integration, PresenceSource};

pub(super) const INTEGRATION: Integration = Integration {
    presence: PresenceSource::Records(presence::read),
    ..Integration::new(Agent::Copilot, &discovery::Copilot)
};
