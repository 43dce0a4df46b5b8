//! Tests of the real binary.

mod corpus;
mod errors;
mod finding;
mod following;
mod harness;
mod printing;
