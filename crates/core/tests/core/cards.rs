//! Each card's words and parts, in each state.

use serde_json::{Value, json};
use tooltrail_core::diff::Sign;
use tooltrail_core::view::cards::{Card, CardBody, Head, TodoState};

use crate::records::claude::*;
use crate::records::{codex, pi};
use crate::support::read;

/// The card of one call: running with no `end`, and otherwise ended by it.
fn card(name: &str, input: Value, end: Option<Value>) -> Card {
    read(&session([call("a", name, input)].into_iter().chain(end))).live().cards().remove(0)
}

fn done(text: &str) -> Option<Value> {
    Some(result("a", text))
}

fn said(head: &Head) -> String {
    head.subtitle.iter().fold(head.title.clone(), |title, subtitle| format!("{title} | {subtitle}"))
}

fn diff_lines(card: &Card) -> Vec<String> {
    let CardBody::Diff(files) = &card.body else { panic!("{card:?}") };
    let lines = files.iter().flat_map(|file| file.hunks.iter().flatten()).map(|line| {
        let sign = [(Sign::Same, ' '), (Sign::Added, '+'), (Sign::Removed, '-')]
            .iter()
            .find(|(sign, _)| *sign == line.sign)
            .unwrap()
            .1;
        format!("{}:{}{sign}{}", line.old.unwrap_or(0), line.new.unwrap_or(0), line.text)
    });
    lines.collect()
}

#[test]
fn a_command_is_headed_by_its_stages_or_its_description() {
    let title = |command: &str| card("Bash", json!({"command": command}), done("")).head.title;
    assert_eq!(title("cat a | grep x | wc -l"), "Ran command: cat, grep, wc");
    assert_eq!(title("cd src && make | tail"), "Ran command: make, tail");
    assert_eq!(title("a | b | c | d | e"), "Ran command: a, b, c, d");
    assert_eq!(title("bash -lc \"grep 'a|b' f || true\""), "Ran command: grep");
    assert_eq!(
        said(&card("Bash", json!({"command": "make\nls"}), None).head),
        "Running command: make | make"
    );
    let failed = card(
        "Bash",
        json!({"command": "make", "description": "Build"}),
        Some(failure("a", "Exit code 2\nno rule")),
    );
    assert_eq!(
        (said(&failed.head), said(&failed.row), failed.status.as_deref()),
        ("Build | make".into(), "Ran command | make".into(), Some("exit 2"))
    );
    assert!(
        failed.starts_open
            && matches!(failed.body, CardBody::Command { output, .. } if output == "no rule")
    );
}

#[test]
fn a_call_that_did_not_finish_says_how() {
    let rejected = failure(
        "a",
        "The user doesn't want to proceed. To tell you how to proceed, the user said:\nUse b.rs",
    );
    let cancelled = card("Read", json!({"file_path": "/a.rs"}), Some(rejected));
    assert_eq!(
        (cancelled.status.as_deref(), cancelled.reason.as_deref()),
        (Some("Canceled"), Some("Use b.rs"))
    );
    assert_eq!(
        card("Read", json!({}), Some(failure("a", "<tool_use_error>Too big</tool_use_error>")))
            .reason
            .as_deref(),
        Some("Too big")
    );
    assert_eq!(
        read(&session([call("a", "Bash", json!({}))])).cards()[0].head.title,
        "Bash interrupted"
    );
}

#[test]
fn cells_are_numbered_and_show_their_errors() {
    let cell = |id, code, details| {
        [pi::call(id, "ipython", json!({"code": code})), pi::result(id, "", details)]
    };
    let error = json!({"isError": true, "details": {"kernelRestarted": true, "durationMs": 125_000, "error": {"ename": "KeyError", "evalue": "'a'"}}});
    let entries = [
        cell("a", " %%bash\nls", json!({"details": {"result": " ", "stdout": "a.rs"}})),
        cell("b", "d['a']", error),
    ];
    let cards = read(&pi::session(json!({}), entries.concat())).cards();
    let [CardBody::Cell(first), CardBody::Cell(second)] = [&cards[0].body, &cards[1].body] else {
        panic!()
    };
    assert_eq!(
        (&*cards[0].head.title, first.number, first.language, &*first.output, &*first.size),
        ("Ran cell", 1, "shell", "a.rs", "↑ 2 ↓ 1 lines")
    );
    assert_eq!(
        (&*cards[1].head.title, second.number, second.language),
        ("Cell failed · kernel restarted", 2, "python")
    );
    assert_eq!(
        (second.error.as_deref(), cards[1].duration.as_deref()),
        (Some("KeyError: 'a'"), Some("2m 5s"))
    );
}

#[test]
fn a_diff_comes_from_the_result_or_else_the_input() {
    let input = json!({"file_path": "/shop/a.rs", "old_string": "a\nb", "new_string": "a\nc"});
    let running = card("Edit", input.clone(), None);
    assert_eq!(
        (&*running.head.title, diff_lines(&running)),
        ("Editing a.rs", vec!["0:0 a".into(), "0:0-b".into(), "0:0+c".to_owned()])
    );
    let patch = json!({"structuredPatch": [{"oldStart": 7, "newStart": 9, "lines": ["--- b", "+c", "\\ No newline at end of file"]}]});
    let edited = card("Edit", input, Some(detailed("a", "", patch)));
    assert_eq!(
        (said(&edited.row), diff_lines(&edited)),
        ("Edited a.rs | +1 −1".into(), vec!["7:0--- b".into(), "0:9+c".to_owned()])
    );
    let created = card("Write", json!({"file_path": "n.rs", "content": "x\r\ny\r\n"}), done(""));
    assert_eq!(
        (&*created.head.title, diff_lines(&created)),
        ("Created n.rs", vec!["0:1+x".into(), "0:2+y".to_owned()])
    );
}

#[test]
fn pis_numbered_diff_gets_both_files_numbers() {
    let diff = json!({"details": {"diff": "  1 a\n+ 2 b\n    ...\n- 9 c\n 10 d"}});
    let cards = read(&pi::session(
        json!({}),
        [pi::call("a", "edit", json!({"path": "a.rs"})), pi::result("a", "", diff)],
    ))
    .cards();
    assert_eq!(diff_lines(&cards[0]), ["1:1 a", "0:2+b", "9:0-c", "10:10 d"]);
}

#[test]
fn a_search_counts_its_results() {
    let grep = |end| card("Grep", json!({"pattern": "foo", "path": "/shop/src"}), end);
    assert_eq!(grep(None).head.title, "Searching…");
    let found = grep(done("Found 2 files\n/shop/a.rs\n/shop/b.rs"));
    assert_eq!(
        (&*found.head.title, said(&found.row)),
        ("Found 2 results", "Grepped 2 files | foo in src".into())
    );
    assert!(
        matches!(found.body, CardBody::Search { heading, hits } if heading == "Searched for “foo”" && hits[1].title == "b.rs")
    );
    assert_eq!(grep(done("No matches found")).row.title, "No matches");
    assert_eq!(
        said(&card("Glob", json!({"pattern": "*.rs"}), done("a.rs")).row),
        "Found 1 file | *.rs"
    );
    let web = |text| card("WebSearch", json!({"query": "tea"}), done(text));
    assert_eq!(web("Some prose").head.title, "Searched for “tea”");
    let listed = web("Links: [{\"title\":\"Tea\",\"url\":\"https://tea.example/a\"}]");
    assert_eq!(listed.head.title, "Found 1 result");
    assert!(
        matches!(listed.body, CardBody::Search { hits, .. } if hits[0].note.as_deref() == Some("tea.example"))
    );
}

#[test]
fn a_todo_card_has_the_whole_list_as_it_then_stood() {
    let add = |id, text, number| {
        [
            call(id, "TaskCreate", json!({"subject": text})),
            result(id, &format!("Task #{number} created")),
        ]
    };
    let records =
        session([add("a", "One", 7), add("b", "Two", 8)].concat().into_iter().chain([call(
            "c",
            "TaskUpdate",
            json!({"taskId": "8", "status": "completed"}),
        )]));
    let cards = read(&records).live().cards();
    let list = |card: &Card| match &card.body {
        CardBody::Todo(todos) => {
            todos.iter().map(|todo| (todo.text.clone(), todo.state)).collect::<Vec<_>>()
        }
        other => panic!("{other:?}"),
    };
    assert_eq!(list(&cards[0]), [("One".into(), TodoState::Pending)]);
    assert_eq!(
        list(&cards[2]),
        [("One".into(), TodoState::Pending), ("Two".into(), TodoState::Completed)]
    );
    assert_eq!(said(&cards[2].head), "Updating to-dos… | 2 items");
    let first =
        card("TodoWrite", json!({"todos": [{"content": "Go", "status": "in_progress"}]}), None);
    assert_eq!(
        (&*first.head.title, list(&first)),
        ("Creating to-do list…", vec![("Go".into(), TodoState::InProgress)])
    );
}

#[test]
fn a_plan_waits_for_review() {
    let parts = |card: Card| match card.body {
        CardBody::Plan(plan) => [
            card.head.title,
            card.row.title,
            plan.title.unwrap_or_default(),
            plan.progress.unwrap(),
            plan.summary,
        ]
        .join(" | "),
        other => panic!("{other:?}"),
    };
    let input = json!({"plan": "# Ship it\n\nSoon.", "planFilePath": "/plans/tea.md"});
    assert_eq!(
        parts(card("ExitPlanMode", input, None)),
        "tea.md | Plan ready for review | Ship it | Awaiting review | Soon."
    );
    assert_eq!(
        parts(card("ExitPlanMode", json!({}), done(""))),
        "plan-working.md | Plan approved |  | Approved | No plan summary provided."
    );
    let steps = json!({"plan": {"id": "7", "title": "T", "summary": "S", "steps": [{"status": "completed"}, {}]}});
    assert_eq!(
        parts(card("PlanWrite", steps, None)),
        "plan-7.md | Plan ready for review | T | 1/2 complete | S"
    );
}

#[test]
fn a_question_shows_its_answers() {
    let asked = json!({"questions": [{"id": "c", "question": "Colour?", "options": [{"label": "Red"}, {"label": "Re"}]}, {"id": "s", "question": "Size?"}]});
    assert_eq!(
        card("AskUserQuestion", asked.clone(), None).status.as_deref(),
        Some("Waiting for you")
    );
    let claude = card(
        "AskUserQuestion",
        asked.clone(),
        Some(detailed("a", "", json!({"answers": {"Colour?": "Red"}}))),
    );
    let work = [
        codex::call("a", "request_user_input", asked),
        codex::output("a", r#"{"answers":{"c":{"answers":["Red"]}}}"#),
    ];
    for card in [claude, read(&codex::session(work)).cards().remove(0)] {
        let CardBody::Question { questions, answers } = card.body else { panic!() };
        assert_eq!(
            (answers.as_deref(), questions[1].position.as_deref()),
            (Some("1: Red • 2: Skipped"), Some("2 of 2"))
        );
        assert_eq!(
            questions[0]
                .choices
                .iter()
                .map(|choice| (choice.letter, choice.chosen))
                .collect::<Vec<_>>(),
            [('A', true), ('B', false)]
        );
    }
}

#[test]
fn an_mcp_tool_is_conjugated_and_shows_two_arguments() {
    let list = |end| {
        card("mcp__linear__list_issues", json!({"limit": 5, "team": "", "query": "bug"}), end)
    };
    assert_eq!(list(None).head.title, "Listing Issues");
    assert_eq!(said(&list(done("")).head), "Listed Issues | query: bug, limit: 5");
    assert_eq!(list(Some(failure("a", ""))).head.title, "List Issues");
    assert!(
        matches!(list(done(r#"{"a":1}"#)).body, CardBody::Mcp { output, is_json: true } if output == "{\n  \"a\": 1\n}")
    );
    assert_eq!(
        said(&card("mcp__a__b__ping", json!({"body": "x".repeat(31)}), done("")).head),
        format!("B Ping | body: {}…", "x".repeat(29))
    );
    assert_eq!(card("ListMcpResourcesTool", json!({}), done("")).head.title, "Listed Resources");
}

#[test]
fn other_tools_get_a_row() {
    assert_eq!(
        said(&card("Read", json!("{\"file_path\": \"/shop/a.rs\"}"), None).row),
        "Reading | a.rs"
    );
    assert_eq!(
        said(&card("WebFetch", json!({"url": "https://www.tea.example/a"}), done("")).row),
        "Fetched | tea.example"
    );
    assert_eq!(said(&card("Skill", json!({"skill": "pdf"}), done("")).row), "Skill | pdf");
    assert_eq!(
        [None, done("")].map(|end| card("KillShell", json!({}), end).row.title),
        ["Stopping shell", "Shell stopped"]
    );
    assert_eq!(
        [None, done("")].map(|end| card("brew_tea", json!("{\"half"), end).row.title),
        ["Running brew_tea", "brew_tea"]
    );
}

#[test]
fn a_sub_agent_counts_its_work() {
    let work = [("Read", 3), ("Grep", 1), ("Bash", 2)].into_iter().flat_map(|(name, count)| {
        (0..count).map(move |n| call(&format!("{name}{n}"), name, json!({})))
    });
    let child = sub_agent("x", [user("Look")].into_iter().chain(work));
    let records = session([
        call("a", "Task", json!({"description": "Audit", "prompt": "Look"})),
        result("a", "Fine"),
    ]);
    let head = |records: &[Value], child: &[Value]| {
        said(&read(records).with_child(child).live().cards()[0].head)
    };
    assert_eq!(head(&records, &child), "Task completed | 3 files, 1 search, and 2 commands");
    assert_eq!(head(&records, &child[..5]), "Task completed | 3 files and 1 search");
    assert_eq!(head(&records[..1], &child), "Running task | 3 files, 1 search");
    assert_eq!(head(&records[..1], &[]), "Running task | Audit");
    assert_eq!(read(&records[..1]).cards()[0].head.title, "Task interrupted");
}

#[test]
fn a_sub_agents_result_is_left_out_when_it_is_its_last_reply() {
    let records = session([call("a", "Task", json!({"prompt": "Look"})), result("a", "Fine")]);
    let shown_result = |work: Vec<Value>| {
        let child = sub_agent("x", [user("Look")].into_iter().chain(work));
        match read(&records).with_child(&child).cards().remove(0).body {
            CardBody::Agent { result, .. } => result,
            other => panic!("{other:?}"),
        }
    };
    let said = |block: Value| json!({"type": "assistant", "message": {"content": [block]}});
    let reply = said(json!({"type": "text", "text": "Fine"}));
    let thinking = said(json!({"type": "thinking", "thinking": "Done now."}));
    assert_eq!(shown_result(vec![reply.clone()]), "");
    assert_eq!(shown_result(vec![reply.clone(), thinking]), "");
    assert_eq!(shown_result(vec![reply, call("b", "Read", json!({}))]), "Fine");
}

#[test]
fn a_command_has_its_description_and_its_exit_code() {
    let input = json!({"command": "make", "description": "Build"});
    let read = read(&session([call("a", "Bash", input), failure("a", "Exit code 2\nno rule")]));
    let CardBody::Command { description, .. } = read.cards().remove(0).body else { panic!() };
    assert_eq!(description.as_deref(), Some("Build"));
    let view = read.viewer().call(read.session.find_call("a").unwrap()).unwrap();
    assert_eq!(read.viewer().exit_code(view), Some(2));
}

#[test]
fn a_gist_is_masked_before_it_is_cut() {
    let secret = "s".repeat(40);
    let gist = |name: &str, input: Value| {
        let read = read(&session([call("a", name, input)]));
        let view = read.viewer().call(read.session.find_call("a").unwrap()).unwrap();
        read.viewer().call_gist(view, &read, |input| input.replace(&secret, "[masked]")).unwrap()
    };
    assert_eq!(gist("mcp__vault__open", json!({"key": secret})), "key: [masked]");
    assert_eq!(gist("Bash", json!({"command": format!("login {secret}")})), "login [masked]");
    assert_eq!(gist("Grep", json!({"path": "src", "pattern": "todo"})), "todo");
}
