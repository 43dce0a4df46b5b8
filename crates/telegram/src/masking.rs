//! Hides the secrets in what is sent.
//!
//! The home folder's name is kept, since the user must see the path that they allow.

use std::sync::LazyLock;

use tooltrail_redact::{RememberingMask, Searched};

/// A process has one chat, so a secret is remembered across its sessions and its bridge's restarts.
static MASK: LazyLock<RememberingMask> = LazyLock::new(RememberingMask::default);

pub fn masked(text: &str) -> String {
    String::from_utf8_lossy(&MASK.apply_to(Searched::text(text))).into_owned()
}

/// For JSON, in which a key such as `password` shows that its value is a secret.
pub fn masked_json(json: &str) -> String {
    String::from_utf8_lossy(&MASK.apply_to(Searched::json(json.into()))).into_owned()
}
