//! Masks secrets in a transcript's own text, before it is read.
//!
//! Everything in an export is then made from masked text. Masking the views
//! would miss a secret that a label had cut short, or a highlighter had split.
//!
//! Invariant: the text stays the same JSON, with the same number of lines in each string.

mod homes;
mod mask;
mod scan;
mod secrets;

pub use mask::Mask;
