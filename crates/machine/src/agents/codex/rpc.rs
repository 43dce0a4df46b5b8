//! JSON-RPC with Codex's daemon, over a WebSocket on its Unix socket.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tungstenite::{Error, Message, WebSocket};

const TICK: Duration = Duration::from_millis(150);
const PATIENCE: Duration = Duration::from_secs(8);

/// Every method returns `None` once the connection is lost.
pub struct Rpc {
    socket: WebSocket<UnixStream>,
    /// What came while a response was waited for.
    backlog: VecDeque<Value>,
    sent: u64,
}

impl Rpc {
    pub fn connect(path: &Path) -> Option<Self> {
        // The path is a link, and may itself be too long for an address.
        let stream = UnixStream::connect(path.canonicalize().ok()?).ok()?;
        stream
            .set_read_timeout(Some(PATIENCE))
            .and(stream.set_write_timeout(Some(PATIENCE)))
            .ok()?;
        let (socket, _) = tungstenite::client("ws://localhost/", stream).ok()?;
        socket.get_ref().set_read_timeout(Some(TICK)).ok()?;
        Some(Self { socket, backlog: VecDeque::new(), sent: 0 })
    }

    pub fn send(&mut self, message: &Value) -> Option<()> {
        self.socket.send(Message::text(message.to_string())).ok()
    }

    fn read(&mut self) -> Option<Value> {
        match self.socket.read() {
            Ok(message) => Some(serde_json::from_slice(&message.into_data()).unwrap_or_default()),
            Err(Error::Io(error))
                if matches!(
                    error.kind(),
                    ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
                ) =>
            {
                Some(Value::Null)
            }
            Err(_) => None,
        }
    }

    /// The next request or notification, or null if none comes soon.
    pub fn next(&mut self) -> Option<Value> {
        self.backlog.pop_front().or_else(|| self.read())
    }

    /// The result, or null if the daemon refuses.
    pub fn call(&mut self, method: &str, params: Value) -> Option<Value> {
        self.sent += 1;
        let (id, began) = (format!("tooltrail-{}", self.sent), Instant::now());
        self.send(&json!({"id": id, "method": method, "params": params}))?;
        while began.elapsed() < PATIENCE {
            match self.read()? {
                message if message["method"].is_string() => self.backlog.push_back(message),
                mut response if response["id"] == id => return Some(response["result"].take()),
                _ => {}
            }
        }
        None
    }
}
