//! The page's token.

use std::{fs, io};

use tooltrail_engine::Error;
use tooltrail_engine::places::{self, Place};

const TOKEN_BYTES: usize = 24;

/// The token is kept, so that an open page outlives a restart.
pub fn get() -> Result<String, Error> {
    let path = Place::State.file("token");
    let is_whole = |token: &String| {
        token.len() == TOKEN_BYTES * 2 && token.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let stored =
        || fs::read_to_string(&path).ok().map(|text| text.trim().to_owned()).filter(is_whole);
    if let Some(token) = stored() {
        return Ok(token);
    }
    let mut bytes = [0; TOKEN_BYTES];
    getrandom::fill(&mut bytes).map_err(|error| Error::Write {
        path: path.clone(),
        cause: io::Error::other(error.to_string()),
    })?;
    let token: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    // Of two that start together, the first to write wins. A damaged file is replaced.
    _ = places::draft(&path, &token).map(|file| file.persist_noclobber(&path));
    stored().map_or_else(|| places::write_private(&path, &token).map(|()| token), Ok)
}
