//! Tests of the whole view, on a backend in memory and with no real terminal.

mod answering;
mod frames;
mod harness;
mod navigation;
mod records;
mod sessions;
mod typing;
