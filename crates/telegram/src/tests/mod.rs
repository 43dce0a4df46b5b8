//! The bridge on a backend in memory. `web/tests/telegram` has the tests of the real binary.

mod asks;
mod bot_api;
mod fixture;
mod inbound;
mod outbox;
mod restarts;
mod results;
mod running;
mod running_fixture;
mod support;
mod timers;
mod verdicts;
