//! The homes and the agent that the tests run against.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Home, call, fixture, record, result};
use crate::support::{parse, read_fixture, words};

/// Where the session `s` is kept.
pub const TRANSCRIPT: &str = ".claude/projects/shop/s.jsonl";

/// An ACP agent, as a shell script. It answers each prompt with `Heard.`
/// If it is given an exit code, it ends with that as soon as it has made its session.
pub const ACP_AGENT: &str = r#"
while read -r line; do
  id=$(printf '%s\n' "$line" | sed -E 's/.*"id":("[^"]*"|[0-9]+).*/\1/')
  reply() { printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$1"; }
  case $line in
    *'"initialize"'*) reply '{"protocolVersion":1}' ;;
    *'"session/new"'*)
      reply '{"sessionId":"hosted-session"}'
      if [ -n "$1" ]; then exit "$1"; fi ;;
    *'"session/prompt"'*)
      echo '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"hosted-session","update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"Heard."}}}}'
      reply '{"stopReason":"end_turn"}' ;;
  esac
done
"#;

/// Writes the session `s`, which has a prompt, a command and a reply.
pub fn write_short_session(home: &Home) -> PathBuf {
    let records = [
        record("user", json!("Build it")),
        call("make", "Bash", json!({"command": "make"})),
        result("make", "compiled 3 files"),
        record("assistant", json!("It builds.")),
    ];
    home.write(TRANSCRIPT, records.concat())
}

/// A home with the sessions `new`, `mid` and `old`. Each has the word `needle`.
pub fn home_for_searching() -> Home {
    let home = Home::new();
    home.session("old", Path::new("/old"), "needle one", 1);
    let pi = [
        json!({"type": "session", "version": 3, "id": "mid", "cwd": "/mid", "timestamp": "2026-01-05T12:00:00Z"}),
        json!({"type": "message", "id": "a", "parentId": null, "timestamp": "2026-01-05T12:00:00Z", "message": {"role": "user", "content": "needle two"}}),
    ];
    home.write(".pi/agent/sessions/mid/mid.jsonl", format!("{}\n{}\n", pi[0], pi[1]));
    let failure =
        json!([{"type": "tool_result", "tool_use_id": "run", "content": "no", "is_error": true}]);
    let records = [
        call("read", "Read", json!({"file_path": "/shop/needle.py"})),
        result("read", "pass"),
        call("run", "Bash", json!({"command": "make needle"})),
        record("user", failure),
    ];
    write_session(&home, "new", Path::new("/shop"), Some("2026-01-09T12:00:00Z"), &records);
    home
}

/// A home with every agent, every status and every kind of entry.
pub fn rich_home() -> Home {
    let home = Home::with_fixtures();
    home.copy(&fixture("codex-direct"), ".codex/sessions/2026/01/02");
    home.copy(&fixture("gemini"), ".gemini/tmp/shop");
    home.copy(&fixture("copilot"), ".copilot/session-state");
    home.copy(&fixture("opencode"), "more");
    home.write(".config/tooltrail/config.toml", "folders = [\"~/more\"]");
    for (from, to) in [
        ("release/rich.jsonl", ".claude/projects/rich/rich.jsonl"),
        ("browser/session.jsonl", ".claude/projects/browser/browser.jsonl"),
        ("stored/hosted-1.jsonl", ".local/share/tooltrail/hosted/hosted.jsonl"),
        ("streams/ag-ui.sse", "more/ag-ui.jsonl"),
        ("streams/ai-sdk.sse", "more/ai-sdk.jsonl"),
    ] {
        home.write(to, read_fixture(from));
    }
    add_long_output(&home);
    add_notebook(&home);
    add_busy_repository(&home);
    home
}

/// Adds a session with an output that is too long for one part.
fn add_long_output(home: &Home) {
    let output = "A line of a long output.\n".repeat(20_000);
    let records = [call("long", "Bash", json!({"command": "make"})), result("long", &output)];
    write_session(home, "long", Path::new("/long"), Some("2026-01-01T00:00:00Z"), &records);
}

/// Adds a Prime Agent session with a cell that edits a file.
fn add_notebook(home: &Home) {
    let call = json!({"type": "toolCall", "id": "cell", "name": "ipython", "arguments": {"code": "edit()"}});
    let details =
        json!({"diffs": [{"path": "/shop/a.py", "oldStr": "a", "newStr": "b", "startLine": 1}]});
    let messages = [
        json!({"role": "user", "content": "Edit it"}),
        json!({"role": "assistant", "content": [call], "stopReason": "toolUse"}),
        json!({"role": "toolResult", "toolCallId": "cell", "toolName": "ipython", "content": [], "details": details}),
    ];
    home.write(".prime/agent/sessions/notes/notebook.jsonl", pi_transcript("notebook", &messages));
}

/// The text of a pi session in `/shop` that has these messages.
pub fn pi_transcript(id: &str, messages: &[Value]) -> String {
    let mut text =
        format!("{}\n", json!({"type": "session", "version": 3, "id": id, "cwd": "/shop"}));
    let mut parent = None;
    for (index, message) in messages.iter().enumerate() {
        let id = index.to_string();
        text += &format!(
            "{}\n",
            json!({"type": "message", "id": id, "parentId": parent, "message": message})
        );
        parent = Some(id);
    }
    text
}

/// Adds a named workspace with uncommitted changes, a pull request and a session in each status.
fn add_busy_repository(home: &Home) {
    let folder = make_repository(home);
    home.write("repository/a.txt", "1\nx\ny\n");
    let names = json!({"version": 1, "names": {folder.to_str().unwrap(): "Busy"}, "since": 0});
    home.write(".local/share/tooltrail/sidebar.json", names.to_string());

    let prompt = |text: &str| record("user", json!(text));
    let line = |record: Value| format!("{record}\n");
    let streaming = json!({"type": "content_block_start", "content_block": {"type": "tool_use", "id": "write", "name": "Write"}});
    let in_background = json!({"content": [{"type": "tool_result", "tool_use_id": "dev"}]});
    let running = [
        prompt("Keep working"),
        line(json!({"type": "pr-link", "prUrl": "https://example.com/shop/pull/482"})),
        call("dev", "Bash", json!({"command": "npm run dev"})),
        line(
            json!({"type": "user", "toolUseResult": {"backgroundTaskId": "b"}, "message": in_background}),
        ),
        call("test", "Bash", json!({"command": "make test"})),
        line(json!({"type": "stream_event", "event": streaming})),
        record("assistant", json!("Now the page.")),
        call("open", "mcp__playwright__browser_navigate", json!({"url": "http://localhost:3000"})),
    ];
    write_session(home, "running", &folder, None, &running);
    let blocked = [prompt("Ask me"), call("ask", "AskUserQuestion", questions())];
    write_session(home, "blocked", &folder, None, &blocked);
    let cancelled = [prompt("Stop soon"), prompt("[Request interrupted by user]")];
    write_session(home, "cancelled", &folder, None, &cancelled);
    let error = json!({"type": "assistant", "isApiErrorMessage": true, "message": {"content": "API Error"}});
    write_session(home, "error", &folder, None, &[prompt("Fail"), line(error)]);
    let interrupted = [prompt("Get cut off"), call("test", "Bash", json!({"command": "make"}))];
    write_session(home, "interrupted", &folder, Some("2020-01-01T00:00:00Z"), &interrupted);
}

/// The input of a call that asks one question.
pub fn questions() -> Value {
    json!({"questions": [{"question": "Which?", "options": [{"label": "Red"}, {"label": "Blue"}]}]})
}

/// Makes `~/repository`, with one commit on `main`.
pub fn make_repository(home: &Home) -> PathBuf {
    home.write("repository/a.txt", "1\n2\n");
    let folder = home.path().join("repository");
    for args in ["init --initial-branch=main", "add .", "commit -m Start"] {
        let mut git = Command::new("git");
        git.env_clear().env("HOME", home.path()).env("PATH", std::env::var_os("PATH").unwrap());
        git.args(words("-c user.name=dev -c user.email=dev@example.com")).args(words(args));
        let output = git.current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    folder
}

/// Writes Claude Code's records as the session `id`. With no `time`, the session is active now.
fn write_session(home: &Home, id: &str, folder: &Path, time: Option<&str>, records: &[String]) {
    let mut text = String::new();
    for record in records {
        let mut record = parse(record);
        record["sessionId"] = json!(id);
        record["cwd"] = json!(folder);
        record["gitBranch"] = json!("main");
        record["timestamp"] = json!(time);
        text += &format!("{record}\n");
    }
    home.write(&format!(".claude/projects/p/{id}.jsonl"), text);
}
