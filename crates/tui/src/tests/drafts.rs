//! What the user has typed for an agent is never lost.

use crossterm::event::KeyCode;
use serde_json::json;
use tooltrail_protocol::{Ask, AskContent, Capabilities};

use super::harness::View;
use super::records::{cart, docs};

fn typing_a_reason() -> (View, String) {
    let mut view = View::with_sessions(&[("cart", cart())]);
    let input = json!({"command": "rm -r dist"}).to_string();
    let id = view.agent.offer("cart", Ask::new(AskContent::Call { tool: "Bash".into(), input }));
    view.see("1–9 answer").press_until_shown("3", "Tell the agent what to do instead");
    view.press("Not yet");
    (view, id)
}

#[test]
fn a_follow_up_stays_with_its_session_while_another_is_viewed() {
    let mut view = View::with_sessions(&[("cart", cart()), ("docs", docs())]);
    for session in ["cart", "docs"] {
        view.agent.set_capabilities(session, Capabilities { prompt: true, stop: false });
    }
    view.see("i reply").press("mGo on").click("Write the docs").see("i reply");
    assert!(view.press("i").footer().ends_with('›'), "{}", view.footer());
    view.click("/shop").see("i reply");
    assert!(view.press("i").footer().ends_with("› Go on"), "{}", view.footer());
}

#[test]
fn a_reason_comes_back_after_escape() {
    let (mut view, _) = typing_a_reason();
    assert!(view.key(KeyCode::Esc).press("3").footer().ends_with("› Not yet"));
}

#[test]
fn a_reason_for_an_ask_that_has_closed_becomes_a_follow_up() {
    let (mut view, id) = typing_a_reason();
    view.agent.withdraw(&id);
    view.see_no("rm -r dist").press("\n").see("Press i for what you typed.");
    assert!(view.press("i").footer().ends_with("follow-up › Not yet"), "{}", view.footer());
}

#[test]
fn a_reason_that_was_put_aside_outlasts_its_ask() {
    let (mut view, id) = typing_a_reason();
    view.key(KeyCode::Esc).agent.withdraw(&id);
    assert!(view.see_no("rm -r dist").press("i").footer().ends_with("› Not yet"));
}
