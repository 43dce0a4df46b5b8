//! Stores what the user has chosen in the sidebar.
//!
//! Invariant: a file that cannot be read is never replaced. A change is made
//! under a lock, to the file as it then is, so two processes lose nothing.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use tooltrail_core::sidebar::preferences::Preferences;

use crate::error::Error;
use crate::lock;
use crate::places::{self, Place};
use crate::stamp::Stamp;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Anything {}

#[derive(Default)]
pub struct ChoiceFile {
    last: Mutex<(Option<Stamp>, Arc<Preferences>)>,
}

impl ChoiceFile {
    pub fn path() -> PathBuf {
        Place::Data.file("sidebar.json")
    }

    pub fn get(&self) -> Result<Arc<Preferences>, Error> {
        let (stamp, mut last) = (Stamp::of(&Self::path()), lock(&self.last));
        if stamp != last.0 {
            *last = (stamp, Arc::new(read()?));
        }
        Ok(last.1.clone())
    }

    pub fn change(&self, change: impl FnOnce(&mut Preferences)) -> Result<(), Error> {
        let path = Self::path();
        let locked =
            places::folder_for(&path).and_then(|_| File::create(path.with_extension("lock")));
        let _held = locked
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|cause| Error::Write { path: path.clone(), cause })?;
        let mut content = read()?;
        change(&mut content);
        let text = serde_json::to_string_pretty(&Versioned { version: VERSION, content: &content });
        places::write(&path, &(text.expect("only string keys") + "\n"))?;
        *lock(&self.last) = (Stamp::of(&path), Arc::new(content));
        Ok(())
    }
}

fn read() -> Result<Preferences, Error> {
    let path = ChoiceFile::path();
    let Some(text) = places::read(&path)?.filter(|text| !text.trim().is_empty()) else {
        return Ok(Preferences::default());
    };
    let mistake = |error: serde_json::Error| {
        let said = error.to_string();
        Error::Settings {
            path: path.clone(),
            line: error.line(),
            mistake: said.rsplit_once(" at line ").map_or(&*said, |(what, _)| what).to_owned(),
        }
    };
    if serde_json::from_str::<Versioned<Anything>>(&text).map_err(mistake)?.version > VERSION {
        return Err(Error::Newer(path));
    }
    serde_json::from_str(&text).map_err(mistake)
}
