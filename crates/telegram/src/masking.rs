//! Hides the secrets in what is sent.
//!
//! The home folder's name is kept, since the user must see the path that they allow.

use tooltrail_redact::Mask;

pub fn masked(text: &str) -> String {
    Mask::default().text(text)
}

/// For JSON, in which a key such as `password` shows that its value is a secret.
pub fn masked_json(json: &str) -> String {
    String::from_utf8_lossy(&Mask::default().apply(json.as_bytes())).into_owned()
}
