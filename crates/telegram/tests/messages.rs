//! The builders, on examples and on random text.

use std::io::{BufRead as _, BufReader, Write as _};
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;
use tooltrail_core::Lang;
use tooltrail_core::review::WorkVerdict;
use tooltrail_core::view::CurrentActivity;
use tooltrail_core::view::review::VerdictChip;
use tooltrail_core::words::Words;
use tooltrail_telegram::markup::Text;
use tooltrail_telegram::messages::*;

fn words() -> &'static Words {
    Words::of(Lang::En)
}

fn reply(text: &str) -> Vec<Text> {
    response("A", text, &Text::default())
}

#[test]
fn tool_messages_have_their_formats() {
    let faces = |count: usize| "😀".repeat(count);
    for (text, expected) in [
        (call("Bash", "grep -rn foo"), "⚙ _Bash_ · `grep -rn foo`"),
        (call("Bash", ""), "⚙ _Bash_"),
        (call("", " "), "⚙ _tool_"),
        (call("web_search", "a.b-c!"), r"⚙ _web\_search_ · `a.b-c!`"),
        (call("Bash", r"echo `date` C:\tmp"), r"⚙ _Bash_ · `echo \`date\` C:\\tmp`"),
        (result("Bash", "2 matches").unwrap(), "📤 _Bash_ · `2 matches`"),
        (result("Bash", "one\ntwo\n").unwrap(), "📤 _Bash_ · `one⏎two`"),
        (result("Bash", "one\r\ntwo\rthree").unwrap(), "📤 _Bash_ · `one⏎two⏎three`"),
        (failure("Bash", Some(1), "", words()), "❌ *Bash* error · `exit 1`"),
        (failure("Bash", None, " ", words()), "❌ *Bash* error · `failed`"),
        (call("Bash", &faces(200)), &format!("⚙ _Bash_ · `{}`", faces(200))),
        (call("Bash", &faces(201)), &format!("⚙ _Bash_ · `{}…`", faces(199))),
        (turn_start("pi", "my-shop", "Go."), "🔄 *pi* → my\\-shop\n`Go.`"),
        (turn_stopped("pi", words()), "⏹ *pi* turn interrupted"),
        (turn_failed("pi", "Overloaded", words()), "❌ *pi* error: `Overloaded`"),
    ] {
        assert_eq!(text.markup(), expected);
    }
    assert_eq!(result("Bash", " \n"), None);
}

#[test]
fn markdown_becomes_telegrams() {
    for (source, expected) in [
        ("# Title\n\n*a* **b** ~~c~~ `d`", "*Title*\n\n_a_ *b* ~c~ `d`"),
        ("- a\n  1. b\n  2. c\n- d\n\nend", "• a\n  1\\. b\n  2\\. c\n• d\n\nend"),
        (
            "[site](https://a.example/(x)) [file](src/a.rs)",
            "[site](https://a.example/(x\\)) file \\(src/a\\.rs\\)",
        ),
        (
            "see\r\n```rust,ignore\r\nlet a = `b`;\r\n```\r\n> said",
            "see\n\n```rust\nlet a = \\`b\\`;```\n\n│ said",
        ),
        ("| a |\n|---|\n| 1 |", "```\n| a |\n|---|\n| 1 |```"),
    ] {
        assert_eq!(reply(source)[0].markup(), format!("💬 *A*\n{expected}"));
    }
    assert_eq!(reply(" \n"), []);
}

#[test]
fn a_long_reply_is_cut_at_lines_and_each_part_closes_its_code() {
    let parts = reply(&format!("```\n{}```", "0123456789\n".repeat(500)));
    let lines = |count: usize| "0123456789\n".repeat(count).trim_end().to_owned();
    let expected = [(1, 363), (2, 137)]
        .map(|(number, count)| format!("💬 *A* \\({number}/2\\)\n```\n{}```", lines(count)));
    assert_eq!(parts.iter().map(Text::markup).collect::<Vec<_>>(), expected);
}

#[test]
fn a_reply_is_cut_before_it_has_too_many_styles_or_links() {
    let counts = |text: &str| reply(text).iter().map(Text::entities).collect::<Vec<_>>();
    assert_eq!(counts(&"`a` ".repeat(200)), [91, 91, 21]);
    assert_eq!(counts(&"[***a***](https://a.example) ".repeat(40)), [91, 31]);
    let long_link = format!("[a](https://a.example/{}) ", "x".repeat(900));
    assert_eq!(counts(&long_link.repeat(12)), [7, 7]);
}

/// Text whose every `Q` is content, whatever the Markdown around it.
fn noise() -> impl Strategy<Value = String> {
    let pieces = [
        "Q",
        "Q Q",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        "\t",
        "*",
        "**",
        "_",
        "__",
        "~~",
        "`",
        "\n```\n",
        "\n```rs\n",
        "\\",
        "\\\\",
        "[",
        "]",
        "(",
        ")",
        "![Q](x)",
        "[Q](https://a.example/\\)_)",
        "<https://a.example>",
        "\n- ",
        "\n1. ",
        "\n> ",
        "\n# ",
        "\n---\n",
        "|",
        "||",
        "\n|a|b|\n|-|-|\n|Q|Q|\n\n",
        "<b>",
        "&amp;",
        ".",
        "!",
        "😀",
        "👩‍👩‍👧",
        "中",
        "\0",
        "\x1b[1m",
        "\u{202e}",
    ];
    let piece = prop::sample::select(pieces.to_vec());
    let repeats = prop_oneof![30 => Just(1), 8 => 2..400_usize, 1 => Just(12_000)];
    (prop::collection::vec(piece, 0..50), repeats)
        .prop_map(|(pieces, repeats)| pieces.concat().repeat(repeats))
}

#[test]
#[ignore = "needs web/node_modules"]
fn telegrams_parser_takes_every_message_and_the_parts_hold_the_whole_reply() {
    let script = std::fs::canonicalize(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../web/tests/telegram/parser.js"
    ))
    .unwrap();
    let mut parser = Command::new("node")
        .arg(script)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let pipes = std::cell::RefCell::new((
        parser.stdin.take().unwrap(),
        BufReader::new(parser.stdout.take().unwrap()).lines(),
    ));
    let check = |message: &Text| {
        let (input, output) = &mut *pipes.borrow_mut();
        input.write_all(format!("{}\n", Value::from(message.markup())).as_bytes()).unwrap();
        let parsed: Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
        assert_eq!(parsed["text"], message.as_str(), "{parsed} from {:?}", message.markup());
        assert!(parsed["entities"].as_u64().unwrap() <= 100, "{:?}", message.markup());
        assert!((1..=4096).contains(&message.units()) && message.markup().len() <= 1 << 15);
    };
    let config = Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let case = |(name, text): (String, String)| {
        let name: String = name.chars().take(300).collect();
        let status =
            Text::new(&activity(&CurrentActivity::Calls(text.clone(), Vec::new()), words()));
        let chip = VerdictChip::new(WorkVerdict::Failed, words());
        let ending = verdict(&chip, &vec![text.clone(); 10]);
        let single = [
            turn_failed(&name, &text, words()).line(&ending),
            call(&name, &text),
            failure(&name, Some(3), &text, words()),
            turn_start(&name, &text, &text).line(&status),
            turn_failed(&name, &text, words()),
            turn_stopped(&name, words()),
        ];
        let asks = [
            permission(
                &name,
                Code { language: "diff", text: &text },
                std::slice::from_ref(&name),
                std::slice::from_ref(&name),
                words(),
            ),
            question(
                &name,
                &[QuestionOption { label: name.clone(), description: Some(text.clone()) }],
                true,
                words(),
            ),
            plan(&name, &text),
        ];
        let parts = response(&name.replace('Q', ""), &text, &signature("shop", "title"));
        let split: Vec<Text> = asks.iter().flat_map(|ask| ask.split(4096).take(3)).collect();
        response(&name, &text, &ending.after_line_break()).iter().for_each(check);
        single.iter().chain(&result(&name, &text)).chain(&split).chain(&parts).for_each(check);
        let (mut kept, markdown) = (0, pulldown_cmark::Parser::new(&text));
        // A fence's info and a link's definition are no content.
        for event in markdown {
            if let pulldown_cmark::Event::Text(text) | pulldown_cmark::Event::Code(text) = event {
                kept += text.matches('Q').count();
            }
        }
        prop_assert!(
            parts.iter().map(|part| part.as_str().matches('Q').count()).sum::<usize>() >= kept
        );
        Ok(())
    };
    TestRunner::new(config).run(&(noise(), noise()), case).unwrap();
    let megabyte = "word 😀 \\ a.b\n".repeat(70_000);
    let parts = reply(&format!("```\n{megabyte}```"));
    parts.iter().chain(&result("Bash", &megabyte)).for_each(check);
    let bodies: Vec<&str> =
        parts.iter().map(|part| part.as_str().split_once('\n').unwrap().1).collect();
    assert!(bodies.join("\n") == megabyte.trim_end());
    drop(pipes);
    parser.wait().unwrap();
}
