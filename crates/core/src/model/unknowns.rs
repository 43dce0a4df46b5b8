//! Counts what a reader did not know, so that `doctor` can show that a format has changed.

use serde::{Deserialize, Serialize};

use crate::event::UnknownKind;
use crate::json::{self, Json};

/// Past this many different ones in a transcript, the rest are counted under `OTHER_NAME`.
const MAX_UNKNOWNS: usize = 64;
const MAX_NAME_BYTES: usize = 80;
/// What stands for a name that is missing, or that may be the user's text.
const OTHER_NAME: &str = "(other)";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unknown {
    pub kind: UnknownKind,
    /// Its type, or the name of the table or the tool.
    pub name: String,
    /// The version of the agent that wrote it, if the transcript says.
    pub version: Option<String>,
    pub count: usize,
    /// The keys and types of the first one. For a tool, they are those of its input.
    pub shape: String,
}

#[derive(Default)]
pub struct Unknowns(Vec<Unknown>);

impl Unknowns {
    pub(super) fn add(
        &mut self,
        kind: UnknownKind,
        name: &str,
        version: Option<&str>,
        sample: Json<'_>,
    ) {
        // The model writes a tool's name, and can put anything there.
        let is_path = kind == UnknownKind::Tool && name.contains('/');
        let mut name = if is_name(name) && !is_path { name } else { OTHER_NAME };
        let mut version = version.filter(|version| is_name(version));
        if self.0.len() >= MAX_UNKNOWNS && self.find(kind, name, version).is_none() {
            name = OTHER_NAME;
            version = None;
        }
        match self.find(kind, name, version) {
            Some(known) => known.count += 1,
            None => self.0.push(Unknown {
                kind,
                name: name.to_owned(),
                version: version.map(str::to_owned),
                count: 1,
                shape: json::shape(sample),
            }),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Unknown> {
        self.0.iter()
    }

    fn find(
        &mut self,
        kind: UnknownKind,
        name: &str,
        version: Option<&str>,
    ) -> Option<&mut Unknown> {
        self.0.iter_mut().find(|known| {
            known.kind == kind && known.name == name && known.version.as_deref() == version
        })
    }
}

/// True for a name such as `session.start` or `event_msg/new_thing`, and false for a path or an address.
fn is_name(text: &str) -> bool {
    let marks: &[u8] = if text.contains('/') { b"_-$" } else { b"_-$.+" };
    let is_word = |word: &str| {
        !word.is_empty()
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
    };
    text.len() <= MAX_NAME_BYTES && text.split('/').all(is_word)
}
