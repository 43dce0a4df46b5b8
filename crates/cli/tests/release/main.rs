//! Holds the real binary to what release 0.1.0 does, since programs are written against that.
//!
//! These tests allow additions, and use no crate of this workspace. If one fails, mend the
//! program and leave the expectation as it is.

#[path = "../cli/harness.rs"]
#[allow(dead_code, reason = "the other test target uses the rest")]
mod harness;
#[path = "../cli/pty.rs"]
#[allow(dead_code, reason = "the other test target uses the rest")]
mod pty;

mod api;
mod command_line;
mod environment;
mod hooks;
mod json_output;
mod samples;
mod server;
mod shapes;
mod stored;
mod support;
mod telegram;
