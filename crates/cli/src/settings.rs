//! The settings file.
//!
//! Invariant: it is the user's, and is only read. Every key is kept in later releases.

use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use crate::error::Error;
use crate::places::{self, Place};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// More folders to look for sessions in.
    pub folders: Vec<PathBuf>,
    /// Whether `gh` is asked for each branch's pull request.
    pub gh: bool,
    /// Whether the terminal view draws images, where the terminal can.
    pub images: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    version: Option<Spanned<u32>>,
    folders: Vec<Spanned<PathBuf>>,
    gh: bool,
    images: Option<bool>,
}

impl Settings {
    pub fn path() -> PathBuf {
        Place::Config.file("config.toml")
    }

    pub fn load() -> Result<Self, Error> {
        let text = places::read(&Self::path())?.unwrap_or_default();
        let mistake = |at: usize, mistake: &str| Error::Settings {
            path: Self::path(),
            line: text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1,
            mistake: mistake.trim().to_owned(),
        };
        let written: Written = toml::from_str(&text)
            .map_err(|error| mistake(error.span().unwrap_or_default().start, error.message()))?;
        if let Some(version) = written.version.filter(|version| *version.get_ref() != VERSION) {
            return Err(mistake(version.span().start, "this tooltrail knows only version 1"));
        }
        let folder = |given: &Spanned<PathBuf>| {
            let whole =
                Some(places::expanded(given.get_ref())).filter(|folder| folder.is_absolute());
            whole.ok_or_else(|| {
                mistake(given.span().start, "a folder must be a whole path, or start with `~/`")
            })
        };
        Ok(Self {
            folders: written.folders.iter().map(folder).collect::<Result<_, _>>()?,
            gh: written.gh,
            images: written.images.unwrap_or(true),
        })
    }
}
