//! The file in which a hosted session is saved: every message of both sides, each with its time.

use std::fs::{File, OpenOptions};
use std::io::{self, Write as _};
use std::os::unix::fs::OpenOptionsExt as _;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::discovery::{LOCKS, TRANSCRIPTS};
use tooltrail_store::Error;
use tooltrail_store::files::private;

const VERSION: u32 = 1;

#[derive(Default)]
pub struct Journal {
    /// The lines from before the session had an id.
    early: String,
    file: Option<(PathBuf, File)>,
    /// While this is held, the session's agent is known to live.
    claim: Option<File>,
}

impl Journal {
    /// Returns the session's id and file. The id is the agent's own if that can be a new file's name,
    /// so that the agent's own transcript is known for the same session.
    pub fn begin(
        &mut self,
        home: &std::path::Path,
        wanted: &str,
    ) -> Result<(String, PathBuf), Error> {
        let path_of = |id: &str| home.join(TRANSCRIPTS).join(format!("{id}.jsonl"));
        let is_plain = (8..100).contains(&wanted.len())
            && wanted.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let id = if is_plain && !path_of(wanted).exists() {
            wanted.to_owned()
        } else {
            tooltrail_runtime::random_id()
        };
        let path = path_of(&id);
        self.claim = private::try_lock(&home.join(LOCKS).join(format!("{id}.lock")));
        let header = json!({"jsonrpc": "2.0", "tooltrail": {"version": VERSION, "session": id}});
        let create = || -> io::Result<File> {
            private::create_folder_for(&path)?;
            let mut file =
                OpenOptions::new().append(true).create_new(true).mode(0o600).open(&path)?;
            file.write_all(format!("{header}\n{}", self.early).as_bytes())?;
            Ok(file)
        };
        self.file = Some((
            path.clone(),
            create().map_err(|cause| Error::Write { path: path.clone(), cause })?,
        ));
        Ok((id, path))
    }

    pub fn add(&mut self, message: &Value) -> Result<(), Error> {
        let mut record = message.clone();
        record["timestamp"] = jiff::Timestamp::now().to_string().into();
        let line = format!("{record}\n");
        match &mut self.file {
            Some((path, file)) => file
                .write_all(line.as_bytes())
                .map_err(|cause| Error::Write { path: path.clone(), cause }),
            None => {
                self.early += &line;
                Ok(())
            }
        }
    }
}
