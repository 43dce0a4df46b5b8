//! The environment variables that the manual names. `telegram.rs` has its own.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Home, each, fixture, succeeded};
use crate::pty::{BINARY, Pty};
use crate::samples::write_short_session;
use crate::server::Server;
use crate::support::{has_chinese, parse, read, read_fixture, wait_for_file, words};

/// The agent of each session that `list` finds when a variable is set to a path in the home.
fn agents_found(home: &Home, variable: Option<(&str, &str)>) -> Vec<Value> {
    let mut command = home.command(&["list", "--json"]);
    if let Some((name, path)) = variable {
        command.env(name, home.path().join(path));
    }
    let mut agents = each(&parse(&succeeded(command.output().unwrap()))["sessions"], "agent");
    agents.dedup();
    agents
}

#[test]
fn each_agent_is_found_in_its_usual_folder() {
    for (agent, folder) in [
        ("claude", ".claude/projects/shop"),
        ("codex", ".codex/sessions/2026/01/01"),
        ("codex", ".codex/archived_sessions"),
        ("pi", ".pi/agent/sessions/shop"),
        ("pi", ".prime/agent/sessions/shop"),
        ("gemini", ".gemini/tmp/shop"),
        ("copilot", ".copilot/session-state"),
    ] {
        let home = Home::new();
        home.copy(&fixture(agent), folder);
        assert_eq!(agents_found(&home, None), [agent], "{folder}");
    }
}

#[test]
fn each_agent_is_found_where_its_variable_points() {
    for (agent, variable, folder) in [
        ("claude", "CLAUDE_CONFIG_DIR", "moved/projects/shop"),
        ("codex", "CODEX_HOME", "moved/sessions/2026/01/01"),
        ("pi", "PI_CODING_AGENT_DIR", "moved/sessions/shop"),
        ("pi", "PI_CODING_AGENT_SESSION_DIR", "moved"),
        ("pi", "PRIME_AGENT_CODING_AGENT_DIR", "moved/sessions/shop"),
        ("pi", "PRIME_AGENT_SESSION_DIR", "moved"),
        ("gemini", "GEMINI_CLI_HOME", "moved/.gemini/tmp/shop"),
        ("copilot", "COPILOT_HOME", "moved/session-state"),
    ] {
        let home = Home::new();
        home.copy(&fixture(agent), folder);
        assert_eq!(agents_found(&home, Some((variable, "moved"))), [agent], "{variable}");
    }
}

#[test]
fn the_database_of_opencode_is_found_in_its_usual_place_or_by_a_variable() {
    for (variable, file) in [
        (None, ".local/share/opencode/opencode.db"),
        (Some(("XDG_DATA_HOME", "moved")), "moved/opencode/opencode.db"),
        (Some(("OPENCODE_DB", "moved/own.db")), "moved/own.db"),
    ] {
        let home = Home::new();
        let database = rusqlite::Connection::open(home.write(file, "")).unwrap();
        let rows = r#"
            CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, revert, time_updated);
            CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
            CREATE TABLE part (id PRIMARY KEY, message_id, time_updated, data);
            INSERT INTO session VALUES ('ses_1', NULL, '/shop', 'Hello', NULL, 1);
            INSERT INTO message VALUES ('msg_1', 'ses_1', 1, 1, '{"role": "user"}');
            INSERT INTO part VALUES ('prt_1', 'msg_1', 1, '{"type": "text", "text": "Hello"}');"#;
        database.execute_batch(rows).unwrap();
        assert_eq!(agents_found(&home, variable), ["opencode"], "{file}");
    }
}

#[test]
fn hooks_are_installed_where_the_variable_of_each_agent_points() {
    for (agent, variable, file) in [
        ("claude", "CLAUDE_CONFIG_DIR", "moved/settings.json"),
        ("pi", "PI_CODING_AGENT_DIR", "moved/extensions/tooltrail.ts"),
    ] {
        let home = Home::new();
        let mut command = home.command(&["hooks", "install", "--yes", "--agent", agent]);
        succeeded(command.env(variable, home.path().join("moved")).output().unwrap());
        assert!(home.path().join(file).is_file(), "{variable}");
    }
}

#[test]
fn the_xdg_variables_move_the_files_of_tooltrail() {
    let home = Home::new();
    home.write("config/tooltrail/config.toml", read_fixture("stored/config-1.toml"));
    home.copy(&fixture("pi"), "backups/laptop/.claude/projects");
    home.write("data/tooltrail/hosted/kept.jsonl", read_fixture("stored/hosted-1.jsonl"));
    let mut command = home.command(&words("serve --port 0"));
    for (variable, folder) in [
        ("XDG_CONFIG_HOME", "config"),
        ("XDG_DATA_HOME", "data"),
        ("XDG_STATE_HOME", "state"),
        ("XDG_CACHE_HOME", "cache"),
    ] {
        command.env(variable, home.path().join(folder));
    }
    let server = Server::start(&mut command);
    server.wait_until_indexed();
    let agents = each(&server.get("/api/sessions").json()["sessions"], "agent");
    assert!(agents.contains(&json!("pi")) && agents.contains(&json!("acp")), "{agents:?}");
    server.post("/api/sidebar", &json!({"kind": "reset_order"})).assert_ok();
    assert!(home.path().join("data/tooltrail/sidebar.json").is_file());
    assert_eq!(read(&home, "state/tooltrail/token").trim(), server.token);

    let mut search = home.command(&["search", "builds"]);
    write_short_session(&home);
    succeeded(search.env("XDG_CACHE_HOME", home.path().join("other-cache")).output().unwrap());
    assert_ne!(fs::read_dir(home.path().join("other-cache/tooltrail")).unwrap().count(), 0);
    for usual in [".config", ".local", ".cache"] {
        assert!(!home.path().join(usual).exists(), "{usual}");
    }
}

#[test]
fn colour_is_forced_by_one_variable_and_turned_off_by_another() {
    let home = Home::new();
    write_short_session(&home);
    for (variables, has_colour) in [
        (vec![], false),
        (vec![("CLICOLOR_FORCE", "1")], true),
        (vec![("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")], false),
    ] {
        let text = succeeded(home.command(&["show", "s"]).envs(variables).output().unwrap());
        assert_eq!(text.contains('\x1b'), has_colour, "{text}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_locale_chooses_the_language() {
    let home = Home::new();
    write_short_session(&home);
    for variable in ["LANG", "LC_MESSAGES", "LC_ALL"] {
        let output = home.command(&["show", "s"]).env(variable, "zh_CN.UTF-8").output().unwrap();
        assert!(has_chinese(&succeeded(output)), "{variable}");
    }
}

#[test]
fn the_terminal_view_opens_a_message_in_the_pager() {
    let home = Home::new();
    write_short_session(&home);
    let mut terminal = Pty::start(&home, &[BINARY, "tui", "s"], &[("PAGER", "cat >paged")]);
    terminal.click("It builds.").press("o");
    wait_for_file(&home.path().join("paged"), |text| text.contains("It builds."));
}
