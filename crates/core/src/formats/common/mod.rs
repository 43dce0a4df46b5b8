//! What the readers of several formats share.

mod errors;
pub mod given_answer;
pub mod markup;
pub mod pairs;
pub mod question;
pub mod stream;
mod times;
pub mod unknown;

pub use errors::{error_text, fail_turn};
pub use times::{emit_time, time};
