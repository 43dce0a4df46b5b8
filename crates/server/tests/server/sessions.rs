//! The routes that list, search and read sessions.

use serde_json::{Value, json};

use crate::support::{Served, record, session, wait_until};

const CARD: &str = "c-0-0";
const OUTPUT: &str = "o-0-0-0";

#[test]
fn a_session_is_listed_found_and_opened_on() {
    let served = Served::start();
    let mut sidebar = served.events("/api/sidebar");
    sidebar.next(|state| state["is_empty"] == true);
    served.memory.append("s", &session("s", "Fix the cart", "PRICE=12"));
    sidebar.next(|state| state["initial"] == "s");
    assert_eq!(served.get("/api/sessions").json()["sessions"][0]["title"], "Fix the cart");
    let found = served.get("/api/search?text=price").json();
    assert_eq!(found["sessions"][0]["hits"][0]["found"], "PRICE");
    assert_eq!(served.get("/api/search?text=(&regex=true").status, 422);
    assert_eq!(served.get("/api/sessions/other/events").status, 404);
}

#[test]
fn an_update_holds_only_the_rows_that_have_changed() {
    let served = Served::start();
    served.memory.append("s", &session("s", "Go", "ok"));
    let mut updates = served.events("/api/sessions/s/events");
    let first = updates.next(|_| true);
    assert_eq!((&first["first_row"], first["rows"].as_array().unwrap().len()), (&json!(0), 3));
    served.memory.append("s", &record("s", "user", "And then?".into()));
    let update = updates.next(|update| update.to_string().contains("And then?"));
    assert_eq!((&update["first_row"], update["rows"].as_array().unwrap().len()), (&json!(3), 1));
}

#[test]
fn an_output_that_is_rewritten_in_place_gets_new_revisions_from_its_row_down() {
    let served = Served::start();
    served.memory.append("s", &session("s", "Go", "KEY=hunter2"));
    let mut updates = served.events("/api/sessions/s/events");
    let row = updates.next(|_| true)["rows"][1].take();
    let card = served.part("s", CARD);

    served.memory.write("s", &session("s", "Go", "KEY=*******"));
    let is_new_row = |new: &Value| new["key"] == row["key"] && new["rev"] != row["rev"];
    updates.next(|update| update["rows"].as_array().unwrap().iter().any(is_new_row));
    let new_card = served.part("s", CARD);
    assert_ne!(new_card["rev"], card["rev"]);
    assert_ne!(new_card["part"]["output"]["rev"], card["part"]["output"]["rev"]);
    assert_eq!(served.part("s", OUTPUT)["part"]["code"]["text"], "KEY=*******");
}

#[test]
fn a_deleted_transcript_is_gone_until_it_comes_back() {
    let served = Served::start();
    let transcript = session("s", "Go", &"A long output. ".repeat(100));
    served.memory.append("s", &transcript);
    let output = || served.post("/api/sessions/s/parts", json!([OUTPUT]));
    assert_eq!(output().status, 200);

    served.memory.remove("s");
    assert_eq!(output().status, 410);
    assert!(output().body.contains("transcript is gone"));
    assert_eq!(served.get("/api/sessions/s/export").status, 410);

    served.memory.append("s", &transcript);
    wait_until("the output is served again", || output().status == 200);
}

#[test]
fn a_read_mark_leads_back_to_the_first_row_that_was_not_seen() {
    let served = Served::start();
    served.memory.append("s", &session("s", "Go", "ok"));
    assert_eq!(served.post("/api/sessions/s/mark", Value::Null).status, 200);
    assert_eq!(served.get("/api/sessions/s/mark").json(), Value::Null);
    served.memory.append("s", &record("s", "user", "And then?".into()));
    wait_until("there is a new row", || served.get("/api/sessions/s/mark").json().is_string());
    let unseen = served.get("/api/sessions/s/mark").json();
    assert_eq!(served.part("s", unseen.as_str().unwrap())["part"]["text"], "And then?");
}
