//! Masks secrets in a transcript's own text, before it is read.
//!
//! Everything in an export is then made from masked text. Masking the views
//! would miss a secret that a label had cut short, or a highlighter had split.
//!
//! Invariants:
//! - The text stays the same JSON, with the same number of lines in each string.
//! - A mask covers a value, and never the code that follows it.
//! - The time that it takes is linear in the length of the text.
//!
//! `rules/gitleaks.toml` is the default configuration of [gitleaks](https://github.com/gitleaks/gitleaks),
//! unchanged. It is under the MIT licence in `rules/LICENSE-gitleaks`.

mod decoded;
mod finding;
mod homes;
mod json;
mod mask;
mod recurring;
mod remembering;
mod scan;
mod searched;
mod secrets;

pub use finding::{MASKED, SecretKind};
pub use mask::Mask;
pub use recurring::KnownSecrets;
pub use remembering::RememberingMask;
pub use searched::Searched;
