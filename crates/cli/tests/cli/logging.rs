//! The log, and what `doctor` says of it.

use std::fs;
use std::os::unix::fs::MetadataExt as _;
use std::path::{Path, PathBuf};

use crate::harness::{Home, succeeded};

fn log_path(home: &Home) -> PathBuf {
    home.path().join(".local/state/tooltrail/tooltrail.log")
}

/// A home in which `list` meets an error that it goes on after: the cache cannot be created.
fn home_with_a_fault() -> Home {
    let home = Home::new();
    home.session("a", Path::new("/shop"), "Fix the cart", 1);
    home.write(".cache/tooltrail", "This is a file, and not a folder.");
    home
}

#[test]
fn nothing_is_logged_while_all_is_well() {
    let home = Home::with_fixtures();
    for command in ["list", "status", "show"] {
        succeeded(home.run(&[command]));
    }
    let line = format!("- {}  the log; nothing has been written to it", log_path(&home).display());
    assert!(succeeded(home.run(&["doctor"])).contains(&line));
}

#[test]
fn an_error_that_is_passed_over_is_logged_with_its_cause_and_doctor_says_where() {
    let home = home_with_a_fault();
    assert!(succeeded(home.run(&["list"])).contains("Fix the cart"));
    let log = fs::read_to_string(log_path(&home)).unwrap();
    assert!(log.contains("WARN") && log.contains("unable to open database file"), "{log}");
    assert!(!log.contains("DEBUG"), "{log}");
    assert_eq!(log_path(&home).metadata().unwrap().mode() & 0o777, 0o600);
    let line = format!("✓ {}  the log", log_path(&home).display());
    assert!(succeeded(home.run(&["doctor"])).contains(&line));
}

#[test]
fn the_variable_says_how_much_is_logged() {
    let home = home_with_a_fault();
    let run = |command: &str, level: &str| {
        succeeded(home.command(&[command]).env("TOOLTRAIL_LOG", level).output().unwrap())
    };
    run("list", "off");
    assert!(!log_path(&home).exists());
    run("list", "DEBUG");
    assert!(fs::read_to_string(log_path(&home)).unwrap().contains("DEBUG"));
    assert!(run("doctor", "loud").contains("TOOLTRAIL_LOG must be one of"));
}

#[test]
fn a_long_log_is_set_aside() {
    let home = home_with_a_fault();
    let long = "x".repeat(1 << 20);
    home.write(".local/state/tooltrail/tooltrail.log", &long);
    succeeded(home.run(&["list"]));
    assert_eq!(fs::read_to_string(log_path(&home).with_extension("log.old")).unwrap(), long);
    assert!(log_path(&home).metadata().unwrap().len() < 10_000);
}

#[test]
fn a_log_that_cannot_be_written_changes_nothing() {
    let home = home_with_a_fault();
    home.write(".local/state/tooltrail", "This is a file, and not a folder.");
    assert!(succeeded(home.run(&["list"])).contains("Fix the cart"));
}
