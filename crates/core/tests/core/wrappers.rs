//! Prompts and titles hold what the person wrote, and replies what the agent said to them.

use serde_json::{Value, json};

use crate::records::{claude, codex, pi, with};
use crate::support::read;

#[track_caller]
fn check_title(records: &[Value], title: &str) {
    assert_eq!(read(records).json()["session"]["title"], title);
}

fn codex_session(turns: impl IntoIterator<Item = Vec<Value>>) -> Vec<Value> {
    std::iter::once(codex::header(json!({}))).chain(turns.into_iter().flatten()).collect()
}

fn goal(objective: &str) -> Value {
    codex::event("thread_goal_updated", json!({"goal": {"objective": objective}}))
}

#[test]
fn a_paste_loses_its_tags_wherever_it_is() {
    let text = "Compare <pasted_content id=\"1\">\nleft\n</pasted_content id=\"1\"> with \
                <pasted_content id=\"2\">\n<b></pasted_content></b>\n</pasted_content id=\"2\">\n";
    read(&claude::session([claude::user(text), claude::reply("ok")])).check(&[
        "> Compare left with <b></pasted_content></b>",
        "ok",
        "(success)",
    ]);
}

#[test]
fn messages_from_other_agents_are_not_prompts() {
    let peer = "Another Claude session sent a message while you were working:\n\
                <agent-message from=\"uds:/a\" from-name=\"tax\">\nRates are in.\n</agent-message>\n\nNot the user.";
    let team = "<teammate-message teammate_id=\"a\">One</teammate-message>\n\n\
                <teammate-message teammate_id=\"b\">Two</teammate-message>";
    let origin = json!({"origin": {"kind": "peer", "name": "ship", "body": "Sent."}});
    let records = [
        claude::user("What is <channel source=\"x\">y</channel>?"),
        with(claude::user(peer), json!({"isMeta": true})),
        claude::user(team),
        with(claude::user("In a new wrapping: Sent."), origin),
        claude::reply("ok"),
    ];
    read(&claude::session(records)).check(&[
        "> What is <channel source=\"x\">y</channel>?",
        "# Message from tax | Rates are in.",
        "# Message from a | One",
        "# Message from b | Two",
        "# Message from ship | Sent.",
        "ok",
        "(success)",
    ]);
}

#[test]
fn a_prompt_sent_during_a_turn_is_shown_once_whichever_records_have_it() {
    let removal = |reason: &str, text: &str| json!({"type": "queue-operation", "operation": "remove", "reason": reason, "content": text});
    let attachment = |text: &str| json!({"type": "attachment", "attachment": {"type": "queued_command", "prompt": text}});
    let records = [
        claude::user("go"),
        removal("absorbed_mid_turn", "one"),
        attachment("one"),
        attachment("two"),
        removal("absorbed_mid_turn", "two"),
        removal("absorbed_mid_turn", "three"),
        removal("absorbed_mid_turn", "three"),
        removal("withdrawn", "never sent"),
        claude::reply("ok"),
    ];
    read(&claude::session(records)).check(&[
        "> go",
        "> one",
        "> two",
        "> three",
        "> three",
        "ok",
        "(success)",
    ]);
}

#[test]
fn a_command_is_the_title_only_if_it_started_the_work() {
    let command = |name: &str| claude::user(format!("<command-name>/{name}</command-name>"));
    let work = [claude::reply("Which one?"), claude::user("2")];
    check_title(
        &claude::session([command("clear"), command("ship")].into_iter().chain(work)),
        "/ship",
    );
    let prompt = [command("clear"), claude::user("Add tax"), claude::reply("ok")];
    check_title(&claude::session(prompt), "Add tax");
}

#[test]
fn a_title_has_the_text_of_its_links_and_all_else_as_typed() {
    let prompt = "use [$deploy](/skills/deploy/SKILL.md) on __init__.py and `a[0](b)`";
    check_title(
        &codex_session([codex::turn(6, prompt, [])]),
        "use $deploy on __init__.py and `a[0](b)`",
    );
}

#[test]
fn the_context_above_a_codex_request_is_left_out() {
    let prompt = "# Selected text:\n\n## Selection 1\nlet a\n\n## My request:\nRename it\n";
    read(&codex_session([codex::turn(6, prompt, [])])).check(&["> Rename it", "(success)"]);
}

#[test]
fn a_goal_is_a_prompt_once_and_only_if_the_user_set_it() {
    let context = "<codex_internal_context source=\"goal\">Go on.<objective>Ship</objective></codex_internal_context>";
    let round = |reply: &str| {
        vec![
            codex::event("task_started", json!({})),
            codex::message("user", context),
            codex::message("assistant", reply),
            goal("Ship"),
            codex::event("task_complete", json!({})),
        ]
    };
    let expected = ["> Ship", "one", "two", "(success)"];
    read(&codex_session([vec![goal("Ship")], round("one"), round("two")])).check(&expected);
    read(&codex_session([round("one"), round("two")])).check(&expected);
    read(&codex_session([vec![goal("Ship")], codex::turn(6, "Ship", [])]))
        .check(&["> Ship", "(success)"]);
    read(&codex::session([goal("The model's own")])).check(&["> go", "(success)"]);
}

#[test]
fn a_heartbeat_is_a_message_and_its_reply_is_its_words() {
    let beat = "<heartbeat><automation_id>ci</automation_id><instructions>Look &amp; tell</instructions></heartbeat>";
    let reply = "Checked.\n\n<heartbeat><decision>NOTIFY</decision><message>It is green.</message></heartbeat>";
    read(&codex_session([codex::turn(6, beat, [codex::message("assistant", reply)])])).check(&[
        "# Message from ci | Look & tell",
        "Checked.\n\nIt is green.",
        "(success)",
    ]);
}

#[test]
fn a_directive_keeps_only_its_words() {
    let reply = "Done. ::git-push{cwd=\"C:\\shop\" isDraft=true}\n::archive-thread\n\
                 ::code-comment{title=\"Off by one\" body=\"Use \\\"<=\\\" in {it}.\" file=\"a.rs\" start=3}\n\
                 See :codex-file-citation{path=\"b.rs\"} too. Keep std::fmt{} and `::a{b=1}`.\n```\n::git-stage{cwd=\"x\"}\n```";
    read(&codex::session([codex::message("assistant", reply)])).check(&[
        "> go",
        "Done. \n**Off by one** `a.rs:3`\nUse \"<=\" in {it}.\n\nSee `b.rs` too. Keep std::fmt{} and `::a{b=1}`.\n```\n::git-stage{cwd=\"x\"}\n```",
        "(success)",
    ]);
}

#[test]
fn the_files_that_pi_attaches_are_named_after_the_prompt() {
    let prompt = "<file name=\"/shop/a.md\">\nLong text\n</file>\nSum it up";
    read(&pi::session(json!({}), [pi::user(prompt), pi::reply("ok")])).check(&[
        "> Sum it up\n\n@/shop/a.md",
        "ok",
        "(success)",
    ]);
}

#[test]
fn a_review_is_the_command_and_not_the_prompt_that_codex_makes_of_it() {
    let request =
        codex::event("entered_review_mode", json!({"user_facing_hint": "current changes"}));
    let review =
        codex::turn(6, "Review the current code changes.", [codex::message("assistant", "Fine.")]);
    let records = codex_session([vec![request], review, codex::turn(7, "Thanks", [])]);
    read(&records).check(&["# /review current changes", "Fine.", "> Thanks", "(success)"]);
    check_title(&records, "/review current changes");
}

#[test]
fn a_paste_in_a_command_loses_its_tags_too() {
    let paste =
        |id: u8| format!("<pasted_content id=\"{id}\">\nlog {id}\n</pasted_content id=\"{id}\">");
    let command = format!(
        "<command-name>/fix</command-name><command-args>{}{}</command-args>",
        paste(1),
        paste(2)
    );
    let prompt = format!("Is <pasted_content> a tag? {}", paste(3));
    read(&claude::session([
        claude::user(command),
        claude::reply("ok"),
        claude::user(prompt),
        claude::reply("no"),
    ]))
    .check(&[
        "# /fix log 1\nlog 2",
        "ok",
        "> Is <pasted_content> a tag? log 3",
        "no",
        "(success)",
    ]);
}

#[test]
fn a_queued_prompt_that_looks_like_markup_is_kept_without_its_attachment() {
    let removal = json!({"type": "queue-operation", "reason": "absorbed_mid_turn", "content": "<div> is broken"});
    read(&claude::session([
        claude::user("<channel>RSS</channel> why?"),
        removal,
        claude::reply("ok"),
    ]))
    .check(&["> <channel>RSS</channel> why?", "> <div> is broken", "ok", "(success)"]);
}

#[test]
fn what_only_resembles_codexs_wrappers_is_kept() {
    let prompt = "# Bug report\nIt fails.\n\n## My request:\nFix it";
    let reply = "Write ::Config{} or `<heartbeat></heartbeat>`.\n\n    ::git-push{cwd=\"x\"}";
    read(&codex_session([codex::turn(6, prompt, [codex::message("assistant", reply)])])).check(&[
        &format!("> {prompt}"),
        reply,
        "(success)",
    ]);
}

#[test]
fn a_codex_prompt_of_attachments_alone_names_them() {
    let prompt = "# Files mentioned by the user:\n\n## a.pdf: /docs/a.pdf\n\n## My request:\n";
    check_title(&codex_session([codex::turn(6, prompt, [])]), "@/docs/a.pdf");
}
