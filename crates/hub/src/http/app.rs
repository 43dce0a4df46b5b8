//! What every handler shares.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use tokio::sync::Semaphore;

use super::oidc::Provider;
use super::pages::Pages;
use super::rates::Rates;
use crate::node::Node;

/// A push is held in memory whole, so only this many are stored at once.
pub const PUSHES_AT_ONCE: usize = 6;

pub struct App {
    pub node: Arc<Node>,
    pub pages: Pages,
    pub rates: Rates,
    pub pushing: Semaphore,
    pub provider: Option<Provider>,
    pub counts: Counts,
}

/// What this node has done since it started.
#[derive(Default)]
pub struct Counts {
    /// By the first digit of the status.
    pub responses: [AtomicU64; 6],
    pub pushes: AtomicU64,
    pub pushed_bytes: AtomicU64,
    pub push_micros: AtomicU64,
}
