//! Files that only the user may read: the token, and the page that passes it to a browser.

use std::fs;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy as _;
use tempfile::NamedTempFile;

use crate::Error;

const TOKEN_BYTES: usize = 24;

fn path_of(name: &str) -> Result<PathBuf, Error> {
    let failed = |error| Error::Private { path: name.into(), cause: io::Error::other(error) };
    let folders = etcetera::choose_base_strategy().map_err(failed)?;
    Ok(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("tooltrail").join(name))
}

/// A temporary file is created for the user alone, and keeps that when it is renamed.
fn draft(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    Ok(file)
}

pub fn write(name: &str, text: &str) -> Result<PathBuf, Error> {
    let path = path_of(name)?;
    match draft(&path, text).and_then(|file| Ok(file.persist(&path)?)) {
        Ok(_) => Ok(path),
        Err(cause) => Err(Error::Private { path, cause }),
    }
}

/// The token is kept, so that an open page outlives a restart.
pub fn token() -> Result<String, Error> {
    let path = path_of("token")?;
    let is_whole = |token: &String| {
        token.len() == TOKEN_BYTES * 2 && token.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let stored =
        || fs::read_to_string(&path).ok().map(|text| text.trim().to_owned()).filter(is_whole);
    if let Some(token) = stored() {
        return Ok(token);
    }
    let mut bytes = [0; TOKEN_BYTES];
    getrandom::fill(&mut bytes).map_err(|error| Error::Private {
        path: path.clone(),
        cause: io::Error::other(error.to_string()),
    })?;
    let token: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    // Of two that start together, the first to write wins. A damaged file is replaced.
    _ = draft(&path, &token).map(|file| file.persist_noclobber(&path));
    stored().map_or_else(|| write("token", &token).map(|_| token), Ok)
}
