//! The line with which each side begins, and which says what it speaks.
//!
//! Invariant: every later release writes and reads these lines, so that it can at least say which
//! side to upgrade.

use std::io::{self, BufRead, Read as _, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tooltrail_runtime::clock::{self, Millis};

use crate::failure::{Failure, last_line};

/// The two differ, so that a program which only echoes its input is not taken for the far side.
pub const NEAR_MARKER: &str = "tooltrail-link-near ";
pub const FAR_MARKER: &str = "tooltrail-link-far ";

/// It changes only when frames, or a request that every side must know, change. A new request or a
/// new optional field leaves it as it is.
const PROTOCOL: u32 = 1;
/// The oldest protocol that this tooltrail still speaks.
const OLDEST_PROTOCOL: u32 = 1;
/// A greeting is looked for in this many bytes.
const MAX_BYTES: u64 = 256 << 10;

#[derive(Serialize, Deserialize)]
pub struct Greeting {
    version: String,
    protocol: u32,
    oldest_protocol: u32,
    pub now: Millis,
    details: serde_json::Value,
}

/// What the other side has said of itself.
pub struct Peer<Details> {
    /// The version of its tooltrail.
    pub version: String,
    pub details: Details,
    /// The last line that something else printed before the greeting. It is empty if there was none.
    pub banner: String,
}

impl Greeting {
    pub fn line(marker: &str, details: &impl Serialize) -> io::Result<String> {
        let greeting = Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            protocol: PROTOCOL,
            oldest_protocol: OLDEST_PROTOCOL,
            now: clock::now(),
            details: serde_json::to_value(details)?,
        };
        Ok(format!("{marker}{}\n", serde_json::to_string(&greeting)?))
    }

    /// Reads up to the end of the greeting, and writes what came before it to `banner`.
    pub fn read(
        marker: &str,
        input: &mut dyn BufRead,
        banner: &mut dyn FnMut(&str),
    ) -> Result<Self, Failure> {
        let mut input = input.take(MAX_BYTES);
        loop {
            let mut bytes = Vec::new();
            input.read_until(b'\n', &mut bytes).map_err(|error| Failure::of_read_error(&error))?;
            let line = String::from_utf8_lossy(&bytes);
            let is_whole = line.ends_with('\n');
            if let Some((before, json)) = line.split_once(marker).filter(|_| is_whole) {
                banner(before);
                if json.ends_with("\r\n") {
                    return Err(Failure::Terminal);
                }
                return serde_json::from_str(json).map_err(unreadable);
            }
            banner(&line);
            if input.limit() == 0 {
                return Err(Failure::Garbage("text without end, and no greeting".to_owned()));
            }
            if !is_whole {
                return Err(Failure::Closed);
            }
        }
    }

    pub fn write(marker: &str, details: &impl Serialize, output: &mut dyn Write) -> io::Result<()> {
        output.write_all(Self::line(marker, details)?.as_bytes())?;
        output.flush()
    }

    /// Fails unless the two sides have a protocol in common. The failure is worded for the near side.
    pub fn into_peer<Details: DeserializeOwned>(
        self,
        banner: &str,
    ) -> Result<Peer<Details>, Failure> {
        let version = last_line(&self.version);
        if self.protocol < OLDEST_PROTOCOL {
            return Err(Failure::FarTooOld);
        }
        if self.oldest_protocol > PROTOCOL {
            return Err(Failure::NearTooOld(version));
        }
        let details = serde_json::from_value(self.details).map_err(unreadable)?;
        Ok(Peer { version, details, banner: last_line(banner) })
    }
}

fn unreadable(error: serde_json::Error) -> Failure {
    Failure::Garbage(format!("a greeting that cannot be read ({})", last_line(&error.to_string())))
}
