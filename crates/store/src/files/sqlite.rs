//! Addresses for SQLite.

use std::path::Path;

/// The URI of a database. An immutable one is read without any lock, journal or log.
pub fn sqlite_uri(path: &Path, is_immutable: bool) -> String {
    let name = path.to_string_lossy().replace('%', "%25").replace('?', "%3F").replace('#', "%23");
    format!("file:{name}?immutable={}", u8::from(is_immutable))
}
