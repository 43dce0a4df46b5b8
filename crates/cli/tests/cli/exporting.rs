//! `tooltrail export`. How an exported page behaves is tested in `web/tests`.

use std::fs::{self, File};

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use crate::harness::{Home, call, fixture, record, result, succeeded};

const CAN_MISS: &str = "Masking can miss a secret, so read the file before you share it.";

/// What the command said, and the file that it wrote.
fn export(home: &Home, transcript: &str, name: &str, flags: &[&str]) -> (String, String) {
    home.write("s.jsonl", transcript);
    let said =
        succeeded(home.command(&["export", "s.jsonl", "-o", name]).args(flags).output().unwrap());
    (said, fs::read_to_string(home.path().join(name)).unwrap())
}

#[test]
fn markdown_has_the_conversation_its_summary_lines_and_its_diffs() {
    let home = Home::new();
    let piped = home
        .command(&["export", "-", "-o", "out.md"])
        .stdin(File::open(fixture("pi/session.jsonl")).unwrap())
        .output();
    assert_eq!(
        succeeded(piped.unwrap()),
        format!("Masked 0 secrets. Masked the home folder's name. {CAN_MISS}\n")
    );
    insta::assert_snapshot!("markdown", fs::read_to_string(home.path().join("out.md")).unwrap());
}

#[test]
fn secrets_are_masked_everywhere_unless_that_is_turned_off() {
    let (key, token) =
        (format!("sk-ant-api03-{}", "Zq7".repeat(12)), format!("ghp_{}", "Xw9".repeat(12)));
    let pem = format!("-----BEGIN {0}-----\nMIIEvQIBADANBgkq\n-----END {0}-----\n", "PRIVATE KEY");
    let transcript = [
        record("user", format!("Use {key}").into()),
        call("a", "Grep", json!({"pattern": key}))
            + &result("a", &format!("/home/carol/shop/.env:1:{token}")),
        call("b", "Write", json!({"file_path": "/home/carol/id.pem", "content": pem}))
            + &result("b", ""),
        record("assistant", format!("```py\nkey = '{key}'\n```").into()),
        record("user", "Thanks".into()),
    ];
    let (home, transcript) =
        (Home::new(), transcript.concat().replace("\"/shop\"", "\"/home/carol/shop\""));
    for name in ["out.html", "out.md"] {
        let (said, file) = export(&home, &transcript, name, &[]);
        let kinds = "By kind: 1 private key, 2 keys or tokens.";
        assert_eq!(
            said,
            format!("Masked 3 secrets. {kinds} Masked the home folder's name. {CAN_MISS}\n")
        );
        assert!(
            ["Zq7", "Xw9", "MIIEvQ", "carol"].iter().all(|secret| !file.contains(secret)),
            "{name}"
        );
        assert!(file.contains("/home/user/id.pem"));
        let (said, file) = export(&home, &transcript, name, &["--no-mask"]);
        assert!(
            said.is_empty() && [&key, "MIIEvQ", "carol"].iter().all(|secret| file.contains(secret))
        );
    }
}

#[track_caller]
fn check_no_export_has(home: &Home, session: &str, secrets: &[&str], kept: &str) {
    for name in ["out.html", "out.md"] {
        succeeded(home.run(&["export", session, "-o", name]));
        let file = fs::read_to_string(home.path().join(name)).unwrap();
        let leaked: Vec<_> = secrets.iter().filter(|secret| file.contains(**secret)).collect();
        assert!(leaked.is_empty(), "{name} has {leaked:?}");
        assert!(file.contains(kept), "{name} lacks {kept}");
    }
}

#[test]
fn the_report_names_each_kind_in_both_languages() {
    let tail = "a1B2c3".repeat(4);
    let text = format!(
        "DB_PASS=walrus\nTOKEN=t{tail}\nCookie: sid=c{tail}\nhttps://hooks.slack.com/services/T0/B0/w{tail}"
    );
    let (home, transcript) = (Home::new(), record("user", text.into()));
    let kinds = "1 webhook address, 1 cookie, 1 password, 1 key or token";
    assert_eq!(
        export(&home, &transcript, "out.md", &[]).0,
        format!("Masked 4 secrets. By kind: {kinds}. {CAN_MISS}\n")
    );
    let kinds = "1 个 Webhook 地址、1 个 Cookie、1 个密码、1 个密钥或令牌";
    assert_eq!(
        export(&home, &transcript, "out.md", &["--lang", "zh"]).0,
        format!("已遮盖 4 处机密。 按类别：{kinds}。 遮盖可能有遗漏，分享前请通读文件。\n")
    );
}

#[test]
fn a_secret_that_only_a_sub_agent_or_a_side_file_gives_away_is_masked_in_the_whole_session() {
    let home = Home::new();
    let (first, second) = ("Walrus-4711!x", "Velvet9042zq");
    let saved = "<persisted-output>\nOutput too large (40KB). Full output saved to: /x/s/tool-results/b1.txt\n\nPreview (first 2KB):\nstart\n</persisted-output>";
    let transcript = [
        json!({"type": "custom-title", "customTitle": format!("Try {first}")}).to_string() + "\n",
        record("user", format!("Try {first} or {second}, will you?").into()),
        call("a", "Write", json!({"file_path": format!("/shop/{second}.txt"), "content": first})),
        result("a", ""),
        call("b", "Bash", json!({"command": "env"})) + &result("b", saved),
    ];
    home.write(".claude/projects/p/s.jsonl", transcript.concat());
    home.write(".claude/projects/p/s/tool-results/b1.txt", format!("start\nDB_PASS={second}\n"));
    let found = record("user", format!("mysql -p'{first}'\nPASSWORD=will").into());
    home.write(".claude/projects/p/s/subagents/agent-a1.jsonl", found);
    check_no_export_has(&home, "s", &[first, second], "will you?");
}

#[test]
fn a_streamed_secret_leaves_no_piece_wherever_it_is_split() {
    let text = "Use Zq7Xw9@Kv3.Jp5 as in DB_PASS=Zq7Xw9@Kv3.Jp5 today";
    let mut events = Vec::new();
    for split in 1..text.len() {
        for delta in [&text[..split], &text[split..]] {
            let id = split.to_string();
            events.push(json!({"type": "TEXT_MESSAGE_CONTENT", "messageId": id, "delta": delta}));
        }
    }
    events.push(json!({"type": "RUN_FINISHED"}));
    let home = Home::new();
    home.write("run.json", json!(events).to_string());
    check_no_export_has(&home, "run.json", &["Zq7", "Xw9", "Kv3", "Jp5"], "today");
}

#[test]
fn a_typed_password_that_is_masked_where_it_was_typed_is_hidden_in_the_prompt_too() {
    let code = "await page.getByLabel('Password').fill('walrusvelvetorbit');";
    let name = "mcp__playwright__browser_type";
    let input = json!({"element": "Password", "ref": "e1", "text": "walrusvelvetorbit"});
    let transcript = [
        record("user", "Try walrusvelvetorbit today".into()),
        call("a", name, input),
        result("a", &format!("### Ran Playwright code\n```js\n{code}\n```")),
    ];
    let home = Home::new();
    home.write("s.jsonl", transcript.concat());
    check_no_export_has(&home, "s.jsonl", &["walrusvelvetorbit"], "today");
}

#[test]
fn markup_stays_text_in_markdown() {
    let evil = "<img src=x onerror=a()> </details> ![p](https://a.example/p) \\![q](https://a.example/q) [l](javascript:a()) @all\n\n<script>a()</script>\n\n````\nopen";
    let edit = call("a", "Write", json!({"file_path": evil, "content": evil})) + &result("a", "");
    let transcript = [
        record("user", evil.into()),
        edit,
        record("assistant", evil.into()),
        record("user", "Last".into()),
    ]
    .concat();
    let (_, file) = export(&Home::new(), &transcript, "out.md", &[]);
    let mut html = String::new();
    for event in Parser::new_ext(&file, Options::all()) {
        match event {
            Event::Html(text) | Event::InlineHtml(text) => html.push_str(&text),
            Event::Start(Tag::Image { .. }) => panic!("an image in:\n{file}"),
            Event::Start(Tag::Link { dest_url, .. }) => assert!(dest_url.starts_with("https://")),
            _ => {}
        }
    }
    assert_eq!(html, "<details>\n<summary>1 file changed | +6 −0</summary>\n</details>\n");
    assert!(Parser::new(&file).any(|event| event == Event::Text("Last".into())));
}

#[test]
fn a_bad_target_gets_one_line_and_loses_nothing() {
    let (home, transcript) = (Home::new(), record("user", "go".into()));
    let path = home.write("s.md", &transcript);
    for (target, start) in [
        ("out.pdf", "cannot tell a format"),
        ("no/out.html", "cannot write no/out.html: "),
        ("./s.md", "./s.md is the transcript itself"),
    ] {
        let output = home.command(&["export", "s.md", "-o", target]).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(2)
                && said.starts_with(&format!("tooltrail: {start}"))
                && said.lines().count() == 1,
            "{said}"
        );
    }
    assert_eq!(
        (fs::read_to_string(path).unwrap(), fs::read_dir(home.path()).unwrap().count()),
        (transcript, 1)
    );
}

#[test]
fn a_password_that_was_typed_is_in_no_export_and_no_search() {
    let home = Home::new();
    home.copy(&fixture("browser"), ".claude/projects/shop");
    let export = |name: &str| {
        (
            succeeded(home.run(&["export", "session", "-o", name])),
            fs::read_to_string(home.path().join(name)).unwrap(),
        )
    };
    let ((report, html), (_, markdown)) = (export("out.html"), export("out.md"));
    assert!(report.ends_with("Images are not masked.\n"), "{report}");
    assert!(html.contains("ada@example.org") && !html.contains("Tr0ub4dor"));
    insta::assert_snapshot!(markdown);
    assert_eq!(home.run(&["search", "Tr0ub4dor"]).status.code(), Some(1));
    assert_eq!(home.ask(&["search", "fill('••••••')"])["hits"].as_array().unwrap().len(), 1);
    insta::assert_snapshot!(home.show(&fixture("browser/session.jsonl"), &["--expand"]));
}
