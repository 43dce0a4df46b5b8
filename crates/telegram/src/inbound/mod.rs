//! Acts on what the user sends: taps, answers, prompts and commands.

mod acknowledger;
mod agent_commands;
mod chat_commands;
mod context;
mod handler;
mod polling;

pub use handler::UpdateHandler;
pub use polling::start_polling;
