//! How text is fitted to a screen.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tooltrail_core::Lang;
use tooltrail_core::classify::tools::Tool;
use tooltrail_core::event::{CallStart, Event, Outcome};
use tooltrail_core::json::Document;
use tooltrail_core::session::Session;
use tooltrail_core::view::Viewer;
use tooltrail_terminal::folds::ViewState;
use tooltrail_terminal::{Layout, Options};
use unicode_width::UnicodeWidthStr;

fn said(role: &str, content: Value) -> Value {
    json!({"type": role, "sessionId": "s", "cwd": "/shop", "message": {"content": content, "stop_reason": "end_turn"}})
}

fn ran(name: &str, input: Value, output: &str, failed: bool) -> [Value; 2] {
    [
        said("assistant", json!([{"type": "tool_use", "id": name, "name": name, "input": input}])),
        said(
            "user",
            json!([{"type": "tool_result", "tool_use_id": name, "content": output, "is_error": failed}]),
        ),
    ]
}

fn draw(records: &[Value], width: usize, expand: bool) -> Vec<String> {
    draw_for(None, records, width, expand)
}

fn draw_for(
    reader: Option<&ViewState>,
    records: &[Value],
    width: usize,
    expand: bool,
) -> Vec<String> {
    let bytes: Vec<u8> =
        records.iter().flat_map(|record| format!("{record}\n").into_bytes()).collect();
    let mut session = Session::default();
    session.feeds_mut()[0].feed(&bytes);
    let options = Options { width, styled: true, highlight: false, expand, whole: false };
    let layout = Layout {
        viewer: Viewer::new(&session, Lang::En, false),
        store: &bytes,
        options,
        reader,
        now: None,
    };
    let lines =
        layout.viewer.entries(None).into_iter().flat_map(|entry| layout.entry(&entry).unwrap());
    lines.skip(1).map(|line| line.text().trim_end().to_owned()).collect()
}

fn reply(markdown: &str, width: usize) -> String {
    draw(&[said("assistant", markdown.into())], width, false).join("\n")
}

#[test]
fn markdown_wraps_under_its_markers() {
    let text = "# Title\n\nSome **bold** and `code`, [a link](https://a.example) and <b>a tag</b>.\n\n\
        1. One item that is long enough to wrap\n   - inner\n   - [x] done\n2. Two\n\n> Quoted words that also wrap around\n\n\
        ```\nlet long = \"code breaks at the edge\";\n```\n\n---";
    insta::assert_snapshot!(reply(text, 32));
}

#[test]
fn a_table_narrows_and_then_stacks() {
    let table =
        "| Name | What it does | N |\n|---|---|--:|\n| 应用 | Runs all of the tests twice | 12 |";
    let narrowed = [
        "  Name  What it does           N",
        "  ────  ────────────────────  ──",
        "  应用  Runs all of the       12",
        "        tests twice",
    ];
    assert_eq!(reply(table, 32), narrowed.join("\n"));
    assert_eq!(
        reply(table, 20),
        "  Name: 应用\n  What it does: Runs\n  all of the tests\n  twice\n  N: 12"
    );
}

#[test]
fn chinese_breaks_between_characters_but_not_before_a_comma() {
    assert_eq!(reply("先读文件，再改代码。", 10), "  先读文\n  件，再改\n  代码。");
}

#[test]
fn only_the_label_of_a_summary_row_shrinks() {
    let write =
        ran("Write", json!({"file_path": "/shop/docs/应用👩‍👩‍👧‍👦.md", "content": "a"}), "", false);
    let records =
        [&write[..], &ran("Bash", json!({}), "", true), &[said("assistant", "ok".into())]].concat();
    assert_eq!(draw(&records, 37, false)[0], "  ▸ Created 应用👩‍👩‍👧‍👦… · 1 failed  +1 −0");
    assert_eq!(draw(&records, 36, false)[0], "  ▸ Created 应用… · 1 failed  +1 −0");
    assert_eq!(draw(&records, 19, true).last().unwrap(), "  ╰─ …用👩‍👩‍👧‍👦.md +1 −0");
}

#[test]
fn a_commands_output_shows_its_end() {
    let output: String = (1..=9).map(|n| format!("line {n}\n")).collect();
    let lines = draw(&ran("Bash", json!({"command": "make"}), &output, false), 40, true);
    assert_eq!(lines[2..5], ["      $ make", "      … (4 earlier lines)", "      line 5"]);
}

#[test]
fn a_script_has_a_card_unless_its_one_call_shows_the_same() {
    let has_script_card = |calls: usize| {
        let mut session = Session::default();
        let log = &mut session.feeds_mut()[0].log;
        let input = Document::parse("{}");
        let script = CallStart::new("script", "exec", input.root());
        log.apply(Event::CallStarted(CallStart { tool: Some(Tool::Script), ..script }));
        for id in ["a", "b"].into_iter().take(calls) {
            let call = CallStart::new(id, "Bash", input.root());
            log.apply(Event::CallStarted(CallStart { parent: Some("script"), ..call }));
            log.apply(Event::CallEnded(id, Outcome::default()));
        }
        log.apply(Event::CallEnded("script", Outcome::default()));
        let viewer = Viewer::new(&session, Lang::En, false);
        let options =
            Options { width: 80, styled: true, highlight: false, expand: true, whole: false };
        [None, Some(&ViewState::default())].map(|reader| {
            let layout = Layout { viewer, store: &Vec::new(), options, reader, now: None };
            let lines = layout.entry(&viewer.entries(None)[0]).unwrap();
            lines.iter().any(|line| line.text().contains("Ran script"))
        })
    };
    assert_eq!([0, 1, 2].map(has_script_card), [[true; 2], [false; 2], [true; 2]]);
}

const PIECES: &[&str] = &[
    "word ",
    "应用",
    "👩‍👩‍👧‍👦",
    "e\u{301}",
    "❤\u{fe0f}",
    "\t",
    "\n",
    "\n\n",
    "\x1b[31m",
    "\r",
    "- ",
    "> ",
    "1. ",
    "|a|b|\n|-|-|\n",
    "|",
    "```",
    "**",
    "[a](b)",
    "    ",
    "averylongwordwithnobreaks",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_line_is_wider_than_the_screen(pieces in prop::collection::vec(select(PIECES), 1..40), width in 1..60_usize, expand: bool) {
        let text = pieces.concat();
        let input = json!({"command": text, "file_path": text, "content": text, "plan": text, "code": text, "questions": [{"question": text, "options": [text]}]});
        let calls = ["Bash", "Write", "ExitPlanMode", "ipython", "AskUserQuestion", "Agent"].map(|name| ran(name, input.clone(), &text, name == "Bash"));
        let records = [vec![said("user", text.clone().into())], calls.concat(), vec![said("assistant", text.into())]].concat();
        for line in [None, Some(&ViewState::default())].into_iter().flat_map(|reader| draw_for(reader, &records, width, expand)) {
            prop_assert!(line.width() <= width && !line.contains(char::is_control), "{:?}", line);
        }
    }

    #[test]
    fn wrapping_loses_no_text(pieces in prop::collection::vec(select(&PIECES[..5]), 1..40), width in 6..40_usize) {
        let text = pieces.concat();
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        prop_assert_eq!(squeezed(&reply(&text, width)), squeezed(&text));
    }
}
