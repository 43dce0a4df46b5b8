//! The card of a call that waits for approval shows what the call would destroy.

use serde_json::{Value, json};
use tooltrail_core::ask::{Ask, AskContent, Capabilities};
use tooltrail_core::diff::Sign;
use tooltrail_core::session::ExistingFile;
use tooltrail_core::view::cards::CardBody;

use crate::records::claude::{call, session, user};
use crate::support::{Read, read};

fn asking(tool: &str, input: Value) -> Read {
    let mut read = read(&session([user("Go"), call("c", tool, input.clone())])).live();
    let content = AskContent::Call { tool: tool.to_owned(), input: input.to_string() };
    let ask = Ask { id: "ask".to_owned(), call: Some("c".to_owned()), ..Ask::new(content) };
    read.session.set_asks(vec![ask], Capabilities::default());
    read
}

/// Says that `notes.md` has this content, and that no other file exists.
fn find_notes(read: &mut Read, file: &ExistingFile) -> bool {
    read.session.update_existing_files(&|path| path.ends_with("/notes.md").then(|| file.clone()))
}

fn text(text: &str) -> ExistingFile {
    ExistingFile::Text(text.to_owned())
}

/// The lines of the card's diffs, and then those of its footer.
fn shown(read: &Read) -> Vec<String> {
    let card = read.cards().remove(0);
    let CardBody::Diff(files) = card.body else { panic!("it is not a diff") };
    let mut lines = Vec::new();
    for line in files.iter().flat_map(|file| file.hunks.iter().flatten()) {
        let sign = match line.sign {
            Sign::Same => ' ',
            Sign::Added => '+',
            Sign::Removed => '-',
        };
        lines.push(format!("{sign}{}", line.text));
    }
    lines.extend(card.footer.unwrap().details);
    lines
}

fn patch(lines: &str) -> Read {
    asking("apply_patch", json!({"input": format!("*** Begin Patch\n{lines}\n*** End Patch")}))
}

#[test]
fn a_write_shows_the_lines_that_it_would_remove_and_follows_the_file() {
    let mut read = asking("Write", json!({"file_path": "notes.md", "content": "Title\nNew\n"}));
    assert!(find_notes(&mut read, &text("Title\nOld\n")));
    assert_eq!(shown(&read), [" Title", "-Old", "+New", "notes.md exists, and this replaces it."]);
    assert!(!read.cards()[0].head.title.to_lowercase().contains("creat"));

    assert!(!find_notes(&mut read, &text("Title\nOld\n")));
    assert!(find_notes(&mut read, &text("Title\nEdited meanwhile\n")));
    assert_eq!(shown(&read)[1], "-Edited meanwhile");
}

#[test]
fn a_write_of_a_new_file_loses_nothing() {
    let mut read = asking("Write", json!({"file_path": "new.md", "content": "New\n"}));
    assert!(!find_notes(&mut read, &text("Old\n")));
    assert_eq!(shown(&read), ["+New"]);
}

#[test]
fn content_that_cannot_be_shown_is_said_to_be_lost() {
    let mut read = asking("Write", json!({"file_path": "notes.md", "content": "New\n"}));
    find_notes(&mut read, &ExistingFile::NotShown);
    let warning = "notes.md exists, and its content would be lost. That content cannot be shown.";
    assert_eq!(shown(&read), ["+New", warning]);
}

#[test]
fn a_patch_shows_the_file_that_it_adds_over_deletes_or_moves_onto() {
    for lines in [
        "*** Add File: notes.md\n+New",
        "*** Delete File: notes.md",
        "*** Update File: draft.md\n*** Move to: notes.md\n@@\n-a\n+b",
    ] {
        let mut read = patch(lines);
        find_notes(&mut read, &text("Old\n"));
        assert!(shown(&read).contains(&"-Old".to_owned()), "{lines}: {:?}", shown(&read));
    }
}
