//! `tooltrail telegram` and its files, against a stand-in for the Bot API.

use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use serde_json::{Value, json};

use crate::harness::Home;
use crate::server::Server;
use crate::support::{Process, assert_includes, parse, read, read_fixture, wait_for_file};

const PAIRING: &str = ".local/share/tooltrail/telegram.json";
const CHAT: &str = ".local/share/tooltrail/telegram-chat.json";
const QUEUE: &str = ".local/share/tooltrail/telegram-queue.json";
/// The token in the sample of the pairing.
const TOKEN: &str = "1234567:stand-in_key-that-no-log-may-hold";

struct BotApi {
    address: String,
    messages: Sender<Value>,
}

impl BotApi {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let (messages, unsent) = mpsc::channel();
        thread::spawn(move || {
            for (number, stream) in listener.incoming().enumerate() {
                // A request is cut short when its test kills the bridge.
                if let Err(error) = answer(stream.unwrap(), number + 100, &unsent) {
                    eprintln!("the stand-in lost a request: {error}");
                }
            }
        });
        Self { address, messages }
    }

    /// Sends a message from the user and the chat that the sample is paired with.
    fn send(&self, mut message: Value) {
        message["message_id"] = json!(50);
        message["date"] = json!(1_768_000_000);
        message["chat"] = json!({"id": 42, "type": "private"});
        message["from"] = json!({"id": 42, "is_bot": false, "first_name": "Dev"});
        self.messages.send(message).unwrap();
    }
}

/// Answers one request. `id` is given to any update or message in the answer.
fn answer(mut stream: TcpStream, id: usize, unsent: &Receiver<Value>) -> io::Result<()> {
    let mut reader = BufReader::new(&stream);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if reader.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    for line in head.to_lowercase().lines() {
        if let Some(length) = line.strip_prefix("content-length: ") {
            reader.read_exact(&mut vec![0; length.parse().unwrap()])?;
        }
    }
    let path = head.split(' ').nth(1).unwrap();
    let body = match path.strip_prefix(&format!("/bot{TOKEN}/")) {
        None => json!({"ok": false, "error_code": 401, "description": "Unauthorized"}),
        Some("getMe") => json!({"ok": true, "result": {"id": 1_234_567, "username": "trail_bot"}}),
        Some("getUpdates") => match unsent.try_recv() {
            Ok(message) => json!({"ok": true, "result": [{"update_id": id, "message": message}]}),
            Err(_) => json!({"ok": true, "result": []}),
        },
        Some(_) => json!({"ok": true, "result": {"message_id": id, "date": 1_768_000_000}}),
    };
    write!(
        stream,
        "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: application/json\r\n\r\n{body}"
    )
}

/// The sample of the pairing, with the stand-in as its server.
fn pairing_with(api: &BotApi) -> Value {
    let mut pairing = parse(&read_fixture("stored/telegram-1.json"));
    pairing["server"] = json!(api.address);
    pairing
}

#[test]
fn setup_takes_the_token_from_a_variable_or_standard_input_and_writes_the_pairing() {
    for is_in_variable in [true, false] {
        let home = Home::new();
        let api = BotApi::start();
        let mut command = home.command(&["telegram", "setup"]);
        command.env("TOOLTRAIL_TELEGRAM_API", &api.address);
        let mut setup = if is_in_variable {
            Process::with_input(command.env("TOOLTRAIL_TELEGRAM_TOKEN", TOKEN), "")
        } else {
            Process::with_input(&mut command, &format!("{TOKEN}\n"))
        };
        let code = loop {
            if let Some((_, code)) = setup.line().split_once("https://t.me/trail_bot?start=") {
                break code.trim().to_owned();
            }
        };
        api.send(json!({"text": format!("/start {code}")}));
        assert_eq!(setup.wait().code, 0);
        assert_includes(&parse(&read(&home, PAIRING)), &pairing_with(&api));
    }
}

#[test]
fn the_chat_file_takes_effect_and_loses_nothing_when_it_is_written() {
    let home = Home::new();
    let api = BotApi::start();
    home.session("s", Path::new("/shop"), "Followed before", 1);
    home.write(PAIRING, read_fixture("stored/telegram-1.json"));
    let sample = read_fixture("stored/telegram-chat-1.json");
    let path = home.write(CHAT, &sample);
    home.session("other", Path::new("/other"), "Has a topic", 2);
    let mut command = home.command(&["serve", "--port", "0"]);
    let server = Server::start(command.env("TOOLTRAIL_TELEGRAM_API", &api.address));
    server.wait_until_indexed();

    // Only the sample tells which session topic 7 is for, and which one message 12 is from.
    api.send(json!({"text": "/follow", "message_thread_id": 7}));
    let written = wait_for_file(&path, |text| parse(text)["exceptions"] != json!(["s"]));
    let mut expected = parse(&sample);
    expected["exceptions"] = json!(["other", "s"]);
    assert_includes(&parse(&written), &expected);

    api.send(json!({"text": "/mute", "reply_to_message": {"message_id": 12}}));
    let written = wait_for_file(&path, |text| parse(text)["exceptions"] != expected["exceptions"]);
    expected["exceptions"] = json!(["other"]);
    assert_includes(&parse(&written), &expected);
}

#[test]
fn the_pairing_takes_effect_and_loses_nothing_when_it_is_written() {
    let home = Home::new();
    let api = BotApi::start();
    let mut pairing = pairing_with(&api);
    let path = home.write(PAIRING, pairing.to_string());
    let _bridge = Process::start(&mut home.command(&["telegram"]));

    // The pairing is written again when its chat gets a new id.
    api.send(json!({"migrate_to_chat_id": -1007}));
    let written = wait_for_file(&path, |text| parse(text)["chat"] != 42);
    pairing["chat"] = json!(-1007);
    assert_includes(&parse(&written), &pairing);
}

#[test]
fn the_queue_is_sent_and_then_emptied() {
    let home = Home::new();
    let api = BotApi::start();
    home.write(PAIRING, pairing_with(&api).to_string());
    let chat = home.write(CHAT, "{}");
    let queue = home.write(QUEUE, read_fixture("stored/telegram-queue-1.json"));
    let _bridge = Process::start(&mut home.command(&["telegram"]));

    // A session's message gets a route once Telegram has taken it.
    let written = parse(&wait_for_file(&chat, |text| parse(text)["routes"].is_object()));
    let routes: Vec<&Value> = written["routes"].as_object().unwrap().values().collect();
    assert_eq!(routes, [&json!(["s", false])]);
    wait_for_file(&queue, |text| parse(text)["messages"] == json!([]));
}
