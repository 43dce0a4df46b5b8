//! Each file's diff from before a session to after it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tooltrail_core::diff::{self, DiffLine, Hunk, Sign};
use tooltrail_core::view::NetDiff;

use crate::records::{claude, codex, pi, with};
use crate::support::{Read, read, read_bytes};

const CART: &str = r#""""Totals for a shopping cart. Prices are in cents."""


def subtotal(items: list[tuple[int, int]]) -> int:
    return sum(price * quantity for price, quantity in items)


def total(items: list[tuple[int, int]], discount_percent: int = 0) -> int:
    amount = subtotal(items)
    return amount - discount_percent
"#;
const BUG: &str = "amount - discount_percent";
const FIX: &str = "amount - amount * discount_percent // 100";

fn net_diffs(session: &Read) -> Vec<(String, NetDiff)> {
    let viewer = session.viewer();
    let changes = viewer.net_changes(&viewer.entries(None), session).unwrap().unwrap();
    changes.files.into_iter().map(|net| (net.file.label, net.diff)).collect()
}

#[track_caller]
fn hunks_of(session: &Read, name: &str) -> Vec<Hunk> {
    match net_diffs(session).into_iter().find(|(label, _)| label == name).unwrap().1 {
        NetDiff::Exact(hunks) => hunks,
        NetDiff::Inexact(reason) => panic!("{name}: {reason}"),
    }
}

fn changed_lines(hunks: &[Hunk]) -> Vec<&DiffLine> {
    hunks.iter().flatten().filter(|line| line.sign != Sign::Same).collect()
}

/// Each file as its name, and its changed lines with their numbers or the reason that it has none.
fn outline(session: &Read) -> Vec<String> {
    let mut lines = Vec::new();
    for (label, diff) in net_diffs(session) {
        lines.push(label);
        match diff {
            NetDiff::Inexact(reason) => lines.push(reason.replace("No exact net diff: ", "")),
            NetDiff::Exact(hunks) => {
                for line in changed_lines(&hunks) {
                    let sign = if line.sign == Sign::Added { '+' } else { '-' };
                    lines.push(format!("{sign}{} {}", line.new.or(line.old).unwrap(), line.text));
                }
            }
        }
    }
    lines
}

fn git_diff(old: &str, new: &str) -> Vec<Hunk> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), old).unwrap();
    fs::write(folder.path().join("new"), new).unwrap();
    let mut git = Command::new("git");
    git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(folder.path());
    let output = git.args(["diff", "--no-index", "old", "new"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    diff::hunks(&String::from_utf8(output.stdout).unwrap())
}

/// A transcript may not show all the unchanged lines that git does.
#[track_caller]
fn check_against_git(path: &Path, name: &str, old: &str, new: &str) {
    let session = read_bytes([&*fs::read(path).unwrap()]);
    let ours = hunks_of(&session, name);
    let gits = git_diff(old, new);
    assert_eq!(changed_lines(&ours), changed_lines(&gits), "{}", path.display());
    for line in ours.iter().flatten() {
        assert!(gits.iter().flatten().any(|other| other == line), "{}: {line:?}", path.display());
    }
}

/// The first transcript under `folder`, which is relative to the repository.
fn transcript_in(folder: &str) -> PathBuf {
    let mut paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)];
    let mut found = Vec::new();
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|end| end == "jsonl" || end == "json") {
            found.push(path);
        }
    }
    found.into_iter().min_by_key(|path| (path.components().count(), path.clone())).unwrap()
}

#[test]
fn each_agents_recording_gives_gits_diff() {
    let to_pay = "\n\ndef to_pay(items: list[tuple[int, int]], discount_percent: int = 0) -> int:\n    \
        amount = total(items, discount_percent)\n    return amount + shipping(amount)\n";
    let fixed = CART.replace(BUG, FIX);
    let with_shipping =
        fixed.replace("cents.\"\"\"", "cents.\"\"\"\n\nfrom shipping import shipping") + to_pay;
    for agent in ["claude/session.jsonl", "codex", "codex-direct", "pi", "pi-old"] {
        check_against_git(
            &transcript_in(&format!("fixtures/{agent}")),
            "cart.py",
            CART,
            &with_shipping,
        );
    }
    for agent in ["gemini", "copilot", "opencode/ses_d50df0f3bffeFjtyJUTcsxX2Xo.json"] {
        let path = transcript_in(&format!("fixtures/{agent}"));
        check_against_git(&path, "cart.py", CART, &fixed);
        check_against_git(&path, "NOTES.md", "", "# Notes\n\nThe discount is a percent.\n");
    }
    let path = transcript_in("fixtures/opencode2/ses_d3b098274ffeYQ8vgCLEi6ZXSg.json");
    check_against_git(
        &path,
        "cart.py",
        CART,
        &CART.replace(BUG, "amount * (100 - discount_percent) // 100"),
    );
    check_against_git(&path, "CHANGES.md", "", "The discount is a percentage.\n");
}

#[test]
#[ignore = "needs ../shared"]
fn the_rigs_coding_runs_give_gits_diff() {
    let cart = CART
        .replace(BUG, "amount - percent_of(amount, discount_percent)")
        .replace("cents.\"\"\"", "cents.\"\"\"\n\nfrom money import percent_of");
    let money =
        "def percent_of(cents: int, percent: int) -> int:\n    return cents * percent // 100\n";
    for run in [
        "claude-coding/home/.claude/projects",
        "codex-coding",
        "codex-coding-direct",
        "pi-coding",
        "pi-old-coding",
    ] {
        let path = transcript_in(&format!("../shared/rig/recorded/{run}"));
        check_against_git(&path, "cart.py", CART, &cart);
        check_against_git(&path, "money.py", "", money);
    }
}

/// A call to one of Claude Code's tools: its name, its input, its result's text and its detail.
type Step = (&'static str, Value, String, Value);

fn records_of(steps: Vec<Step>, prefix: &str) -> Vec<Value> {
    let mut records = vec![claude::user("go")];
    for (index, (name, input, text, detail)) in steps.into_iter().enumerate() {
        let id = format!("{prefix}{index}");
        records.extend([claude::call(&id, name, input), claude::detailed(&id, &text, detail)]);
    }
    records
}

fn session_of(steps: Vec<Step>) -> Read {
    read(&claude::session(records_of(steps, "c")))
}

fn reading(text: &str) -> Step {
    let count = text.split('\n').count();
    let file = json!({"content": text, "startLine": 1, "numLines": count, "totalLines": count});
    ("Read", json!({"file_path": "/shop/a"}), String::new(), json!({"file": file}))
}

fn editing(old: &str, new: &str, detail: Value) -> Step {
    let input = json!({"file_path": "/shop/a", "old_string": old, "new_string": new});
    ("Edit", input, String::new(), detail)
}

fn writing(text: &str, result: &str) -> Step {
    ("Write", json!({"file_path": "/shop/a", "content": text}), result.to_owned(), Value::Null)
}

fn running(command: &str) -> Step {
    ("Bash", json!({"command": command}), String::new(), Value::Null)
}

fn patch(start: usize, lines: &[&str]) -> Value {
    json!({"structuredPatch": [{"oldStart": start, "newStart": start, "lines": lines}]})
}

#[test]
fn an_edit_that_is_undone_leaves_no_diff() {
    let there = editing("b", "x", patch(40, &[" a", "-b", "+x"]));
    let back = editing("x", "b", patch(41, &["-x", "+b", " c"]));
    assert_eq!(outline(&session_of(vec![there, back])), ["a"]);
}

#[test]
fn an_edit_without_numbers_is_placed_by_a_read_of_a_part() {
    let part = (
        "Read",
        json!({"file_path": "/shop/a", "offset": 7}),
        "     7\tone\n     8\ttwo\n".to_owned(),
        Value::Null,
    );
    let edit = || editing("two", "2", Value::Null);
    assert_eq!(outline(&session_of(vec![part, edit()])), ["a", "-8 two", "+8 2"]);
    assert_eq!(
        outline(&session_of(vec![edit()])),
        ["a", "the transcript does not show where in the file an edit was made."]
    );
}

#[test]
fn a_change_from_outside_between_two_edits_is_not_taken_for_the_agents() {
    let first = editing("a", "b", json!({"originalFile": "a\nz\n"}));
    let second = editing("b", "c", json!({"originalFile": "b\nthe user's\n"}));
    assert!(outline(&session_of(vec![first, second]))[1].starts_with("an edit does not fit"));
}

#[test]
fn overwriting_a_file_that_was_never_shown_has_no_diff() {
    let write = || writing("new\n", "The file /shop/a has been updated.");
    assert_eq!(
        outline(&session_of(vec![write()]))[1],
        "the transcript does not show what this file held before."
    );
    assert_eq!(outline(&session_of(vec![reading("old\n"), write()])), ["a", "-1 old", "+1 new"]);
}

#[test]
fn a_read_that_was_cut_is_not_the_whole_file() {
    let entries = [
        pi::user("go"),
        pi::call("r", "read", json!({"path": "a"})),
        pi::result("r", "old\n\n[Showing lines 1-1 of 9. Use offset=2 to continue.]", json!({})),
        pi::call("w", "write", json!({"path": "a", "content": "new\n"})),
        pi::result("w", "", json!({})),
    ];
    assert!(outline(&read(&pi::session(json!({}), entries)))[1].contains("held before"));
}

#[test]
fn a_hunk_is_placed_by_its_changed_line_when_those_before_it_have_wrong_numbers() {
    let diff = "    ...\n  1 a\n-25 b\n+25 x\n 26 c";
    let entries = [
        pi::user("go"),
        pi::call("e", "edit", json!({"path": "a", "oldText": "b", "newText": "x"})),
        pi::result("e", "", json!({"details": {"diff": diff}})),
    ];
    assert_eq!(outline(&read(&pi::session(json!({}), entries))), ["a", "-25 b", "+25 x"]);
}

#[test]
fn tabs_are_kept_although_the_result_shows_spaces() {
    let edit = editing("\tone", "\ttwo", patch(1, &["-  one", "+  two"]));
    assert_eq!(outline(&session_of(vec![reading("\tone\n"), edit])), ["a", "-1 \tone", "+1 \ttwo"]);
}

#[test]
fn a_newline_that_is_added_at_the_end_is_a_change_as_it_is_to_git() {
    let session = session_of(vec![reading("a\nb"), writing("a\nb\n", "")]);
    assert_eq!(hunks_of(&session, "a"), git_diff("a\nb", "a\nb\n"));
}

#[test]
fn a_line_number_that_no_file_could_have_is_refused() {
    let edit = editing("a", "b", patch(4_000_000_000, &["-a", "+b"]));
    assert!(outline(&session_of(vec![edit]))[1].contains("too large"));
}

#[test]
fn commands_rename_write_and_delete() {
    let moved = vec![reading("1\n"), running("mv a b"), running("cat >> b <<'END'\n2\nEND")];
    assert_eq!(outline(&session_of(moved)), ["a → b", "+2 2"]);
    assert_eq!(outline(&session_of(vec![reading("1\n"), running("rm a")])), ["a", "-1 1"]);
    let came_and_went = vec![writing("1\n", "File created successfully"), running("rm a")];
    assert!(outline(&session_of(came_and_went)).is_empty());
}

#[test]
fn what_a_command_wrote_is_unknown_until_the_file_is_read_again() {
    let steps = || vec![reading("1\n"), running("sed -i s/1/2/ a")];
    assert!(outline(&session_of(steps()))[1].starts_with("a command changed this file"));
    assert_eq!(
        outline(&session_of([steps(), vec![reading("2\n")]].concat())),
        ["a", "-1 1", "+1 2"]
    );
}

#[test]
fn a_file_that_a_command_wrote_is_listed_and_the_count_says_at_least() {
    let session = session_of(vec![running("date > a"), running("python3 generate.py")]);
    let viewer = session.viewer();
    let files = viewer.files(&viewer.entries(None)).unwrap();
    assert_eq!(files.label, "At least 1 file changed");
    let file = &files.files[0];
    assert_eq!(
        (file.note.as_deref(), file.counts, file.commands.len()),
        (Some("by a command"), None, 1)
    );
}

#[test]
fn a_sub_agents_edit_takes_its_place_in_time() {
    let at = |second: u8, records: Vec<Value>| -> Vec<Value> {
        let time = json!({"timestamp": format!("2026-01-01T10:00:0{second}Z")});
        records.into_iter().map(|record| with(record, time.clone())).collect()
    };
    let spawn = (
        "Agent",
        json!({"prompt": "go"}),
        String::new(),
        json!({"agentId": "x", "status": "async_launched"}),
    );
    let parent =
        at(1, records_of(vec![spawn, reading("1\n"), editing("1", "2", Value::Null)], "p"));
    let child = at(2, records_of(vec![editing("2", "3", Value::Null)], "s"));
    let session = read(&claude::session(parent)).with_child(&claude::sub_agent("x", child));
    assert_eq!(outline(&session), ["a", "-1 1", "+1 3"]);
}

#[test]
fn a_patch_without_numbers_is_applied_to_a_file_that_an_earlier_one_made() {
    let mut work = Vec::new();
    for (id, body) in [
        ("a", "*** Add File: a\n+1\n+2"),
        ("b", "*** Update File: a\n*** Move to: b\n@@\n 1\n-2\n+3"),
    ] {
        let patch = format!("*** Begin Patch\n{body}\n*** End Patch");
        work.extend([codex::custom(id, "apply_patch", &patch), codex::output(id, "Done")]);
    }
    assert_eq!(outline(&read(&codex::session(work))), ["b", "+1 1", "+2 3"]);
}

fn text_of(lines: &[String]) -> String {
    lines.iter().flat_map(|line| [line.as_str(), "\n"]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Every line differs from every other, so there is one shortest diff, and git must give it too.
    #[test]
    fn random_edits_add_up_to_gits_diff(
        length in 1..60_usize,
        is_read: bool,
        edits in prop::collection::vec((any::<Index>(), 1..4_usize, 1..4_usize, 0..3_u8), 1..8),
    ) {
        let mut lines: Vec<String> = (0..length).map(|index| format!("old {index};")).collect();
        let original = text_of(&lines);
        let mut steps = if is_read { vec![reading(&original)] } else { Vec::new() };
        for (number, (place, removed, added, way)) in edits.into_iter().enumerate() {
            let before = text_of(&lines);
            let start = place.index(lines.len());
            let end = (start + removed).min(lines.len());
            let new: Vec<String> = (0..added).map(|index| format!("new {number}.{index};")).collect();
            let old: Vec<String> = lines.splice(start..end, new.clone()).collect();
            let signed: Vec<String> = old.iter().map(|line| format!("-{line}")).chain(new.iter().map(|line| format!("+{line}"))).collect();
            let numbered = patch(start + 1, &signed.iter().map(String::as_str).collect::<Vec<_>>());
            steps.push(match way {
                0 if is_read => writing(&text_of(&lines), ""),
                1 => editing(&old.join("\n"), &new.join("\n"), json!({"originalFile": before})),
                _ => editing(&old.join("\n"), &new.join("\n"), numbered),
            });
        }
        let ours = hunks_of(&session_of(steps), "a");
        let gits = git_diff(&original, &text_of(&lines));
        prop_assert_eq!(changed_lines(&ours), changed_lines(&gits));
        if is_read {
            prop_assert_eq!(ours, gits);
        }
    }
}
