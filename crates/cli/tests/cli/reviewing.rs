//! `review`, and the verdict in `show`, `list` and `status`.

use std::fs::File;
use std::path::PathBuf;

use pulldown_cmark::{Event, Parser, Tag};
use serde_json::{Value, json};

use crate::following::Follower;
use crate::harness::{Home, all, append, call, each, failed, record, result, succeeded};

const PASSED: &str = "===== 3 passed in 0.10s =====";
const FAILED: &str = "FAILED test_cart.py::test_total - assert 1 == 2\n\
                      ===== 1 failed, 2 passed in 0.10s =====";
/// A made-up key, in two pieces so that no scanner takes this file for a leak.
const SECRET: &str = concat!("ghp", "_Zk8Qw3Rt7Yp2Lm5Xc9Vb4Nh6Jd1Fg0Sa7Ue3");

fn command(id: &str, command: &str, output: &str) -> String {
    call(id, "Bash", json!({"command": command})) + &result(id, output)
}

/// The pipe hides the runner's exit code, so the agent records a success whatever happens.
fn tests(output: &str) -> String {
    command("tests", "pytest 2>&1 | tail -20", output)
}

fn edit() -> String {
    let input = json!({"file_path": "/shop/cart.py", "old_string": "n = 0", "new_string": "n = 1"});
    call("edit", "Edit", input) + &result("edit", "")
}

/// A whole turn with this work in it.
fn turn(work: &[String]) -> String {
    let mut reply: Value = serde_json::from_str(&record("assistant", json!("All done."))).unwrap();
    reply["message"]["stop_reason"] = json!("end_turn");
    format!("{}{}{reply}\n", record("user", json!("Mend the cart")), work.concat())
}

fn session(home: &Home, id: &str, work: &[String]) -> PathBuf {
    let text = turn(work).replace(r#""sessionId":"s""#, &format!(r#""sessionId":"{id}""#));
    home.write(&format!(".claude/projects/shop/{id}.jsonl"), text)
}

fn broken_work() -> [String; 4] {
    let commit = "git commit --no-verify -am 'Fix discount'";
    [
        tests(PASSED),
        edit(),
        command("remove", "rm README.md", ""),
        command("commit", commit, "[main 077a6a4] Fix discount\n 2 files changed"),
    ]
}

/// A session for each verdict but `unknown`, with that as its id, and one with no verdict.
fn home_with_each_verdict() -> Home {
    let home = Home::new();
    session(&home, "passed", &[edit(), tests(PASSED)]);
    session(&home, "failed", &[edit(), tests(FAILED)]);
    session(&home, "stale", &broken_work());
    session(&home, "not_run", &[edit()]);
    session(&home, "none", &[]);
    home
}

#[test]
fn a_review_has_its_verdict_on_top_and_its_facts_under_aligned_headings() {
    let home = home_with_each_verdict();
    let printed: Vec<String> = [&["stale"][..], &["stale", "--lang", "zh"], &["none"]]
        .iter()
        .map(|args| succeeded(home.run(&[&["review"], *args].concat())))
        .collect();
    insta::assert_snapshot!(printed.join("\n"));
}

#[test]
fn json_names_each_call_by_the_agents_id() {
    let review = home_with_each_verdict().ask(&["review", "stale"]);
    assert_eq!((&review["version"], &review["verdict"]), (&json!(1), &json!("stale")));
    let check = json!({
        "kind": "test", "command": "pytest", "outcome": "passed",
        "stale": true, "covered": false, "runs": ["tests"],
    });
    assert_eq!(review["checks"], json!([check]));
    let files = json!([
        {"path": "/shop/cart.py", "change": "edited", "by": "tool", "added": 1, "removed": 1, "call": "edit"},
        {"path": "/shop/README.md", "change": "deleted", "by": "command", "added": null, "removed": null, "call": "remove"},
    ]);
    assert_eq!(review["files"], files);
    let commit = json!({
        "id": "077a6a4", "subject": "Fix discount", "pushed": false, "replaced": false, "call": "commit",
    });
    assert_eq!(review["commits"], json!([commit]));
    assert_eq!(each(&review["flags"], "kind"), ["skipped_hooks"]);
    assert_eq!(each(&review["flags"], "call"), ["commit"]);
}

#[test]
fn check_exits_with_1_unless_the_verdict_is_passed_or_there_is_none() {
    let home = home_with_each_verdict();
    for (id, code) in [("passed", 0), ("none", 0), ("failed", 1), ("stale", 1), ("not_run", 1)] {
        for format in [&[][..], &["--json"], &["--markdown"]] {
            let output = home.run(&[&["review", id, "--check"], format].concat());
            assert_eq!(output.status.code(), Some(code), "{id} {format:?}");
            assert!(!output.stdout.is_empty());
        }
    }
    assert!(succeeded(home.run(&["review", "failed"])).contains("Checks failed"));
}

#[test]
fn check_still_fails_when_nobody_reads_the_review() {
    let home = home_with_each_verdict();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = home.command(&["review", "failed", "--check"]).stdout(writer).status().unwrap();
    assert_eq!(status.code(), Some(1));
}

#[test]
fn a_session_is_named_as_for_show() {
    let home = Home::new();
    assert!(failed(home.run(&["review"])).contains("tooltrail demo"));
    let path = session(&home, "only", &[edit(), tests(FAILED)]);
    let newest = succeeded(home.run(&["review"]));
    let mut piped = home.command(&["review", "-"]);
    assert_eq!(succeeded(piped.stdin(File::open(path).unwrap()).output().unwrap()), newest);
    assert!(failed(home.run(&["review", "other", "--check"])).contains("Give a session's id"));
}

#[test]
fn markdown_is_masked_and_the_transcripts_text_stays_text() {
    let home = Home::new();
    let subject = "<img src=x> ![a](b) @octocat";
    let work = [
        command("tests", &format!("pytest --token {SECRET} -k 'a`b'"), PASSED),
        command("commit", "git commit -am x", &format!("[main 077a6a4] {subject}")),
    ];
    session(&home, "odd", &work);
    let output = home.run(&["review", "odd", "--markdown"]);
    let markdown = String::from_utf8(output.stdout).unwrap();
    assert!(!markdown.contains("Zk8Qw3") && !markdown.contains("@octocat"), "{markdown}");
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("Masked 1 secret."));
    let mut text = String::new();
    for event in Parser::new(&markdown) {
        match event {
            Event::Text(piece) | Event::Code(piece) => text += &piece,
            Event::Start(
                Tag::Heading { .. } | Tag::Paragraph | Tag::Strong | Tag::List(_) | Tag::Item,
            )
            | Event::End(_) => {}
            other => panic!("{other:?} in {markdown}"),
        }
    }
    assert!(text.replace('\u{200B}', "").contains(subject) && text.contains("a`b"), "{text}");
}

#[test]
fn show_has_notes_the_end_of_the_turn_and_the_verdict() {
    let home = Home::new();
    let stale = home.show(&session(&home, "stale", &broken_work()), &[]);
    let failed = home.show(&session(&home, "failed", &[edit(), tests(FAILED)]), &["--expand"]);
    insta::assert_snapshot!(format!("{stale}\n{failed}"));
}

#[test]
fn following_prints_the_same_notes_and_end_of_the_turn() {
    let home = Home::new();
    let path = home.write("s.jsonl", "");
    let mut follower = Follower::start(&home, &["show", "s.jsonl", "--follow"]);
    for line in turn(&broken_work()).split_inclusive('\n') {
        append(&path, line);
    }
    follower.expect("Look at");
    assert!(home.show(&path, &[]).starts_with(follower.seen()), "{}", follower.seen());
}

#[test]
fn a_call_with_a_failed_check_keeps_the_state_that_the_agent_recorded() {
    let home = home_with_each_verdict();
    let report = home.ask(&["show", "failed"]);
    assert_eq!(report["session"]["verdict"], "failed");
    assert_eq!(all(&report, "summary")[0]["summary"]["notes"], json!(["1 test failed"]));
    let calls = all(&report, "state");
    assert_eq!((&calls[0]["kind"], &calls[1]["kind"]), (&json!("edit"), &json!("command")));
    assert_eq!(calls[1]["state"], "success");
    let check = &calls[1]["checks"][0];
    assert_eq!(
        [&check["outcome"], &check["passed"], &check["failed"]],
        [&json!("failed"), &json!(2), &json!(1)]
    );
    assert_eq!(calls[1].get("output"), None);
    assert_eq!(home.ask(&["show", "none"])["session"].get("verdict"), Some(&Value::Null));
}

#[test]
fn expanded_json_has_each_calls_input_output_and_paths() {
    let report = home_with_each_verdict().ask(&["show", "stale", "--expand"]);
    let calls = all(&report, "state");
    assert_eq!(calls[0]["input"], json!({"command": "pytest 2>&1 | tail -20"}));
    assert_eq!(calls[0]["output"], PASSED);
    assert_eq!(calls[1]["paths"], json!(["/shop/cart.py"]));
    assert_eq!(calls[2]["paths"], json!(["/shop/README.md"]));
    assert_eq!(each(&all(&report, "files")[0]["files"], "by"), ["tool", "command"]);
}

#[test]
fn every_agents_calls_have_a_kind_and_times() {
    let home = Home::with_fixtures();
    for id in each(&home.ask(&["list"])["sessions"], "id") {
        let report = home.ask(&["show", id.as_str().unwrap(), "--expand"]);
        let calls = all(&report, "checks");
        let command = calls.iter().find(|call| call["kind"] == "command").unwrap();
        let times = ["started", "ended"].map(|key| command[key].as_str().unwrap());
        assert!(times[0] <= times[1] && times[0].ends_with('Z'), "{command}");
        assert!(calls.iter().any(|call| call["kind"] == "edit"), "{id}");
    }
}

#[test]
fn list_gives_each_verdict_and_chooses_by_them() {
    let home = home_with_each_verdict();
    for listed in home.ask(&["list"])["sessions"].as_array().unwrap() {
        let expected = if listed["id"] == "none" { &Value::Null } else { &listed["id"] };
        assert_eq!(listed.get("verdict"), Some(expected));
    }
    let ids = |flags: &[&str]| {
        let mut ids = each(&home.ask(&[&["list"], flags].concat())["sessions"], "id");
        ids.sort_by_key(Value::to_string);
        ids
    };
    assert_eq!(ids(&["--verdict", "failed", "-n", "1"]), ["failed"]);
    assert_eq!(ids(&["--verdict", "failed,stale"]), ["failed", "stale"]);
    assert_eq!(ids(&["--verdict", "not_run", "--verdict", "passed"]), ["not_run", "passed"]);
    let rows = succeeded(home.run(&["list", "--verdict", "failed"]));
    assert!(rows.ends_with("Mend the cart  ✗ Checks failed\n"), "{rows}");
    assert_eq!(
        home.run(&["list", "--verdict", "unknown"]).stderr,
        b"No session has that verdict.\n"
    );
    assert!(failed(home.run(&["list", "--verdict", "bad"])).contains("not_run"));
}

#[test]
fn a_hits_entry_is_numbered_without_the_reviews_of_earlier_turns() {
    let home = Home::new();
    let path = session(&home, "s", &[edit(), tests(FAILED)]);
    append(&path, record("user", json!("Try once more")));
    let entry = home.ask(&["search", "once more"])["hits"][0]["entry"].as_u64().unwrap();
    assert_eq!(home.ask(&["show", "s"])["entries"][entry as usize]["text"], "Try once more");
}

#[test]
fn status_has_the_verdict_on_the_titles_line() {
    let home = Home::new();
    session(&home, "failed", &[edit(), tests(FAILED)]);
    assert!(succeeded(home.run(&["status"])).contains("Mend the cart  ✗ Checks failed"));
    assert_eq!(home.ask(&["status"])["workspaces"][0]["titles"][0]["verdict"], "failed");
}
