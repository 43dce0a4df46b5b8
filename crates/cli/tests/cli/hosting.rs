//! Sessions that tooltrail has hosted.

use std::fs;

use crate::harness::{Home, fixture, succeeded};

#[test]
fn a_stored_session_shows_its_forms_answers_and_what_its_host_said() {
    let home = Home::new();
    home.write(
        ".local/share/tooltrail/hosted/kept.jsonl",
        fs::read(fixture("stored/hosted-notices-1.jsonl")).unwrap(),
    );
    let shown = succeeded(home.run(&["show", "kept", "--expand"]));
    for text in [
        "Signing in to the agent: Stored login",
        "Order paper?",
        "1 of 2 · Reams",
        "1: 2 • 2: A4",
        "The agent did not get this prompt: Then order pens.",
    ] {
        assert!(shown.contains(text), "`{text}` is not in:\n{shown}");
    }
    assert!(!shown.contains("Authentication required"), "{shown}");
}
