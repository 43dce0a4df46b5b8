//! Codex.

mod daemon;
mod discovery;
mod driver;
mod follow_ups;
mod mcp;
mod messages;
mod parts;
mod presence;
mod questions;
mod requests;
mod rpc;
mod threads;
mod turn;

use tooltrail_core::formats::Agent;

use crate::integration::{Integration, PresenceSource};

pub(super) const INTEGRATION: Integration = Integration {
    presence: PresenceSource::Records(presence::read),
    driver: Some(driver::start),
    ..Integration::new(Agent::Codex, &discovery::Codex)
};
