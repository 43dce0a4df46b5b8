//! Pages that stop reading their streams.

use std::sync::Arc;

use tooltrail_protocol::SessionKey;
use tooltrail_service::Backend as _;

use crate::support::{Served, record, session, wait_until};

#[test]
fn only_a_few_pages_that_have_stopped_reading_are_kept_and_the_others_are_still_served() {
    let served = Served::start();
    served.memory.append("s", &session("s", "Go", "ok"));
    let shared = served.memory.backend.open(&SessionKey::parse("s")).unwrap();
    // Each stream holds the session. So do this test and the backend.
    let open_streams = || Arc::strong_count(&shared) - 2;
    let _stalled = [(); 12].map(|()| served.open_stream("/api/sessions/s/events"));
    wait_until("all the streams are open", || open_streams() >= 12);

    let mut reading = served.events("/api/sessions/s/events");
    let mut number = 0;
    wait_until("the oldest of the stalled streams are closed", || {
        number += 1;
        let marker = format!("Prompt {number}.");
        served
            .memory
            .append("s", &record("s", "user", (marker.clone() + &"x".repeat(1 << 20)).into()));
        reading.next(|update| update["turns"].to_string().contains(&marker));
        open_streams() <= 9
    });
}

#[test]
fn a_stream_ends_with_its_page_and_there_are_never_too_many() {
    let served = Served::start();
    served.memory.append("s", &session("s", "Go", "ok"));
    let shared = served.memory.backend.open(&SessionKey::parse("s")).unwrap();
    let open_streams = || Arc::strong_count(&shared) - 2;
    let mut pages = Vec::new();
    for _ in 0..80 {
        let mut page = served.events("/api/sessions/s/events");
        page.next(|_| true);
        pages.push(page);
    }
    wait_until("only the newest are open", || open_streams() == 64);
    drop(pages);
    wait_until("none is open", || open_streams() == 0);
}
