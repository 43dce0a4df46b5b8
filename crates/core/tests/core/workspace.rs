//! A workspace's card.

use tooltrail_core::Lang;
use tooltrail_core::diff::Counts;
use tooltrail_core::formats::Agent;
use tooltrail_core::state::Status::{self, Blocked, Error, Running, Success};
use tooltrail_core::words::Words;
use tooltrail_core::workspace::{Branch, Member, MemberKind, PullRequest, WorkspaceCard};

fn command(title: &str) -> Member {
    let session = "s".to_owned();
    let directory = "/home/dev/shop".to_owned();
    Member {
        owner: None,
        waits_for_other: false,
        kind: MemberKind::Command,
        session,
        title: title.to_owned(),
        status: None,
        wait: None,
        verdict: None,
        overlap: None,
        is_unread: false,
        is_starred: false,
        is_viewed: false,
        is_recent: true,
        age: None,
        directory,
        branch: None,
    }
}

fn session(title: &str, status: Status) -> Member {
    Member { kind: MemberKind::Agent(Agent::Claude), status: Some(status), ..command(title) }
}

fn on(repository: &str, name: &str, changes: Option<Counts>, pull_request: Option<u64>) -> Member {
    let pull_request = pull_request
        .and_then(|number| PullRequest::at(&format!("https://example.com/pull/{number}")));
    let branch =
        Branch { repository: repository.to_owned(), name: name.to_owned(), changes, pull_request };
    Member { branch: Some(branch), ..command("a") }
}

fn card(members: &[Member]) -> WorkspaceCard {
    WorkspaceCard::new(None, members, "/home/dev")
}

/// `_` is the empty slot.
#[track_caller]
fn check(members: &[Member], expected: &[&str]) {
    let card = card(members);
    let slot = if card.has_slots() { "_ " } else { "" };
    let lines = card.titles.shown().iter().map(|title| {
        title.status.map_or(slot.to_owned(), |status| format!("{} ", status.key())) + &title.text
    });
    assert_eq!(lines.chain(card.titles.more(Words::of(Lang::En))).collect::<Vec<_>>(), expected);
}

#[test]
fn titles_with_a_status_come_first_and_the_rest_get_a_slot() {
    check(&[command("npm run dev"), command("cargo watch")], &["npm run dev", "cargo watch"]);
    check(
        &[command("npm run dev"), session("Fix login", Running)],
        &["running Fix login", "_ npm run dev"],
    );
}

#[test]
fn a_region_shows_three_and_counts_the_rest() {
    let mixed = [
        command("a"),
        command("b"),
        session("C", Success),
        session("D", Blocked),
        session("E", Error),
    ];
    check(&mixed, &["success C", "blocked D", "error E", "+ 2 more"]);
    let five = ["A", "B", "C", "D", "E"].map(|title| session(title, Success));
    check(&five, &["success A", "success B", "success C", "+ 2 more"]);
    check(&five[..3], &["success A", "success B", "success C"]);
}

#[test]
fn what_needs_attention_takes_the_line_of_what_needs_less() {
    let [a, b, c] = ["A", "B", "C"].map(|title| session(title, Success));
    let unread = Member { is_unread: true, ..session("U", Success) };
    let viewed = Member { is_viewed: true, ..session("V", Success) };
    let running = session("R", Running);
    let mut members = vec![a, b, c, running];
    check(&members, &["success B", "success C", "running R", "+ 1 more"]);
    members.extend([unread, session("W", Blocked)]);
    check(&members, &["running R", "success U", "blocked W", "+ 3 more"]);
    members.push(session("X", Blocked));
    check(&members, &["running R", "blocked W", "blocked X", "+ 4 more"]);
    members.push(viewed);
    check(&members, &["blocked W", "blocked X", "success V", "+ 5 more"]);
}

#[test]
fn equal_titles_merge_into_the_first() {
    check(&[command("cargo test"), command("  cargo   test "), command(" ")], &["cargo test"]);
    check(&[command("cargo test"), command("Cargo test")], &["cargo test", "Cargo test"]);
    check(&[command("deploy"), session("deploy", Running)], &["deploy"]);
    let reviews = [session("Review", Success), session("Review", Blocked)];
    check(&reviews, &["blocked Review"]);
    check(&[session("Review", Success), session("Review", Error)], &["success Review"]);
    check(&[session("Review", Running), session("Review", Blocked)], &["blocked Review"]);
    check(&[command("deploy"), session("deploy", Blocked)], &["blocked deploy"]);
    assert!(card(&reviews).needs_user && !card(&reviews[..1]).needs_user);
}

#[test]
fn directories_are_written_from_home() {
    let places = ["/home/dev/shop", "/home/dev", "/home/devon/shop", "/home/dev/shop", ""];
    let members =
        places.map(|directory| Member { directory: directory.to_owned(), ..command("a") });
    assert_eq!(card(&members).directories.0, ["~/shop", "~", "/home/devon/shop"]);
}

#[test]
fn a_branch_has_one_line_in_each_repository() {
    let changes = Some(Counts { added: 12, removed: 3 });
    let members = [
        on("shop", "main", changes, None),
        command("b"),
        on("inner", "main", None, None),
        on("shop", "main", changes, Some(482)),
    ];
    let lines: Vec<_> = card(&members)
        .branches
        .0
        .into_iter()
        .map(|line| (line.repository, line.changes, line.pull_request.map(|request| request.label)))
        .collect();
    assert_eq!(
        lines,
        [("shop".to_owned(), changes, Some("#482".to_owned())), ("inner".to_owned(), None, None)]
    );
}

#[test]
fn the_icon_is_the_oldest_kind_and_the_next_that_differs() {
    let codex = Member { kind: MemberKind::Agent(Agent::Codex), ..command("d") };
    let members = [command("a"), command("b"), session("c", Running), codex];
    assert_eq!(card(&members).kinds, [MemberKind::Command, MemberKind::Agent(Agent::Claude)]);
    assert_eq!(card(&members[..2]).kinds, [MemberKind::Command]);
}

#[test]
fn the_filter_sees_hidden_values_and_no_status() {
    let mut members = ["A", "B", "C", "Hidden Über"].map(|title| session(title, Blocked)).to_vec();
    members.push(on("shop", "rate-limit", Some(Counts { added: 88, removed: 4 }), Some(482)));
    let card = WorkspaceCard::new(Some("My Work"), &members, "/home/dev");
    for query in ["", "my work", "hidden üBER", "~/SHOP", "rate-", "#482", "+88 -4", "−4"] {
        assert!(card.matches(query), "{query}");
    }
    assert!(!card.matches("blocked") && !card.matches("/home/dev"));
}
