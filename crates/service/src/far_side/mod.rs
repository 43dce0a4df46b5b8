//! Answers the requests of a tooltrail on another machine, from a local backend.
//!
//! Invariant: it serves only this machine's own sessions, so machines that name each other form no loop.

mod commands;
mod handler;
mod list;
mod mirror;
mod queries;
mod views;

pub use handler::serve_link;
