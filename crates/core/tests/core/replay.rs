//! A browser session's frames, and the places that may be pointed at.

use serde_json::{Value, json};
use tooltrail_core::view::{EntryKind, Replay};

use crate::records::browser::{Use, shot, uses};
use crate::records::claude::session;
use crate::support::read;

const SNAPSHOT: &str = "- Page URL: http://a.example/\n- button \"A\" [ref=e1] [box=10,20,100,30]\n- button \"B\" [ref=e2] [box=300,300,200,40]\n- button \"Below\" [ref=e3] [box=10,900,50,20]";

fn click(target: &str) -> Use<'static> {
    ("browser_click", json!({"target": target}), json!(""))
}

fn screenshot(input: Value) -> Use<'static> {
    ("browser_take_screenshot", input, shot())
}

/// The replay of a navigation, a snapshot and then `more`. The frames are 800 by 600.
fn replay(more: impl IntoIterator<Item = Use<'static>>) -> Replay {
    let start = [
        ("browser_navigate", json!({"url": "http://a.example"}), json!("")),
        ("browser_snapshot", json!({}), json!(SNAPSHOT)),
    ];
    let read = read(&session(uses("p", start.into_iter().chain(more)))).with_pages();
    let EntryKind::Browser(_, browser) = read.viewer().entries(None).remove(0).kind else {
        panic!("no browser session")
    };
    browser.replay
}

fn pointed(replay: &Replay) -> Vec<bool> {
    replay.takes.iter().map(|take| take.place.is_some()).collect()
}

#[test]
fn a_frame_belongs_to_the_step_before_it_and_lasts_until_the_next() {
    let replay = replay([
        screenshot(json!({})),
        click("e1"),
        click("e2"),
        screenshot(json!({})),
        click("e1"),
        click("e9"),
    ]);
    assert_eq!(
        replay.takes.iter().map(|take| (take.before, take.after)).collect::<Vec<_>>(),
        [(0, 0), (0, 0), (0, 1), (1, 1), (1, 1)]
    );
    assert_eq!(
        (pointed(&replay), replay.dots.iter().map(|dot| dot.x).collect::<Vec<_>>()),
        (vec![false, true, true, true, false], vec![300.0, 10.0])
    );
    let cameras = [1, 2]
        .map(|step| replay.takes[step].place.unwrap().1)
        .map(|view| [view.x, view.y, view.width, view.height]);
    assert_eq!(cameras, [[0.0, 0.0, 400.0, 250.0], [150.0, 190.0, 500.0, 260.0]]);
}

#[test]
fn the_camera_shows_both_ends_of_a_drag() {
    let drag = ("browser_drag", json!({"startTarget": "e1", "endTarget": "e2"}), json!(""));
    let take = replay([screenshot(json!({})), drag]).takes[1];
    let (_, camera) = take.place.unwrap();
    assert_eq!(take.drag_end.map(|end| (end.x, end.y)), Some((300.0, 300.0)));
    assert_eq!([camera.x, camera.y, camera.width, camera.height], [0.0, 0.0, 790.0, 540.0]);
}

#[test]
fn only_a_whole_viewport_is_a_frame() {
    let replay = replay([
        click("e1"),
        screenshot(json!({"fullPage": true})),
        screenshot(json!({"target": "e1"})),
    ]);
    assert_eq!((replay.frames.len(), replay.takes.len(), replay.dots.len()), (0, 0, 0));
}

#[test]
fn no_place_is_pointed_at_on_a_picture_of_something_else() {
    let shot = || screenshot(json!({}));
    let leaves =
        ("browser_click", json!({"target": "e1"}), json!("- Page URL: http://a.example/next"));
    let wheel = ("browser_mouse_wheel", json!({}), json!(""));
    for (more, expected) in [
        (vec![screenshot(json!({"scale": "device"})), click("e1")], vec![false, false]),
        (vec![leaves.clone(), shot()], vec![false, false]),
        (vec![shot(), wheel, click("e1"), shot()], vec![false, false, false]),
        (vec![shot(), click("e3"), click("e1"), shot()], vec![false, false, false]),
        (vec![shot(), leaves, shot()], vec![false, true]),
    ] {
        let replay = replay(more);
        assert_eq!(pointed(&replay), expected);
        assert!(replay.dots.is_empty() && replay.takes.iter().all(|take| !take.stays));
    }
}
