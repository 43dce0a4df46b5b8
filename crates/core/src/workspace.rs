//! A workspace's card: the titles, directories and branches of what is going on in it.
//!
//! Invariant: the card is a pure function of the members. Values are never
//! joined or reworded, and none is chosen to stand for the rest.

use serde::Serialize;

use crate::diff::Counts;
use crate::formats::Agent;
use crate::state::Status;
use crate::words::Words;
use crate::{paths, text};

/// The lines that a region shows.
const SHOWN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum MemberKind {
    /// A command that a session left running in the background.
    Command,
    #[serde(untagged)]
    Agent(Agent),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub kind: MemberKind,
    /// The session that it is, or that started it.
    pub session: String,
    pub title: String,
    pub status: Option<Status>,
    /// It has come to rest, with news that the user has not seen.
    pub is_unread: bool,
    pub directory: String,
    pub branch: Option<Branch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Branch {
    pub repository: String,
    /// For a detached checkout, its short commit id.
    pub name: String,
    /// Its uncommitted changes, if it has any.
    pub changes: Option<Counts>,
    pub pull_request: Option<PullRequest>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct PullRequest {
    /// `#482`.
    pub label: String,
    /// Always an `http` or `https` address.
    pub url: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Title {
    pub text: String,
    pub status: Option<Status>,
    pub session: String,
    pub is_unread: bool,
}

/// Every distinct value, in the order in which they are drawn.
#[derive(Clone, Debug)]
pub struct Region<T>(pub Vec<T>);

#[derive(Clone, Debug)]
pub struct WorkspaceCard {
    /// The name that the user gave the workspace.
    pub name: Option<String>,
    pub titles: Region<Title>,
    pub directories: Region<String>,
    pub branches: Region<Branch>,
    /// The oldest member's kind, and the next one that differs.
    pub kinds: Vec<MemberKind>,
    /// A member waits for the user, whether or not its line is on view.
    pub needs_user: bool,
}

impl<T> Region<T> {
    pub fn shown(&self) -> &[T] {
        &self.0[..self.0.len().min(SHOWN)]
    }

    /// `+ 2 more`, if any are hidden.
    pub fn more(&self, words: &Words) -> Option<String> {
        (self.0.len() > SHOWN).then(|| words.counted("workspace.more", self.0.len() - SHOWN))
    }
}

impl WorkspaceCard {
    /// `members` are in the order in which they started.
    pub fn new(name: Option<&str>, members: &[Member], home: &str) -> Self {
        let title = |member: &Member| Title {
            text: member.title.clone(),
            status: member.status,
            session: member.session.clone(),
            is_unread: member.is_unread,
        };
        let mut titles = distinct(members.iter().map(title), |title| text::one_line(&title.text));
        titles.sort_by_key(|title| title.status.is_none());
        let directories = members.iter().map(|member| from_home(&member.directory, home));
        let mut kinds: Vec<MemberKind> = members.iter().map(|member| member.kind).collect();
        kinds.dedup();
        kinds.truncate(2);
        Self {
            name: name.filter(|name| !name.trim().is_empty()).map(str::to_owned),
            titles: Region(titles),
            directories: Region(distinct(directories, |directory| text::one_line(directory))),
            branches: Region(branches(members)),
            kinds,
            needs_user: members.iter().any(|member| member.status == Some(Status::Blocked)),
        }
    }

    /// Whether titles with no status get an empty slot, so that all the texts align.
    pub fn has_slots(&self) -> bool {
        self.titles.shown().iter().any(|title| title.status.is_some())
    }

    /// Whether the filter keeps the card. It looks at hidden values too, and never at a status.
    pub fn matches(&self, query: &str) -> bool {
        let query = query.to_lowercase();
        let of_branch = |branch: &Branch| {
            let notes = [
                branch.changes.map(|counts| counts.to_string()),
                branch.pull_request.as_ref().map(|request| request.label.clone()),
            ];
            notes.into_iter().flatten().chain([branch.name.clone()])
        };
        let texts = self
            .titles
            .0
            .iter()
            .map(|title| &title.text)
            .chain(&self.name)
            .chain(&self.directories.0);
        let mut all = texts
            .cloned()
            .chain(self.branches.0.iter().flat_map(of_branch))
            .map(|text| text.to_lowercase());
        query.is_empty()
            || all.any(|text| text.contains(&query) || text.replace('−', "-").contains(&query))
    }
}

impl PullRequest {
    /// The pull request at a web address that ends in its number.
    pub fn at(address: &str) -> Option<Self> {
        let url = url::Url::parse(address)
            .ok()
            .filter(|url| ["http", "https"].contains(&url.scheme()))?;
        let number: u64 = paths::name(url.path()).parse().ok()?;
        Some(Self { label: format!("#{number}"), url: url.into() })
    }
}

/// The first of each set of values with the same key. One whose key is empty is dropped.
fn distinct<T>(values: impl Iterator<Item = T>, key: impl Fn(&T) -> String) -> Vec<T> {
    let mut seen = rustc_hash::FxHashSet::from_iter([String::new()]);
    values.filter(|value| seen.insert(key(value))).collect()
}

/// Changes and a pull request belong to the branch, so any member on it may be the one that knows of them.
fn branches(members: &[Member]) -> Vec<Branch> {
    let mut all: Vec<Branch> = Vec::new();
    for branch in members.iter().filter_map(|member| member.branch.as_ref()) {
        match all
            .iter_mut()
            .find(|line| line.repository == branch.repository && line.name == branch.name)
        {
            Some(line) => {
                line.changes = line.changes.or(branch.changes);
                line.pull_request =
                    line.pull_request.take().or_else(|| branch.pull_request.clone());
            }
            None => all.push(branch.clone()),
        }
    }
    all
}

/// A folder with the home folder as `~`.
pub fn from_home(directory: &str, home: &str) -> String {
    match paths::relative(home, directory) {
        _ if directory == home && !home.is_empty() => "~".to_owned(),
        inside if inside.len() < directory.len() => {
            format!("~{}", &directory[directory.len() - inside.len() - 1..])
        }
        outside => outside.to_owned(),
    }
}
