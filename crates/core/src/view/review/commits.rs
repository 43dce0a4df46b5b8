//! Tells which commits were made, which were replaced or pushed, and of pull requests.

use super::model::{Fact, ReviewLine, ReviewedCommit, Tone};
use super::timeline::Timeline;
use crate::review::GitEvent;
use crate::session::CallId;
use crate::text;
use crate::view::Viewer;
use crate::words::Words;

/// Earlier commits are only counted.
const MAX_COMMITS_SHOWN: usize = 6;
const MAX_SUBJECT_CHARS: usize = 72;

pub struct GitReview {
    pub commits: Vec<ReviewedCommit>,
    pub lines: Vec<ReviewLine>,
}

/// A commit, with the branch that it was made on.
type OnBranch<'s> = (ReviewedCommit, Option<&'s str>);

pub fn review(viewer: &Viewer<'_>, timeline: &Timeline<'_>) -> GitReview {
    let words = viewer.words;
    let mut commits: Vec<OnBranch<'_>> = Vec::new();
    let mut other_facts: Vec<Fact> = Vec::new();
    for &(call, findings) in &timeline.findings {
        for event in &findings.git {
            if let Some(fact) = apply(event, call, &mut commits, words) {
                other_facts.retain(|earlier| earlier.text != fact.text);
                other_facts.push(fact);
            }
        }
    }
    let commits: Vec<ReviewedCommit> = commits.into_iter().map(|(commit, _)| commit).collect();
    let left_out = commits.len().saturating_sub(MAX_COMMITS_SHOWN);
    let mut lines = Vec::new();
    if left_out > 0 {
        lines.push(vec![Fact::plain(words.counted("review.earlier-commits", left_out))]);
    }
    lines.extend(commits[left_out..].iter().map(|commit| commit_line(commit, words)));
    lines.extend(other_facts.into_iter().map(|fact| vec![fact]));
    GitReview { commits, lines }
}

/// Returns a fact for an event that no commit's own line will tell of.
fn apply<'s>(
    event: &'s GitEvent,
    call: CallId,
    commits: &mut Vec<OnBranch<'s>>,
    words: &Words,
) -> Option<Fact> {
    match event {
        GitEvent::Commit(commit) => {
            if commit.amends {
                replace_last(commits, 1);
            }
            let reviewed = ReviewedCommit {
                id: commit.id.clone(),
                subject: commit.subject.clone(),
                is_pushed: false,
                is_replaced: false,
                folder: commit.folder.clone(),
                call,
            };
            commits.push((reviewed, commit.branch.as_deref()));
        }
        GitEvent::ResetBy(count) => replace_last(commits, *count),
        GitEvent::ResetTo(target) => {
            let is_target = |id: &String| id.starts_with(target) || target.starts_with(id);
            let kept =
                commits.iter().rposition(|(commit, _)| commit.id.as_ref().is_some_and(is_target));
            // A commit that the session did not make is taken to be older than all that it did.
            for (commit, _) in &mut commits[kept.map_or(0, |index| index + 1)..] {
                commit.is_replaced = true;
            }
        }
        GitEvent::Push { branch } => {
            let mut has_pushed_own = false;
            for (commit, made_on) in commits {
                let is_other_branch = branch.as_deref().zip(*made_on).is_some_and(|(a, b)| a != b);
                if !commit.is_replaced && !is_other_branch {
                    commit.is_pushed = true;
                    has_pushed_own = true;
                }
            }
            if !has_pushed_own {
                let text = match branch {
                    Some(branch) => words.named("review.pushed-branch", branch),
                    None => words.say("review.pushed"),
                };
                return Some(Fact::of_call(text, Tone::Plain, call));
            }
        }
        GitEvent::PullRequest(url) => {
            return Some(Fact::of_call(words.named("review.pull-request", url), Tone::Plain, call));
        }
    }
    None
}

fn replace_last(commits: &mut [OnBranch<'_>], count: usize) {
    let current = commits.iter_mut().rev().filter(|(commit, _)| !commit.is_replaced);
    for (commit, _) in current.take(count) {
        commit.is_replaced = true;
    }
}

/// `077a6a4 Fix discount, not pushed`.
fn commit_line(commit: &ReviewedCommit, words: &Words) -> ReviewLine {
    let mut line = ReviewLine::new();
    if let Some(id) = &commit.id {
        line.extend([Fact::code(id.clone(), commit.call), Fact::plain(" ")]);
    }
    let subject = match commit.subject.as_str() {
        "" => words.say("review.a-commit"),
        subject => text::cut_to(subject, MAX_SUBJECT_CHARS),
    };
    line.push(Fact::of_call(subject, Tone::Plain, commit.call));
    let state = if commit.is_replaced {
        "review.replaced"
    } else if commit.is_pushed {
        "review.pushed"
    } else {
        "review.not-pushed"
    };
    line.push(Fact::plain(words.say("review.comma") + &words.say(state)));
    line
}
