//! What views and lists say of a session that is on another machine.
//!
//! A folder there is shown by a *label* such as `devbox:~/shop`. A label is also the key of its
//! workspace, so the same path on two machines is two workspaces.

use serde::{Deserialize, Serialize};

use crate::event::Millis;
use crate::paths;
use crate::words::Words;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OtherMachine {
    pub name: String,
    /// Its user's home folder.
    pub home: String,
}

/// How the machine that has a session stands to the one on which the session is shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MachineLink {
    pub name: String,
    /// How far its clock is ahead of the reader's.
    pub clock_offset: Millis,
    pub is_connected: bool,
    /// On a hub, the name of the session's owner, if that is not the reader.
    #[serde(default)]
    pub other_owner: Option<String>,
}

/// A machine that has no part in an answer, or whose sessions have no live state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AbsentMachine {
    pub name: String,
    /// What is wrong, and what to do. It is `None` while an answer may still come.
    pub reason: Option<String>,
}

/// One quiet line about an [`AbsentMachine`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct MachineNote {
    pub text: String,
    pub reason: Option<String>,
}

impl OtherMachine {
    pub fn label(&self, folder: &str) -> String {
        format!("{}:{}", self.name, paths::from_home(folder, &self.home))
    }

    /// The folder in one of this machine's labels. It may start with `~`.
    pub fn folder_in<'a>(&self, label: &'a str) -> Option<&'a str> {
        label.strip_prefix(&self.name)?.strip_prefix(':')
    }

    /// A filter by folder, as this machine has to read it. A folder in the user's home here, which
    /// is `own_home`, stands for the same folder in their home there.
    pub fn folder_filter(&self, filter: &str, own_home: &str) -> String {
        let filter = filter.trim();
        self.folder_in(filter).map_or_else(|| paths::from_home(filter, own_home), str::to_owned)
    }
}

/// The `devbox:` at the start of a label, and the rest. A folder on this machine has no such start.
pub fn split_label(label: &str) -> (&str, &str) {
    match label.find([':', '/', '\\']) {
        // One letter and a colon name a drive.
        Some(colon) if colon > 1 && label[colon..].starts_with(':') => label.split_at(colon + 1),
        _ => ("", label),
    }
}

/// The last segment of a folder or a label, such as `shop` or `devbox:shop`.
pub fn folder_name(label: &str) -> String {
    let (machine, folder) = split_label(label);
    format!("{machine}{}", paths::name(folder))
}

impl MachineLink {
    /// What a session's header says while its machine is out of reach.
    pub fn offline_note(&self, words: &Words) -> Option<String> {
        (!self.is_connected).then(|| words.named("machine.offline", &self.name))
    }

    /// Says where a command is to be run, or where something has happened.
    pub fn place(&self, sentence: &str, words: &Words) -> String {
        words.with("machine.on", &[("x", self.name.as_str().into()), ("y", sentence.into())])
    }
}

impl AbsentMachine {
    /// For the sidebar.
    pub fn note(&self, words: &Words) -> MachineNote {
        let key = if self.reason.is_some() { "machine.offline" } else { "machine.connecting" };
        MachineNote { text: words.named(key, &self.name), reason: self.reason.clone() }
    }

    /// For a search or a sum that lacks the machine's sessions.
    pub fn left_out_note(&self, words: &Words) -> String {
        let key = if self.reason.is_some() { "machine.left-out" } else { "machine.awaited" };
        words.named(key, &self.name)
    }

    pub fn is_awaited(&self) -> bool {
        self.reason.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_label_has_a_machine() {
        let names = ["box:~/a/shop", "box:C:\\shop", "box:", "/a:b/shop", "C:\\a\\shop", ""];
        assert_eq!(names.map(folder_name), ["box:shop", "box:shop", "box:", "shop", "shop", ""]);
    }

    #[test]
    fn a_filter_is_read_in_the_other_machines_home() {
        let machine = OtherMachine { name: "box".to_owned(), home: "/root".to_owned() };
        let filters = ["/home/me/shop", "box:~/shop", "box:", "/srv", "other:~/shop"];
        assert_eq!(
            filters.map(|filter| machine.folder_filter(filter, "/home/me")),
            ["~/shop", "~/shop", "", "/srv", "other:~/shop"]
        );
    }
}
