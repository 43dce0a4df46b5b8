//! Another machine, reached by a command. The tests with a real sshd are in `web/tests/remote`.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::harness::{Home, append, call, each, fixture, record, result};
use crate::pty::{BINARY, Pty};

const SETTINGS: &str = ".config/tooltrail/config.toml";

/// Makes `far` the machine "box" of `near`. While `far` has a file called `down`, no link can be made.
fn link(near: &Home, far: &Home) {
    let home = far.path().display().to_string();
    let body = format!(
        "cd '{home}' && test ! -e down && echo $$ >pid && HOME=$PWD exec '{BINARY}' \"$@\""
    );
    let command = near.script("to-box", &body);
    near.write(SETTINGS, format!("[[remotes]]\nname = \"box\"\ncommand = [{command:?}]\n"));
}

#[test]
fn the_stored_settings_run_these_commands() {
    let home = Home::new();
    home.write(SETTINGS, fs::read(fixture("stored/config-remotes-1.toml")).unwrap());
    for program in ["ssh", "docker"] {
        home.script(&format!("bin/{program}"), &format!("printf '%s\\n' \"$@\" >{program}.txt"));
    }
    let output = home.command(&["list", "--json"]).env("PATH", home.path().join("bin")).output();
    let report: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    assert_eq!(report["offline"], json!(["devbox", "container"]));
    let arguments = |program: &str| fs::read_to_string(home.path().join(program)).unwrap();
    assert!(
        arguments("ssh.txt")
            .ends_with("\n--\ndev@devbox.example.com\n~/'my tools/tooltrail' link\n")
    );
    assert_eq!(arguments("docker.txt"), "exec\n-i\nbox\ntooltrail\nlink\n");
}

#[test]
fn machines_that_name_each_other_form_no_loop() {
    let (near, far) = (Home::new(), Home::new());
    near.session("a", Path::new("/shop"), "Here", 1);
    far.session("b", Path::new("/shop"), "There", 2);
    link(&near, &far);
    link(&far, &near);
    assert_eq!(each(&near.ask(&["list"])["sessions"], "id"), ["b", "a"]);
}

#[test]
fn the_terminal_view_follows_another_machine_and_says_when_it_is_offline() {
    let (near, far) = (Home::new(), Home::new());
    let records = [
        record("user", "Mend the cart".into()),
        call("a", "Bash", json!({"command": "make"})),
        result("a", "a needle"),
        record("assistant", "It builds.".into()),
    ];
    let path = far.write(".claude/projects/shop/s.jsonl", records.concat());
    link(&near, &far);
    let mut pty = Pty::tui(&near, &["s"]);
    pty.see("It builds.").see("box:/shop");
    append(&path, record("assistant", "And more.".into()));
    pty.see("And more.");

    let down = far.write("down", "");
    let pid = fs::read_to_string(far.path().join("pid")).unwrap();
    assert!(std::process::Command::new("kill").arg(pid.trim()).status().unwrap().success());
    pty.see("box is offline").see("And more.");
    append(&path, record("assistant", "Meanwhile.".into()));
    fs::remove_file(down).unwrap();
    pty.see("Meanwhile.").miss("box is offline");
}
