//! A workspace's card: the titles, directories and branches of what is going on in it.
//!
//! Invariant: the card is a pure function of the members. Values are never
//! joined or reworded, and none is chosen to stand for the rest.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::diff::Counts;
use crate::event::Millis;
use crate::formats::Agent;
use crate::review::WorkVerdict;
use crate::state::Status;
use crate::view::review::VerdictChip;
use crate::words::Words;
use crate::{paths, text};

/// A region shows this many values, and counts the rest.
const MAX_SHOWN_VALUES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum MemberKind {
    /// A command that a session left running in the background.
    Command,
    #[serde(untagged)]
    Agent(Agent),
}

/// A current session of a workspace, or a command that one has running in the background.
#[derive(Clone, Debug)]
pub struct Member {
    pub kind: MemberKind,
    /// The id of the session, or of the session that started the command.
    pub session: String,
    pub title: String,
    pub owner: Option<String>,
    /// True if it waits for someone other than the user.
    pub waits_for_other: bool,
    pub status: Option<Status>,
    pub wait: Option<WaitTime>,
    pub verdict: Option<VerdictChip>,
    pub overlap: Option<String>,
    /// True if it is no longer running, and has more than the user has seen.
    pub is_unread: bool,
    pub is_starred: bool,
    /// True if it is the session that is on screen.
    pub is_viewed: bool,
    /// False if it is no longer open, and has not been active lately.
    pub is_recent: bool,
    pub age: Option<Age>,
    pub directory: String,
    pub branch: Option<Branch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Branch {
    pub repository: String,
    /// For a detached checkout, its short commit id.
    pub name: String,
    /// Its uncommitted changes, if it has any.
    pub changes: Option<Counts>,
    pub pull_request: Option<PullRequest>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// On a hub, whose session it is. It is drawn before the text.
    pub owner: Option<String>,
    pub status: Option<Status>,
    pub wait: Option<WaitTime>,
    /// Drawn after the title. A session that runs has none, since its verdict changes with each edit.
    pub verdict: Option<VerdictChip>,
    /// A warning to draw under the title: another session that is at work has changed the same file.
    pub overlap: Option<String>,
    pub session: String,
    pub is_unread: bool,
    pub is_starred: bool,
    /// A command has none, and nor has a session that runs or waits.
    pub age: Option<Age>,
}

/// How long ago a session was last active.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Age {
    pub since: Millis,
    /// `5m`. The page counts from `since` by itself, as it does for a wait.
    #[serde(skip)]
    pub label: String,
}

/// How much a member needs the user's attention, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Attention {
    None,
    /// It has been unread for long. Of several such, the one that was active last comes first.
    LongUnread(Option<Millis>),
    Unread,
    Running,
    Blocked,
}

/// One title, which may stand for several members.
struct TitleLine<'m> {
    /// The first member's text.
    text: &'m str,
    /// The member whose status it shows, and whose session it opens.
    member: &'m Member,
    /// True if the session on screen has this title.
    is_viewed: bool,
}

/// How long a session has waited for the user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct WaitTime {
    pub since: Millis,
    /// `waiting 3m`, or nothing in the first second. The page counts from `since` by itself, so that
    /// it need not be sent the sidebar again whenever this changes.
    #[serde(skip)]
    pub label: Option<String>,
}

/// The part of a card that lists one kind of value. It has every distinct value, and those that
/// are shown come first.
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
    /// True if a member waits for the user, whether or not its line is shown.
    pub needs_user: bool,
}

impl Title {
    /// True if it has a warning, without which its status mark would mislead.
    pub fn has_warning(&self) -> bool {
        let is_bad =
            |chip: &VerdictChip| matches!(chip.verdict, WorkVerdict::Failed | WorkVerdict::Stale);
        self.overlap.is_some() || self.verdict.as_ref().is_some_and(is_bad)
    }
}

impl Member {
    fn attention(&self) -> Attention {
        if self.status == Some(Status::Blocked) && !self.waits_for_other {
            Attention::Blocked
        } else if self.status.is_some_and(Status::is_open) {
            Attention::Running
        } else if !self.is_unread {
            Attention::None
        } else if self.is_recent {
            Attention::Unread
        } else {
            Attention::LongUnread(self.age.as_ref().map(|age| age.since))
        }
    }

    fn as_title(&self, text: &str) -> Title {
        Title {
            text: text.to_owned(),
            owner: self.owner.clone(),
            status: self.status,
            wait: self.wait.clone(),
            verdict: self.verdict.clone(),
            overlap: self.overlap.clone(),
            session: self.session.clone(),
            is_unread: self.is_unread,
            is_starred: self.is_starred,
            age: self.age.clone(),
        }
    }
}

impl<'m> TitleLine<'m> {
    /// Takes in a later member that has the same title.
    fn merge(&mut self, later: &'m Member) {
        self.is_viewed |= later.is_viewed;
        // A command is still going on, so it gives way only to a session that waits.
        let gives_way = if self.member.kind == MemberKind::Command {
            later.attention() == Attention::Blocked
        } else {
            (later.attention(), later.is_viewed) > (self.member.attention(), self.member.is_viewed)
        };
        if gives_way {
            self.member = later;
        }
    }

    /// Of two lines, the one with the greater claim is shown.
    fn claim(&self) -> (bool, Attention) {
        (self.is_viewed, self.member.attention())
    }
}

impl<T> Region<T> {
    pub fn shown(&self) -> &[T] {
        &self.0[..self.0.len().min(MAX_SHOWN_VALUES)]
    }

    /// `+ 2 more`, if any are hidden.
    pub fn more(&self, words: &Words) -> Option<String> {
        (self.0.len() > MAX_SHOWN_VALUES)
            .then(|| words.counted("workspace.more", self.0.len() - MAX_SHOWN_VALUES))
    }
}

impl WorkspaceCard {
    /// `members` are in the order in which they started.
    pub fn new(name: Option<&str>, members: &[Member], home: &str) -> Self {
        let directories = members.iter().map(|member| paths::from_home(&member.directory, home));
        let mut kinds: Vec<MemberKind> = members.iter().map(|member| member.kind).collect();
        kinds.dedup();
        kinds.truncate(2);
        Self {
            name: name.filter(|name| !name.trim().is_empty()).map(str::to_owned),
            titles: Region(titles(members)),
            directories: Region(distinct(directories, |directory| text::one_line(directory))),
            branches: Region(branches(members)),
            kinds,
            needs_user: members.iter().any(|member| member.attention() == Attention::Blocked),
        }
    }

    /// True if titles with no status keep room for a status mark, so that all the texts align.
    pub fn has_slots(&self) -> bool {
        self.titles.shown().iter().any(|title| title.status.is_some())
    }

    /// True if the filter keeps the card. It looks at hidden values too, and never at a status.
    pub fn matches(&self, query: &str) -> bool {
        if query.is_empty() {
            return true;
        }
        let query = query.to_lowercase();
        let has_query = |text: &str| {
            let text = text.to_lowercase();
            // Counts are written with a true minus sign, which people type as a hyphen.
            text.contains(&query) || text.replace('−', "-").contains(&query)
        };
        let branch_has_query = |branch: &Branch| {
            has_query(&branch.name)
                || branch.changes.is_some_and(|counts| has_query(&counts.to_string()))
                || branch.pull_request.as_ref().is_some_and(|request| has_query(&request.label))
        };
        self.name.as_deref().is_some_and(has_query)
            || self.titles.0.iter().any(|title| {
                has_query(&title.text) || title.owner.as_deref().is_some_and(has_query)
            })
            || self.directories.0.iter().any(|directory| has_query(directory))
            || self.branches.0.iter().any(branch_has_query)
    }
}

impl PullRequest {
    /// The pull request at a web address that ends in its number.
    pub fn at(address: &str) -> Option<Self> {
        let url = url::Url::parse(address).ok()?;
        if !matches!(url.scheme(), "http" | "https") {
            return None;
        }
        let number: u64 = paths::name(url.path()).parse().ok()?;
        Some(Self { label: format!("#{number}"), url: url.into() })
    }
}

/// Each distinct title. Those that are shown come first.
fn titles(members: &[Member]) -> Vec<Title> {
    let mut lines = merged_titles(members);
    // Sessions, which have a status, come before background commands.
    lines.sort_by_key(|line| line.member.status.is_none());
    let mut shown: Vec<usize> = (0..lines.len().min(MAX_SHOWN_VALUES)).collect();
    for later in shown.len()..lines.len() {
        if let Some(weakest) =
            shown.iter_mut().min_by_key(|index| (lines[**index].claim(), **index))
            && lines[*weakest].claim() < lines[later].claim()
        {
            *weakest = later;
        }
    }
    let mut order: Vec<usize> = (0..lines.len()).collect();
    order.sort_by_key(|index| !shown.contains(index));
    order.into_iter().map(|index| lines[index].member.as_title(lines[index].text)).collect()
}

fn merged_titles(members: &[Member]) -> Vec<TitleLine<'_>> {
    let mut lines: Vec<TitleLine<'_>> = Vec::new();
    let mut index_by_key = FxHashMap::default();
    for member in members {
        let text = text::one_line(&member.title);
        if text.is_empty() {
            continue;
        }
        // A warning is not hidden behind another session that has the same title.
        let warned_session = member.as_title(&text).has_warning().then_some(&member.session);
        let index =
            *index_by_key.entry((text, &member.owner, warned_session)).or_insert(lines.len());
        match lines.get_mut(index) {
            Some(line) => line.merge(member),
            None => {
                lines.push(TitleLine { text: &member.title, member, is_viewed: member.is_viewed })
            }
        }
    }
    lines
}

/// The first of each set of values with the same key. One whose key is empty is dropped.
fn distinct<T>(values: impl Iterator<Item = T>, key: impl Fn(&T) -> String) -> Vec<T> {
    let mut seen = FxHashSet::default();
    let mut kept = Vec::new();
    for value in values {
        let key = key(&value);
        if !key.is_empty() && seen.insert(key) {
            kept.push(value);
        }
    }
    kept
}

/// Each branch once. Changes and a pull request belong to the branch, so they are taken from
/// whichever member on it knows of them.
fn branches(members: &[Member]) -> Vec<Branch> {
    let mut merged: Vec<Branch> = Vec::new();
    for branch in members.iter().filter_map(|member| member.branch.as_ref()) {
        let is_same = |known: &&mut Branch| {
            known.repository == branch.repository && known.name == branch.name
        };
        let Some(known) = merged.iter_mut().find(is_same) else {
            merged.push(branch.clone());
            continue;
        };
        known.changes = known.changes.or(branch.changes);
        if known.pull_request.is_none() {
            known.pull_request.clone_from(&branch.pull_request);
        }
    }
    merged
}
