//! Acts on what the user sends: taps, answers, prompts and commands.

mod acknowledger;
mod agent_commands;
mod chat_commands;
mod context;
mod destination;
mod handler;
mod polling;
mod stale;

pub use handler::UpdateHandler;
pub use polling::start_polling;
