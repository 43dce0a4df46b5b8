//! The sockets, and the lines of JSON that pass over them.

use std::fs;
use std::io::{self, BufRead as _, BufReader, Write as _};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tooltrail_core::ask::{Answer, Ask, Capabilities, Surface};

use crate::places::{self, Place};
use crate::platform::socket_at;

/// The other side is given up on if it takes nothing for this long.
const STUCK: Duration = Duration::from_millis(500);

/// From an owner to a surface.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    Ask { session: String, ask: Box<Ask> },
    Capabilities { session: String, takes: Capabilities },
    Receipt { ticket: u64, is_taken: bool },
}

/// From a surface to an owner.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// It is awake. The system accepts a connection for a process that is not.
    Hello,
    Request(u64, Request),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Answer { ask: String, answer: Answer, from: Surface },
    Prompt { session: String, text: String },
    Stop { session: String },
}

pub fn folder() -> PathBuf {
    Place::State.file("asks")
}

/// The sockets of the surfaces, some of which may have ended.
pub fn listeners() -> impl Iterator<Item = PathBuf> {
    let all = fs::read_dir(folder()).into_iter().flatten().flatten().map(|entry| entry.path());
    all.filter(|path| path.extension().is_some_and(|end| end == "sock"))
}

/// A socket gets its name once it listens, so one that refuses is known to be left over.
pub fn listen() -> io::Result<UnixListener> {
    let draft = folder().join(crate::random_id());
    places::folder_for(&draft)?;
    let listener = socket_at(&draft, UnixListener::bind)?;
    fs::rename(&draft, draft.with_extension("sock"))?;
    Ok(listener)
}

pub fn connect(path: &Path) -> io::Result<UnixStream> {
    socket_at(path, UnixStream::connect).inspect_err(|error| {
        if error.kind() == io::ErrorKind::ConnectionRefused {
            _ = fs::remove_file(path);
        }
    })
}

/// After a failure the connection is closed, since half a line may have been sent.
pub fn send(mut stream: &UnixStream, message: &impl Serialize) {
    let line = serde_json::to_string(message).unwrap_or_default() + "\n";
    if stream
        .set_write_timeout(Some(STUCK))
        .and_then(|()| stream.write_all(line.as_bytes()))
        .is_err()
    {
        _ = stream.shutdown(std::net::Shutdown::Both);
    }
}

/// The messages until the connection ends. Those of another version are passed over.
pub fn messages<T: DeserializeOwned>(stream: &UnixStream) -> impl Iterator<Item = T> {
    BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .filter_map(|line| serde_json::from_str(&line).ok())
}
