//! One call as a card.
//!
//! Invariant: a card depends only on its call's state, input and output. A
//! missing or mistyped field leaves that part empty, and never hides the call.

mod agent;
mod arguments;
mod build;
mod card;
mod checks;
mod code;
mod commands;
mod content;
mod edits;
mod footer;
mod generic;
mod gist;
mod losses;
mod mcp;
pub mod menu;
mod passwords;
mod plan;
mod questions;
mod search;
mod source;
mod tense;
mod todo;

pub use card::{Card, CardBody, Controls, Footer, Head};
pub use content::{
    Cell, CheckFailure, Choice, FileDiff, FormField, Hit, Plan, Question, Todo, TodoState,
};
pub use gist::gist;
