//! Runs the real binary with a cleared environment and a scratch home.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

/// The first rollout in a folder of Codex fixtures, which is the session's own.
pub fn rollout(folder: &str) -> PathBuf {
    fs::read_dir(fixture(folder)).unwrap().map(|entry| entry.unwrap().path()).min().unwrap()
}

pub struct Home(tempfile::TempDir);

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().canonicalize().unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tooltrail"));
        command.args(args).env_clear().env("HOME", self.path()).current_dir(self.path());
        command
    }

    pub fn show(&self, path: &Path, flags: &[&str]) -> String {
        succeeded(self.command(&["show"]).arg(path).args(flags).output().unwrap())
    }

    pub fn json(&self, path: &Path) -> Value {
        serde_json::from_str(&self.show(path, &["--json"])).unwrap()
    }
}

#[track_caller]
pub fn succeeded(output: Output) -> String {
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    String::from_utf8(output.stdout).unwrap()
}

/// Every object in the report's entries that has `key`, at any depth.
pub fn all<'a>(value: &'a Value, key: &str) -> Vec<&'a Value> {
    let inner =
        ["entries", "calls"].into_iter().filter_map(|list| value[list].as_array()).flatten();
    value.get(key).map(|_| value).into_iter().chain(inner.flat_map(|item| all(item, key))).collect()
}

/// One line of a Claude Code session in `/shop`, written now.
pub fn record(role: &str, content: Value) -> String {
    format!(
        "{}\n",
        serde_json::json!({"type": role, "sessionId": "s", "cwd": "/shop", "message": {"model": "m", "content": content}})
    )
}

pub fn call(id: &str, name: &str, input: Value) -> String {
    record(
        "assistant",
        serde_json::json!([{"type": "tool_use", "id": id, "name": name, "input": input}]),
    )
}

pub fn result(id: &str, text: &str) -> String {
    record("user", serde_json::json!([{"type": "tool_result", "tool_use_id": id, "content": text}]))
}
