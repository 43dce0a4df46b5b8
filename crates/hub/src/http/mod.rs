//! The hub's routes.
//!
//! Invariant: every request under `/api` has its token looked up in the database, so a revoked token
//! stops working on every node at once.

mod app;
mod authentication;
mod machines;
mod members;
mod metrics;
mod oidc;
mod pages;
mod rates;
mod responses;
mod server;
mod sign_in;

pub use oidc::OidcConfig;
pub use server::{Config, DEFAULT_PORT, Server};
