//! The tests of masking.

mod forms;
mod masking;
mod samples;
