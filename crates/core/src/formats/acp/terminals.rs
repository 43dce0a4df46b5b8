//! The terminals that calls show. In version 1 the client runs them, and in version 2 the agent.

use base64::Engine as _;
use rustc_hash::FxHashMap;

use crate::body::Body;
use crate::classify::shell;
use crate::json::Json;

/// Up to this many bytes, an output is emitted again after each piece. A longer one is emitted each
/// time that it has grown by a sixteenth, so that the cost stays linear.
const MAX_BYTES_EMITTED_PER_PIECE: usize = 16 << 10;

#[derive(Default)]
pub struct Terminals(FxHashMap<String, Terminal>);

#[derive(Default)]
pub struct Terminal {
    pub command: Option<String>,
    pub output: GrowingOutput,
    pub exit: Option<i32>,
    /// The id of the call that shows it.
    pub call: Option<String>,
}

/// An output that comes in pieces, which may end inside a character.
#[derive(Default)]
pub struct GrowingOutput {
    bytes: Vec<u8>,
    /// How long it was when `push` last returned true.
    emitted_len: usize,
}

impl GrowingOutput {
    /// Returns true if it is time to emit the output again.
    pub fn push(&mut self, piece: &[u8]) -> bool {
        self.bytes.extend_from_slice(piece);
        let len = self.bytes.len();
        let is_due =
            len <= MAX_BYTES_EMITTED_PER_PIECE || len > self.emitted_len + self.emitted_len / 16;
        if is_due {
            self.emitted_len = len;
        }
        is_due
    }

    pub fn replace(&mut self, bytes: &[u8]) {
        *self = Self::default();
        self.push(bytes);
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn body(&self) -> Body {
        String::from_utf8_lossy(&self.bytes).into_owned().into()
    }
}

impl Terminals {
    /// The terminal with this id, which is added if it is new.
    pub fn find(&mut self, id: &str) -> &mut Terminal {
        self.0.entry(id.to_owned()).or_default()
    }

    pub fn set_command(&mut self, id: &str, command: String) {
        self.find(id).command = Some(command);
    }

    /// Reads a `terminal_update` or a `terminal_output_chunk`. Returns true if it is time to show it.
    pub fn read_update(&mut self, id: &str, update: Json<'_>) -> bool {
        let terminal = self.find(id);
        if update.get("data").exists() {
            return terminal.output.push(&decoded(update.get("data")));
        }
        if let Some(command) = update.get("command").non_blank() {
            terminal.command = Some(command);
        }
        if update.get("output").is_present() {
            terminal.output.replace(&decoded(update.get("output").get("data")));
        }
        if update.get("exitStatus").is_present() {
            terminal.exit = update.get("exitStatus").get("exitCode").number();
        }
        true
    }

    /// Reads the result of `terminal/output` or `terminal/wait_for_exit`.
    pub fn read_clients_report(&mut self, id: &str, result: Json<'_>) {
        let terminal = self.find(id);
        if let Some(output) = result.get("output").str() {
            terminal.output.replace(output.as_bytes());
        }
        if let Some(exit) = result.get("exitStatus").or(result).get("exitCode").number() {
            terminal.exit = Some(exit);
        }
    }
}

/// Data that is not base64 is shown as it is.
fn decoded(data: Json<'_>) -> Vec<u8> {
    let text = data.text();
    base64::engine::general_purpose::STANDARD
        .decode(&*text)
        .unwrap_or_else(|_| text.as_bytes().to_vec())
}

/// The command in a `terminal/create` request.
pub fn command_line(params: Json<'_>) -> String {
    let mut line = params.get("command").text().into_owned();
    for argument in params.get("args").items() {
        line.push(' ');
        line.push_str(&shell::quoted(&argument.text()));
    }
    line
}
