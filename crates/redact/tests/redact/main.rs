//! The tests of masking.

mod commands;
mod corpus;
mod forms;
mod masking;
mod properties;
mod samples;
