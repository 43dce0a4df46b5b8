//! Moving around in a session, and between sessions.

use crossterm::event::{Event, KeyCode};
use serde_json::json;
use tooltrail_protocol::{Ask, AskContent, SessionKey};
use tooltrail_service::Backend as _;

use super::harness::View;
use super::records::{Records, cart, docs};
use crate::app::Effect;

fn many_turns() -> Records {
    let mut records = Records::in_folder("/shop");
    for turn in 1..=30 {
        records = records.prompt(&format!("Question {turn}?")).reply(&format!("Answer {turn}."));
    }
    records
}

#[test]
fn the_end_is_followed_until_the_user_scrolls_away() {
    let mut view = View::with_sessions(&[("long", many_turns())]);
    let more = |text: &str| Records::in_folder("/shop").prompt("More?").reply(text);
    view.memory.append("long", &more("First addition.").text("long"));
    view.see("First addition.").press("g");
    view.memory.append("long", &more("Second addition.").text("long"));
    let session = view.memory.backend.open(&SessionKey::parse("long")).unwrap();
    view.wait_until("the addition to be taken in", |view| {
        session.read(|loaded| loaded.markable_blocks()) == Some(64) && view.is_at_rest()
    });
    assert!(view.shows("Answer 1.") && !view.shows("Second addition."));
    view.press("G").see("Second addition.");
}

#[test]
fn turns_are_stepped_through_and_the_last_is_the_end() {
    let mut view = View::with_sessions(&[("long", many_turns())]);
    assert!(view.press("p").shows("30 of 30"));
    assert!(view.press("n").shows("30 of 30"));
    assert!(view.press("pp").shows("28 of 30"));
}

#[test]
fn a_match_is_unfolded_even_in_the_cut_part_of_an_output() {
    let mut view = View::with_sessions(&[("cart", cart())]);
    view.press("/CHECK 7\n");
    assert!(view.shows("check 7 passed") && view.shows("1 of 1"));
}

#[test]
fn failures_are_stepped_through_in_a_circle() {
    let records = Records::in_folder("/shop")
        .prompt("Build it")
        .call("a", "Bash", json!({"command": "make a"}))
        .failure("a", "no rule for a")
        .call("b", "Bash", json!({"command": "make b"}))
        .failure("b", "no rule for b")
        .reply("Neither builds.");
    let mut view = View::with_sessions(&[("build", records)]);
    assert!(view.press("f").shows("no rule for a"));
    assert!(view.press("f").shows("2 of 2"));
    assert!(view.press("f").shows("1 of 2"));
}

#[test]
fn the_changes_take_the_place_of_the_entries_until_escape() {
    let mut view = View::with_sessions(&[("cart", cart())]);
    view.press("cj\n");
    assert!(view.shows("n = 1") && !view.shows("It builds."));
    assert!(view.key(KeyCode::Esc).shows("It builds."));
}

#[test]
fn a_call_is_copied_and_paged() {
    let records = Records::in_folder("/shop")
        .prompt("Ring")
        .call("a", "Bash", json!({"command": "ring"}))
        .result("a", "\x1b[1mloud\x1b[0m")
        .reply("Rung.");
    let mut view = View::with_sessions(&[("ring", records)]);
    view.click("Ran a command").click("Ran command").press("yYo");
    let expected = [
        Effect::Copy("loud".into()),
        Effect::Copy("ring".into()),
        Effect::Page("ring\n\nloud\n".into()),
    ];
    assert_eq!(view.effects, expected);
}

#[test]
fn a_hit_opens_its_session_unfolded() {
    let mut view = View::with_sessions(&[("docs", docs()), ("cart", cart())]);
    view.control('k').input(Event::Paste("check 5".into())).see("check 5 passed").press("\n");
    assert!(view.shows("$ make check") && view.shows("check 5 passed"));
}

#[test]
fn a_session_that_waits_is_reached_by_its_key_and_through_the_activity() {
    let mut view = View::with_sessions(&[("cart", cart()), ("docs", docs())]);
    view.press("w").see("No session needs you.");
    let plan = AskContent::Plan { text: "Write three pages".into(), file: None };
    view.agent.offer("docs", Ask::new(plan));
    view.see("Needs you").press("w").see("Write three pages");
    view.click("Mend the cart").press("a").see("Write the docs · /manual").press("\n");
    assert!(view.shows("1–9 answer"));
}
