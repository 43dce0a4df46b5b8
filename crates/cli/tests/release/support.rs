//! Files, child processes and waiting.

use std::fs;
use std::io::{self, BufRead as _, BufReader, Write as _};
use std::os::unix::fs::PermissionsExt as _;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::harness::{Home, fixture};

/// It only keeps a failing test from hanging.
pub const TIMEOUT: Duration = Duration::from_secs(120);

pub fn read_fixture(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

#[track_caller]
pub fn read(home: &Home, name: &str) -> String {
    fs::read_to_string(home.path().join(name)).unwrap()
}

#[track_caller]
pub fn parse(text: &str) -> Value {
    match serde_json::from_str(text) {
        Ok(value) => value,
        Err(error) => panic!("{error}: {text}"),
    }
}

#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// Splits a command line that has no quotes.
pub fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

pub fn has_chinese(text: &str) -> bool {
    text.chars().any(|character| ('\u{4E00}'..='\u{9FFF}').contains(&character))
}

/// Every object in `value` that has `key`, at any depth.
pub fn objects_with<'a>(value: &'a Value, key: &str) -> Vec<&'a Value> {
    let mut found = Vec::new();
    if value.get(key).is_some() {
        found.push(value);
    }
    let children: Vec<&Value> = match value {
        Value::Array(list) => list.iter().collect(),
        Value::Object(object) => object.values().collect(),
        _ => Vec::new(),
    };
    for child in children {
        found.extend(objects_with(child, key));
    }
    found
}

/// Compares two values, but lets the objects in `actual` have more keys.
#[track_caller]
pub fn assert_includes(actual: &Value, expected: &Value) {
    assert!(includes(actual, expected), "{actual:#}\ndoes not include\n{expected:#}");
}

fn includes(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(key, value)| actual.get(key).is_some_and(|own| includes(own, value))),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len()
                && actual.iter().zip(expected).all(|(own, value)| includes(own, value))
        }
        (Value::Number(actual), Value::Number(expected)) => actual.as_f64() == expected.as_f64(),
        _ => actual == expected,
    }
}

/// Writes a shell script into `~/bin`, and returns a `PATH` that finds it first.
pub fn install_script(home: &Home, name: &str, body: &str) -> String {
    let script = home.write(&format!("bin/{name}"), format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    format!("{}:{}", script.parent().unwrap().display(), std::env::var("PATH").unwrap())
}

/// Waits until a file that another process writes meets a condition, and returns its text.
#[track_caller]
pub fn wait_for_file(path: &Path, is_ready: impl Fn(&str) -> bool) -> String {
    let start = Instant::now();
    loop {
        let text = fs::read_to_string(path).unwrap_or_default();
        if !text.is_empty() && is_ready(&text) {
            return text;
        }
        assert!(start.elapsed() < TIMEOUT, "{} still has: {text}", path.display());
        thread::sleep(Duration::from_millis(10));
    }
}

/// A running program. It is killed when this is dropped.
pub struct Process {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
}

#[derive(Debug, PartialEq)]
pub struct Exit {
    pub code: i32,
    /// The lines that had not been read yet.
    pub stdout: String,
    pub stderr: String,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let stdout = read_lines(child.stdout.take().unwrap());
        let stderr = read_lines(child.stderr.take().unwrap());
        Self { child, stdout, stderr }
    }

    /// Starts a program whose whole input is `input`.
    pub fn with_input(command: &mut Command, input: &str) -> Self {
        let mut process = Self::start(command);
        process.write(input);
        process.close_stdin();
        process
    }

    /// A program is free to end without reading its input.
    pub fn write(&mut self, text: &str) {
        if let Err(error) = self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()) {
            assert_eq!(error.kind(), io::ErrorKind::BrokenPipe);
        }
    }

    pub fn close_stdin(&mut self) {
        self.child.stdin = None;
    }

    #[track_caller]
    pub fn line(&self) -> String {
        match self.stdout.recv_timeout(TIMEOUT) {
            Ok(line) => line,
            Err(error) => panic!("{error}: {}", self.stderr.try_iter().collect::<String>()),
        }
    }

    #[track_caller]
    pub fn error_line(&self) -> String {
        self.stderr.recv_timeout(TIMEOUT).unwrap()
    }

    #[track_caller]
    pub fn wait(&mut self) -> Exit {
        let stdout = read_to_end(&self.stdout);
        let stderr = read_to_end(&self.stderr);
        Exit { code: self.child.wait().unwrap().code().unwrap(), stdout, stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// Each line keeps its line ending.
fn read_lines(pipe: impl io::Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        let mut reader = BufReader::new(pipe);
        loop {
            let mut line = String::new();
            if reader.read_line(&mut line).unwrap() == 0 || sender.send(line).is_err() {
                return;
            }
        }
    });
    lines
}

#[track_caller]
fn read_to_end(lines: &Receiver<String>) -> String {
    let mut text = String::new();
    loop {
        match lines.recv_timeout(TIMEOUT) {
            Ok(line) => text += &line,
            Err(mpsc::RecvTimeoutError::Disconnected) => return text,
            Err(mpsc::RecvTimeoutError::Timeout) => panic!("the program did not end: {text}"),
        }
    }
}
