//! The tests of masking.

mod corpus;
mod forms;
mod masking;
mod samples;
