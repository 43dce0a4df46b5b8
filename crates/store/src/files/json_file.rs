//! A JSON file that carries the version of its format.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::private::{self, Access};
use crate::error::Error;

#[derive(Clone)]
pub struct JsonFile {
    pub path: PathBuf,
    /// The version that is written. A file of a later version is refused.
    pub version: u32,
    /// True if the file holds a secret. Only the user may then read it, and an error never quotes it.
    pub is_secret: bool,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    content: &'a T,
}

#[derive(Deserialize)]
struct VersionOnly {
    #[serde(default)]
    version: u32,
}

impl JsonFile {
    /// Returns `None` if the file is missing or blank.
    pub fn load<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        let Some(text) = private::read(&self.path)?.filter(|text| !text.trim().is_empty()) else {
            return Ok(None);
        };
        if self.parse::<VersionOnly>(&text)?.version > self.version {
            return Err(Error::Newer(self.path.clone()));
        }
        self.parse(&text).map(Some)
    }

    pub fn save(&self, content: &impl Serialize) -> Result<(), Error> {
        let text = serde_json::to_string_pretty(&Versioned { version: self.version, content })
            .map_err(|cause| Error::Write { path: self.path.clone(), cause: cause.into() })?;
        let access = if self.is_secret { Access::UserOnly } else { Access::AsBefore };
        private::write(&self.path, &(text + "\n"), access)
    }

    fn parse<T: DeserializeOwned>(&self, text: &str) -> Result<T, Error> {
        serde_json::from_str(text).map_err(|error| {
            let message = error.to_string();
            let mistake = if self.is_secret {
                "this is not as tooltrail wrote it"
            } else {
                message.rsplit_once(" at line ").map_or(message.as_str(), |(mistake, _)| mistake)
            };
            Error::Invalid {
                path: self.path.clone(),
                line: error.line(),
                mistake: mistake.to_owned(),
            }
        })
    }
}
