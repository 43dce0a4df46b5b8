//! A fake Bot API on loopback. It accepts every request that it is not told to refuse, and
//! holds a poll until there is an update.

use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

use serde_json::{Value, json};
use tooltrail_runtime::{clock, lock};

use super::support::{OWNER, wait_for};

pub struct FakeBotApi {
    pub address: String,
    shared: Arc<Shared>,
}

/// Given a request, it returns the code and the description to refuse it with, if any.
type Refuser = Box<dyn FnMut(&Value) -> Option<(u16, &'static str)> + Send>;

#[derive(Default)]
struct Shared {
    /// The body of each request, with its `method` and an `id` added. That is also the id of the
    /// message that it sends, if it sends one.
    requests: Mutex<Vec<Value>>,
    /// An update's id is its index.
    updates: Mutex<Vec<Value>>,
    has_update: Condvar,
    refuser: Mutex<Option<Refuser>>,
}

impl FakeBotApi {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let shared = Arc::new(Shared::default());
        let servers_shared = shared.clone();
        thread::spawn(move || {
            for stream in listener.incoming() {
                let shared = servers_shared.clone();
                thread::spawn(move || shared.serve(&stream?));
            }
        });
        Self { address, shared }
    }

    pub fn refuse(
        &self,
        refuser: impl FnMut(&Value) -> Option<(u16, &'static str)> + Send + 'static,
    ) {
        *lock(&self.shared.refuser) = Some(Box::new(refuser));
    }

    /// Those that were refused are left out.
    pub fn requests(&self, method: &str) -> Vec<Value> {
        let requests = lock(&self.shared.requests);
        requests.iter().filter(|request| request["method"] == method).cloned().collect()
    }

    /// Waits for a request of this method whose `text` contains `text`, and returns it.
    #[track_caller]
    pub fn wait_for_text(&self, method: &str, text: &str) -> Value {
        let has_text = |request: &Value| request["text"].as_str().is_some_and(|t| t.contains(text));
        wait_for(|| self.requests(method).into_iter().find(has_text))
    }

    /// `replied_to` is the request that sent the message which this one replies to.
    pub fn say(&self, user: i64, text: &str, replied_to: Option<&Value>) {
        self.send(user, json!({"text": text, "date": clock::now() / 1000}), replied_to);
    }

    /// As [`say`](Self::say), with the message's own fields given.
    pub fn send(&self, user: i64, mut message: Value, replied_to: Option<&Value>) {
        message["chat"] = json!({"id": OWNER});
        message["from"] = json!({"id": user});
        if message["message_id"].is_null() {
            message["message_id"] = json!(lock(&self.shared.requests).len());
        }
        if let Some(request) = replied_to {
            message["reply_to_message"] = json!({"message_id": request["id"]});
        }
        self.add_update(json!({"message": message}));
    }

    /// Taps a button in the first row of the message that `request` sent.
    pub fn tap(&self, user: i64, request: &Value, label: &str) {
        let row = request["reply_markup"]["inline_keyboard"][0].as_array().unwrap();
        let button = row.iter().find(|button| button["text"] == label).unwrap();
        self.add_update(json!({"callback_query": {
            "id": "tap",
            "from": {"id": user},
            "message": {"chat": {"id": OWNER}},
            "data": button["callback_data"],
        }}));
    }

    fn add_update(&self, mut update: Value) {
        let mut updates = lock(&self.shared.updates);
        update["update_id"] = json!(updates.len());
        updates.push(update);
        self.shared.has_update.notify_all();
    }
}

impl Shared {
    fn serve(&self, mut stream: &TcpStream) -> io::Result<()> {
        let mut request = read_request(stream)?;
        let refusal = lock(&self.refuser).as_mut().and_then(|refuser| refuser(&request));
        if let Some((code, description)) = refusal {
            let body = json!({"ok": false, "error_code": code, "description": description});
            return write!(stream, "HTTP/1.1 {code} No\r\nConnection: close\r\n\r\n{body}");
        }
        let mut requests = lock(&self.requests);
        request["id"] = json!(requests.len());
        requests.push(request.clone());
        drop(requests);

        let result = if request["method"] == "getUpdates" {
            let offset = request["offset"].as_u64().unwrap() as usize;
            let updates = lock(&self.updates);
            let updates = self.has_update.wait_while(updates, |all| all.len() <= offset).unwrap();
            json!(updates[offset..])
        } else {
            json!({"message_id": request["id"], "date": 0})
        };
        let body = json!({"ok": true, "result": result});
        write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{body}")
    }
}

/// The request's body, with its `method` added.
fn read_request(stream: &TcpStream) -> io::Result<Value> {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if reader.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let lower_case_head = head.to_lowercase();
    let length = lower_case_head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut request: Value =
        serde_json::from_reader(reader.take(length.unwrap().parse().unwrap()))?;
    let path = head.split(' ').nth(1).unwrap();
    request["method"] = json!(path.rsplit('/').next());
    Ok(request)
}
