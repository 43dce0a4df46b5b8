//! Writes a publisher's asks to disk, for the processes that are not connected to it.

use std::collections::HashMap;

use tooltrail_protocol::{Ask, AskStage};
use tooltrail_runtime::Logged as _;

use super::markers::{self, Marker};
use super::socket_folder::SocketFolder;

pub struct Recorder {
    folder: SocketFolder,
    /// By the ask's id.
    markers: HashMap<String, Marker>,
}

impl Recorder {
    pub fn new(folder: SocketFolder) -> Self {
        markers::remove_left_over(&folder.path);
        Self { folder, markers: HashMap::new() }
    }

    /// Notes that an ask is new, or has reached another stage. An ask goes on if that fails.
    pub fn record(&mut self, session: &str, ask: &Ask) {
        self.markers.remove(&ask.id);
        if ask.is_waiting()
            && let Some(marker) =
                Marker::create(&self.folder.path, session, ask).or_warn("mark an ask as waiting")
        {
            self.markers.insert(ask.id.clone(), marker);
        }
        // An ask is logged as soon as it is made, because its publisher may be killed. With no
        // later line it counts as withdrawn.
        if ask.stage != AskStage::Withdrawn {
            self.folder.verdicts.record(session, ask).or_warn("save a verdict");
        }
    }
}
