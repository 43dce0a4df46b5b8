//! What the view holds on to, and what it says when a session cannot be followed.

use std::sync::{Arc, Weak};

use tooltrail_protocol::{Ask, AskContent, SessionKey};
use tooltrail_service::{Backend as _, SharedSession};

use super::harness::View;
use super::records::{Records, cart, docs};

/// The backend itself keeps this many sessions that nobody holds, so that going back is quick.
const KEPT_BY_BACKEND: usize = 3;

#[test]
fn visiting_many_sessions_leaves_none_loaded() {
    let ids: Vec<String> = (10..30).map(|number| format!("s{number}")).collect();
    let records = |id: &str| {
        let reply = format!("Done with {id}.\n\n```rust\nlet answer = 42;\n```");
        Records::in_folder(&format!("/{id}")).prompt(&format!("Task {id}")).reply(&reply)
    };
    let sessions: Vec<(&str, Records)> = ids.iter().map(|id| (id.as_str(), records(id))).collect();
    let mut view = View::with_sessions(&sessions);
    view.resize(120, 100);
    let mut visited: Vec<Weak<SharedSession>> = Vec::new();
    for id in &ids {
        view.click(&format!("/{id}")).see(&format!("Done with {id}."));
        let session = view.memory.backend.open(&SessionKey::parse(id)).unwrap();
        visited.push(Arc::downgrade(&session));
    }
    let on_screen = visited.pop().unwrap();
    view.wait_until("the sessions that were left to be released", |_| {
        let loaded = visited.iter().filter(|session| session.strong_count() > 0).count();
        let is_held_by_view = |session: &Weak<SharedSession>| session.strong_count() > 1;
        loaded <= KEPT_BY_BACKEND && !visited.iter().any(is_held_by_view)
    });
    assert!(on_screen.strong_count() > 1);
}

#[test]
fn a_deleted_transcript_that_comes_back_is_shown_as_before() {
    let mut view = View::with_sessions(&[("cart", cart())]);
    view.memory.remove("cart");
    view.see("transcript is gone").press("e");
    view.memory.write("cart", &cart().text("cart"));
    view.see_no("transcript is gone").see("$ make check");
}

#[test]
fn a_rewritten_transcript_replaces_what_was_shown() {
    let mut view = View::with_sessions(&[("cart", cart())]);
    view.press("e").see("It builds.").memory.write("cart", &docs().text("cart"));
    view.see("The cart has a page now.").see_no("It builds.");
}

/// The backend reports a panic in following a session as a trouble.
#[test]
fn a_trouble_is_shown_even_while_another_session_waits() {
    let trouble = "The session cart is not up to date.";
    let mut view = View::with_sessions(&[("cart", cart()), ("docs", docs())]);
    view.memory.backend.report_trouble("cart", Some(trouble.to_owned()));
    view.see(trouble);
    view.agent.offer("docs", Ask::new(AskContent::Plan { text: "Write".into(), file: None }));
    assert!(view.see("w Needs you").shows(trouble));
    view.memory.backend.report_trouble("cart", None);
    view.see_no(trouble);
}

#[test]
fn what_was_read_is_saved_by_the_time_the_view_has_ended() {
    let mut view = View::with_sessions(&[("cart", cart()), ("docs", docs())]);
    view.click("Write the docs").see("has a page");
    let preferences = view.quit().backend.preferences().unwrap();
    assert_eq!((preferences.read["cart"].blocks, preferences.read["docs"].blocks), (4, 2));
}

#[test]
fn coming_back_shows_where_the_user_left_off() {
    let mut view = View::with_sessions(&[("cart", cart()), ("docs", docs())]);
    view.click("Write the docs").wait_until("a read mark", |view| {
        view.memory.backend.preferences().unwrap().read.contains_key("cart")
    });
    view.memory.append(
        "cart",
        &Records::in_folder("/shop").prompt("Ship it").reply("Shipped.").text("cart"),
    );
    let session = view.memory.backend.open(&SessionKey::parse("cart")).unwrap();
    view.wait_until("the new turn", |_| session.read(|loaded| loaded.markable_blocks()) == Some(6));
    view.click("/shop").see("Shipped.").see("New since you left");
}
