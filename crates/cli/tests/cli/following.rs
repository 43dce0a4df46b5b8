//! `show --follow`, and a pipe that stays open.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::harness::{Home, append, call, fixture, record, result};

pub struct Follower {
    child: Child,
    lines: Receiver<String>,
    seen: String,
}

impl Follower {
    pub fn start(home: &Home, args: &[&str]) -> Self {
        let mut child = home
            .command(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (output, (sender, lines)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines, seen: String::new() }
    }

    /// All that [`expect`](Self::expect) has read.
    pub fn seen(&self) -> &str {
        &self.seen
    }

    /// Reads up to the next line that holds `text`. The time limit only keeps a failure from hanging.
    #[track_caller]
    pub fn expect(&mut self, text: &str) {
        loop {
            let Ok(line) = self.lines.recv_timeout(Duration::from_secs(60)) else {
                panic!("no {text:?} in:\n{}", self.seen)
            };
            self.seen += &format!("{line}\n");
            if line.contains(text) {
                return;
            }
        }
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn a_growing_file_is_printed_once_as_the_whole_file_would_be() {
    let (home, whole) = (Home::new(), fs::read(fixture("pi/session.jsonl")).unwrap());
    let path = home.write("s.jsonl", "");
    let mut follower = Follower::start(&home, &["show", "s.jsonl", "--follow", "--expand"]);
    for piece in whole.chunks(311) {
        append(&path, piece);
        thread::sleep(Duration::from_millis(5));
    }
    follower.expect("╰─ test_cart.py");
    assert!(home.show(&path, &["--expand"]).starts_with(&follower.seen), "{}", follower.seen);
}

#[test]
fn a_group_is_printed_when_it_has_settled() {
    let home = Home::new();
    let path = home.write(
        "s.jsonl",
        record("user", "go".into()) + &call("a", "Read", json!({"file_path": "a.rs"})),
    );
    let mut follower = Follower::start(&home, &["show", "s.jsonl", "--follow"]);
    follower.expect("› go");
    append(
        &path,
        result("a", "")
            + &call("b", "Bash", json!({}))
            + &result("b", "")
            + &record("assistant", "ok".into()),
    );
    follower.expect("ok");
    assert!(
        follower.seen.ends_with("› go\n\n  ▸ Read a.rs, ran a command\n\n  ok\n"),
        "{}",
        follower.seen
    );
}

#[test]
fn a_file_that_is_cut_short_or_replaced_is_read_afresh() {
    let home = Home::new();
    let path = home.write("s.jsonl", record("user", "the first text".into()));
    let mut follower = Follower::start(&home, &["show", "s.jsonl", "--follow"]);
    follower.expect("the first text");
    fs::write(&path, record("user", "shorter".into())).unwrap();
    follower.expect("shorter");
    fs::rename(home.write("new", record("user", "another file, and a longer one".into())), &path)
        .unwrap();
    follower.expect("another file");
}

#[test]
fn only_appended_bytes_are_read() {
    let home = Home::new();
    let old = record("user", "early".into()) + &record("assistant", "x".repeat(1000).into());
    let path = home.write("s.jsonl", old);
    let mut follower = Follower::start(&home, &["show", "s.jsonl", "--follow", "--json"]);
    follower.expect("early");
    // Damage to what has been read can only be seen by reading it again.
    File::options().write(true).open(&path).unwrap().write_all(b"damaged").unwrap();
    append(&path, record("user", "late".into()));
    follower.expect("late");
    assert!(
        follower
            .seen
            .lines()
            .all(|line| line.contains("early") && line.contains("\"bad_lines\":0"))
    );
}

#[test]
fn a_first_session_and_then_its_sub_agent_are_picked_up() {
    let home = Home::new();
    let mut follower = Follower::start(&home, &["show", "--follow", "--json"]);
    home.write(".claude/projects/p/s.jsonl", call("t", "Agent", json!({"description": "Audit"})));
    follower.expect("Running sub-agent Audit…");
    home.write(".claude/projects/p/s/subagents/agent-x.meta.json", r#"{"toolUseId":"t"}"#);
    home.write(
        ".claude/projects/p/s/subagents/agent-x.jsonl",
        call("k", "Read", json!({"file_path": "a.rs"})),
    );
    follower.expect("Reading a.rs…");
}

#[test]
fn a_pipe_is_printed_as_it_comes_and_ends_with_it() {
    let home = Home::new();
    let mut follower = Follower::start(&home, &["show", "-"]);
    let mut input = follower.child.stdin.take().unwrap();
    input
        .write_all(
            (record("assistant", "Looking".into()) + &call("a", "Bash", json!({}))).as_bytes(),
        )
        .unwrap();
    follower.expect("Looking");
    drop(input);
    follower.expect("Ran a command · Interrupted");
    assert!(follower.child.wait().unwrap().success());
}

#[test]
fn a_file_that_is_edited_into_place_and_a_deleted_sub_agent_are_noticed() {
    let home = Home::new();
    let rest = call("t", "Agent", json!({"description": "Audit", "prompt": "x".repeat(1000)}));
    let path = home.write("s.jsonl", record("user", "first".into()) + &rest);
    home.write("s/subagents/agent-x.meta.json", r#"{"toolUseId":"t"}"#);
    let child = home.write("s/subagents/agent-x.jsonl", call("k", "Read", json!({})));
    let mut follower = Follower::start(&home, &["show", "s.jsonl", "--follow", "--json"]);
    follower.expect(r#""id":"k""#);
    fs::rename(home.write("new", record("user", "other".into()) + &rest), &path).unwrap();
    follower.expect("other");
    fs::remove_file(child).unwrap();
    follower.seen.clear();
    follower.expect("other");
    assert!(!follower.seen.contains(r#""id":"k""#), "{}", follower.seen);
}
