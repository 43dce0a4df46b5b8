//! The bridge on a backend in memory. `web/tests/telegram` has the tests of the real binary.

mod bot_api;
mod fixture;
mod results;
mod running;
mod support;
mod timers;
