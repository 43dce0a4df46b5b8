//! Editing the line that is typed.

use crossterm::event::{Event, KeyCode};

use super::harness::View;
use super::records::{cart, docs};
use crate::app::Effect;

/// Types `typed` after `/`, and then runs `edit`. In `expected`, `|` is where the cursor is.
#[track_caller]
fn check(typed: &str, edit: impl Fn(&mut View) -> &mut View, expected: &str) {
    let mut view = View::with_sessions(&[("cart", cart())]);
    edit(view.press("/").press(typed)).press("|");
    assert_eq!(view.footer().split_once(" › ").unwrap().1, expected);
}

#[test]
fn the_cursor_moves() {
    check("abc", |view| view.key(KeyCode::Left), "ab|c");
    check("abc", |view| view.key(KeyCode::Home).key(KeyCode::Right), "a|bc");
    check("abc", |view| view.control('a').key(KeyCode::Left), "|abc");
    check("abc", |view| view.control('a').control('e'), "abc|");
    check("abc", |view| view.control('a').key(KeyCode::End).key(KeyCode::Right), "abc|");
}

#[test]
fn characters_are_deleted() {
    check("café", |view| view.key(KeyCode::Backspace), "caf|");
    check("abc", |view| view.control('h'), "ab|");
    check("éa", |view| view.control('a').key(KeyCode::Delete), "|a");
    check("abc", |view| view.key(KeyCode::Left).control('u'), "|c");
}

#[test]
fn a_letter_is_deleted_with_its_accent() {
    check("cafe\u{301}", |view| view.key(KeyCode::Backspace), "caf|");
}

#[test]
fn control_w_deletes_back_to_a_space() {
    check("see src/cart.py ", |view| view.control('w'), "see |");
    check("né two", |view| view.key(KeyCode::Left).control('w'), "né |o");
}

#[test]
fn a_paste_goes_in_at_the_cursor_and_its_line_breaks_send_nothing() {
    let paste = Event::Paste("1\r\n2\r3".into());
    check("éb", |view| view.key(KeyCode::Left).input(paste.clone()), "é1↵2↵3|b");
}

#[test]
fn the_end_of_a_long_line_stays_in_view() {
    let mut view = View::with_sessions(&[("cart", cart())]);
    view.resize(40, 10).press("/").input(Event::Paste("word ".repeat(10_000))).press("end");
    assert!(view.footer().ends_with("word end"), "{}", view.footer());
}

#[test]
fn letters_are_not_commands_but_control_c_still_quits() {
    let mut view = View::with_sessions(&[("cart", cart())]);
    assert_eq!(view.press("/q").effects, []);
    assert_eq!(view.control('c').effects, [Effect::Quit]);
}

#[test]
fn the_sidebar_is_filtered_as_the_user_types_and_escape_undoes_that() {
    let mut view = View::with_sessions(&[("cart", cart()), ("docs", docs())]);
    assert!(!view.press("\t/shop").shows("Write the docs"));
    assert!(view.key(KeyCode::Esc).shows("Write the docs"));
}

#[test]
fn a_workspace_is_renamed_starting_from_its_name() {
    let mut view = View::with_sessions(&[("cart", cart())]);
    view.press("\trThe shop\n").see("The shop");
    assert!(view.press("r").footer().ends_with("› The shop"));
}
