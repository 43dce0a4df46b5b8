//! Pipes, devices, fans of links and files that expand hugely, in the agents' folders.

use std::fs;
use std::io::{self, Read as _};
use std::os::unix::fs::{PermissionsExt as _, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::harness::{Home, call, each, failed, record, result, succeeded};

/// A home with one good session.
fn home() -> Home {
    let home = Home::new();
    home.session("good", Path::new("/shop"), "Find the needle", 1);
    home
}

fn make_fifo(home: &Home, name: &str) -> PathBuf {
    let path = home.write(name, "");
    fs::remove_file(&path).unwrap();
    assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
    path
}

/// Returns what `doctor` says.
#[track_caller]
fn check_good_session_is_unharmed(home: &Home) -> String {
    assert!(each(&home.ask(&["list"])["sessions"], "id").contains(&json!("good")));
    assert_eq!(each(&home.ask(&["search", "needle"])["hits"], "session"), ["good"]);
    assert!(succeeded(home.run(&["show", "good"])).contains("Find the needle"));
    succeeded(home.run(&["show"]));
    succeeded(home.run(&["status"]));
    succeeded(home.run(&["doctor"]))
}

#[test]
fn pipes_and_devices_are_skipped_and_named() {
    let home = home();
    home.write(".claude/projects/p/good/subagents/agent-a.jsonl", record("user", "Look".into()));
    let pipes = [
        ".claude/projects/p/pipe.jsonl",
        ".claude/projects/p/good/subagents/agent-a.meta.json",
        ".claude/projects/p/good/subagents/agent-b.jsonl",
        ".claude/sessions/1.json",
        ".codex/session_index.jsonl",
        ".gemini/tmp/shop/.project_root",
        ".local/share/opencode/opencode.db",
    ];
    for name in pipes {
        make_fifo(&home, name);
    }
    make_fifo(&home, ".claude/settings.json");
    let gemini = json!({"sessionId": "g", "projectHash": "h", "messages": []});
    home.write(".gemini/tmp/shop/chats/session-1-g.json", gemini.to_string());
    symlink("/dev/zero", home.path().join(".claude/projects/p/zero.jsonl")).unwrap();

    let doctor = check_good_session_is_unharmed(&home);
    for name in pipes {
        assert!(doctor.contains(&format!("{name}  skipped, since it is a named pipe")), "{doctor}");
    }
    assert!(doctor.contains("zero.jsonl  skipped, since it is a device"), "{doctor}");
}

#[test]
fn a_pipe_beside_a_database_is_not_opened() {
    for suffix in ["wal", "shm", "journal"] {
        let home = home();
        let database = home.write(".local/share/opencode/opencode.db", "");
        rusqlite::Connection::open(database).unwrap().execute("CREATE TABLE a (b)", []).unwrap();
        home.write(".local/share/opencode/opencode.db-wal", "");
        make_fifo(&home, &format!(".local/share/opencode/opencode.db-{suffix}"));
        assert!(check_good_session_is_unharmed(&home).contains(&format!("db-{suffix}  skipped")));
    }
}

#[test]
fn a_pipe_that_is_named_on_the_command_line_is_read() {
    let home = Home::new();
    let pipe = make_fifo(&home, "pipe.jsonl");
    let writer = std::thread::spawn(move || fs::write(pipe, record("user", "Piped".into())));
    assert!(succeeded(home.run(&["show", "pipe.jsonl"])).contains("Piped"));
    writer.join().unwrap().unwrap();
}

#[test]
fn a_fan_of_links_is_walked_once_and_named() {
    let home = home();
    let level = |number: usize| home.path().join(format!("fan/{number}"));
    for number in 0..16 {
        fs::create_dir_all(level(number)).unwrap();
        for link in 0..10 {
            symlink(level((number + 1) % 16), level(number).join(format!("link{link}"))).unwrap();
        }
    }
    symlink(level(0), home.path().join(".claude/projects/p/good")).unwrap();
    symlink(home.path(), home.path().join(".claude/projects/up")).unwrap();
    // A folder that is reached only through a link is still searched.
    home.write("elsewhere/linked.jsonl", record("user", "Linked".into()));
    symlink(home.path().join("elsewhere"), home.path().join(".claude/projects/q")).unwrap();

    let doctor = check_good_session_is_unharmed(&home);
    assert!(doctor.contains("good/link1  skipped") && doctor.contains("8 more"), "{doctor}");
    assert!(doctor.contains("projects/up  skipped") && doctor.lines().count() < 80, "{doctor}");
    assert_eq!(home.ask(&["list"])["sessions"].as_array().unwrap().len(), 2);
}

#[test]
fn a_small_file_that_expands_to_a_gigabyte_harms_only_itself() {
    let home = home();
    let mut bomb = zstd::encode_all(record("user", "Boom".into()).as_bytes(), 1).unwrap();
    bomb.extend(zstd::encode_all(io::repeat(b'x').take(8 << 20), 1).unwrap().repeat(128));
    let path = home.write(".claude/projects/p/bomb.jsonl.zst", bomb);
    let why = "expands to more than 64 MiB";
    assert!(failed(home.run(&["show", path.to_str().unwrap()])).contains(why));
    assert_eq!(each(&home.ask(&["list"])["sessions"], "id"), ["good"]);
    assert_eq!(each(&home.ask(&["search", "needle"])["hits"], "session"), ["good"]);
    assert!(succeeded(home.run(&["show", "good"])).contains("Find the needle"));
    assert!(succeeded(home.run(&["doctor"])).contains(why));
}

#[test]
fn a_compressed_file_that_is_too_long_for_memory_is_shown_and_searched() {
    let home = Home::new();
    let padding = format!("{}\n", " ".repeat(1 << 20)).repeat(33);
    let command = call("a", "Bash", json!({"command": "make"})) + &result("a", "the last output");
    let text = record("user", "Build".into()) + &padding + &command;
    home.write(".claude/projects/p/long.jsonl.zst", zstd::encode_all(text.as_bytes(), 1).unwrap());
    assert!(succeeded(home.run(&["show", "long", "--expand"])).contains("the last output"));
    assert_eq!(each(&home.ask(&["search", "last output"])["hits"], "session"), ["long"]);
}

#[test]
fn doctor_warns_of_a_git_that_is_too_old() {
    let home = Home::new();
    let git = home.write("bin/git", "#!/bin/sh\necho git version 2.30.2\n");
    fs::set_permissions(&git, fs::Permissions::from_mode(0o755)).unwrap();
    let doctor = home.command(&["doctor"]).env("PATH", git.parent().unwrap()).output().unwrap();
    assert!(
        succeeded(doctor).contains("! git  git version 2.30.2; changes are counted only with 2.31")
    );
}
