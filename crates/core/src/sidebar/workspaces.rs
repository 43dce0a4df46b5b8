//! Sorts sessions into workspaces, and finds each one's members.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Overview, SessionSummary};
use crate::event::Millis;
use crate::state::Status;
use crate::workspace::{Branch, Member, MemberKind, PullRequest, WorkspaceCard};

/// A session that is not known to be open is a member for this long after its last activity.
const CURRENT_FOR: Millis = 30 * 60 * 1000;

pub struct Workspace<'w> {
    /// Its folder: for a repository, the main worktree.
    pub key: &'w str,
    /// All of them, newest first.
    pub sessions: Vec<&'w SessionSummary>,
    /// Those that are members, in the order in which they started.
    current: Vec<&'w SessionSummary>,
}

impl<'w> Overview<'w> {
    /// Every workspace, closed ones too. They are in the user's order, after any that are new to it.
    pub fn workspaces(&self) -> Vec<Workspace<'w>> {
        let (mut all, mut places) = (Vec::new(), FxHashMap::default());
        for session in self.sessions {
            let place = *places.entry(&*session.workspace).or_insert(all.len());
            if place == all.len() {
                all.push(Workspace {
                    key: &session.workspace,
                    sessions: Vec::new(),
                    current: Vec::new(),
                });
            }
            all[place].sessions.push(session);
        }
        for Workspace { sessions, current, .. } in &mut all {
            current.extend(sessions.iter().filter(|session| self.is_current(session)));
            if current.is_empty() {
                current.push(
                    sessions
                        .iter()
                        .find(|session| session.transcript.has_work)
                        .unwrap_or(&sessions[0]),
                );
            }
            current.reverse();
            current.sort_by_key(|session| session.started());
        }
        let order: FxHashMap<&str, usize> =
            self.choices.order.iter().map(String::as_str).zip(0..).collect();
        all.sort_by_key(|workspace| order.get(workspace.key));
        all
    }

    fn is_current(&self, session: &SessionSummary) -> bool {
        session.is_open || (session.transcript.has_work && self.now - session.updated < CURRENT_FOR)
    }

    /// Its sessions and their background commands, in the order in which they started.
    pub fn members(&self, workspace: &Workspace<'w>) -> Vec<(&'w SessionSummary, Member)> {
        let mut members = Vec::new();
        for &session in &workspace.current {
            let own = self.member(workspace, session);
            let commands: Vec<_> = session
                .commands
                .iter()
                .map(|command| Member {
                    kind: MemberKind::Command,
                    session: session.id.clone(),
                    title: command.command.clone(),
                    status: None,
                    is_unread: false,
                    directory: command.directory.clone(),
                    branch: self.branch(workspace, session, &command.directory),
                })
                .collect();
            members.push((session.started(), session, own));
            let starts =
                session.commands.iter().map(|command| command.started.unwrap_or(session.updated));
            members
                .extend(starts.zip(commands).map(|(started, command)| (started, session, command)));
        }
        members.sort_by_key(|(started, ..)| *started);
        members.into_iter().map(|(_, session, member)| (session, member)).collect()
    }

    fn member(&self, workspace: &Workspace<'w>, session: &SessionSummary) -> Member {
        let directory = session.transcript.cwd.clone().unwrap_or_default();
        Member {
            kind: MemberKind::Agent(session.transcript.agent),
            session: session.id.clone(),
            title: session.transcript.title_in(self.words),
            status: session.transcript.status,
            is_unread: self.choices.is_unread(session),
            branch: self.branch(workspace, session, &directory),
            directory,
        }
    }

    /// Any of the workspace's sessions may be the one that opened the branch's pull request.
    fn branch(
        &self,
        workspace: &Workspace<'w>,
        session: &SessionSummary,
        directory: &str,
    ) -> Option<Branch> {
        let branch = (self.branch)(directory, self.is_current(session).then_some(session.updated))?;
        let recorded = workspace
            .sessions
            .iter()
            .flat_map(|session| session.transcript.pull_requests.iter().rev());
        let mut own =
            recorded.filter(|(name, _)| *name == branch.name && branch.repository == workspace.key);
        let pull_request =
            branch.pull_request.clone().or_else(|| own.find_map(|(_, url)| PullRequest::at(url)));
        Some(Branch { pull_request, ..branch })
    }

    pub fn card(&self, workspace: &Workspace<'w>) -> WorkspaceCard {
        let members: Vec<Member> =
            self.members(workspace).into_iter().map(|(_, member)| member).collect();
        WorkspaceCard::new(
            self.choices.names.get(workspace.key).map(String::as_str),
            &members,
            self.home,
        )
    }

    /// The member that has waited longest, or the one last viewed, or else the newest.
    pub fn active(&self, workspace: &Workspace<'w>) -> &'w SessionSummary {
        let viewed =
            |session: &SessionSummary| self.choices.read.get(&session.id).map(|mark| mark.viewed);
        let by_interest = workspace.current.iter().max_by_key(|session| {
            (session.waiting_since().map(Reverse), viewed(session), session.updated)
        });
        by_interest.expect("a workspace has a member")
    }

    pub fn is_closed(&self, workspace: &Workspace<'w>) -> bool {
        let is_since = |closed: &Millis| workspace.updated() <= *closed;
        self.choices.closed.get(workspace.key).is_some_and(is_since)
    }
}

impl<'w> Workspace<'w> {
    pub fn updated(&self) -> Millis {
        self.sessions[0].updated
    }

    pub fn waiting_since(&self) -> Option<Millis> {
        self.current.iter().filter_map(|session| session.waiting_since()).min()
    }

    pub fn current(&self) -> &[&'w SessionSummary] {
        &self.current
    }
}

impl SessionSummary {
    fn started(&self) -> Millis {
        self.transcript.started.unwrap_or(self.updated)
    }

    /// A session writes nothing while it waits.
    pub(super) fn waiting_since(&self) -> Option<Millis> {
        (self.transcript.status == Some(Status::Blocked)).then_some(self.updated)
    }
}
