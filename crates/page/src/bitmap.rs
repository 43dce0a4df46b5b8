//! The only kind of image that reaches the page.
//!
//! Invariant: the type that a transcript claims is not trusted, because an SVG can hold a script.

use serde::de::{Deserialize, Deserializer, Error as _};

/// A browser tells the kinds of bitmap apart by their bytes, so one type serves for all.
const URL_START: &str = "data:image/png;base64,";
/// How PNG, JPEG, GIF and WebP files start, in base64.
const SIGNATURES: [&str; 4] = ["iVBOR", "/9j/", "R0lGOD", "UklGR"];

/// Returns `None` unless `data` is a bitmap in base64.
pub fn url(data: &str) -> Option<String> {
    let is_bitmap = SIGNATURES.iter().any(|signature| data.starts_with(signature));
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(&byte);
    (is_bitmap && data.bytes().all(is_base64)).then(|| format!("{URL_START}{data}"))
}

/// Reads the address of an image that another machine has sent.
pub fn checked_url<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let received = String::deserialize(input)?;
    received.strip_prefix(URL_START).and_then(url).ok_or(D::Error::custom("an image is no bitmap"))
}
