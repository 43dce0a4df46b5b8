//! Tests of the real binary.

mod corpus;
mod errors;
mod exporting;
mod finding;
mod following;
mod harness;
mod printing;
mod serving;
