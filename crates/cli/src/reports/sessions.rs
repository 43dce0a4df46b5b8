//! The JSON of `list` and `digest`.

use std::collections::{BTreeSet, HashMap};

use schemars::JsonSchema;
use serde::Serialize;
use tooltrail_core::Dollars;
use tooltrail_core::digest::{Digest, DigestSession};
use tooltrail_core::other_machine::AbsentMachine;
use tooltrail_core::review::WorkVerdict;
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::state::Status;
use tooltrail_core::usage::Totals;
use tooltrail_core::words::Words;
use tooltrail_service::SessionList;

use super::machines::names_of;
use super::time::Time;

/// What `tooltrail list --json` prints.
#[derive(Serialize, JsonSchema)]
pub struct ListReport<'a> {
    version: u32,
    /// The newest comes first.
    sessions: Vec<ListedSession<'a>>,
    /// `--limit` left sessions out.
    more: bool,
    /// The other machines that were offline. It is left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    offline: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct ListedSession<'a> {
    /// What `show` takes.
    id: &'a str,
    /// `claude`, `codex` and so on.
    agent: &'static str,
    /// Its name, or else the first line of its first prompt.
    title: String,
    /// The folder that it started in.
    cwd: Option<&'a str>,
    /// The name of the computer that has its transcript.
    machine: Option<&'a str>,
    status: Option<Status>,
    /// It is null if no code changed and no check ran.
    verdict: Option<WorkVerdict>,
    /// What it cost with its sub-agents, apart from the `unpriced` models.
    cost: Option<Dollars>,
    /// Some of the cost is an estimate at API prices.
    estimated: bool,
    /// More was spent than the cost says.
    partial: bool,
    /// The models whose tokens have no cost, since no price is known for them.
    unpriced: BTreeSet<String>,
    /// Its last turn failed because a limit of the user's plan was reached.
    stopped_at_limit: bool,
    /// Its agent has deleted it, and it is read from the archive.
    archived: bool,
    starred: bool,
    hidden: bool,
    /// Where its agent wrote its transcript.
    path: &'a str,
    /// When it was last active.
    updated: Time,
}

/// What `tooltrail digest --json` prints.
#[derive(Serialize, JsonSchema)]
pub struct DigestReport<'a> {
    version: u32,
    sessions: Vec<DigestedSession<'a>>,
    /// `--limit` left sessions out.
    more: bool,
    /// The other machines that were offline. It is left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    offline: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct DigestedSession<'a> {
    #[serde(flatten)]
    listed: ListedSession<'a>,
    /// Its workspace's folder. On another machine it is given as in `devbox:~/shop`.
    project: &'a str,
    /// The start of the latest request.
    request: Option<&'a str>,
    /// The start of the last reply or error since that request.
    last_words: Option<&'a str>,
    changes: ChangeCounts,
    /// What it waits for.
    asks: Vec<Ask<'a>>,
    waiting_since: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
struct ChangeCounts {
    files: usize,
    /// The lines added. It is null if none are known.
    added: Option<u64>,
    removed: Option<u64>,
    /// There may be more.
    partial: bool,
}

#[derive(Serialize, JsonSchema)]
struct Ask<'a> {
    /// Words for people.
    label: &'a str,
    text: &'a str,
}

/// What a session's JSON needs besides its summary.
pub struct SessionContext<'a> {
    /// By the session's id.
    pub usage: &'a HashMap<String, Totals>,
    /// The name of this machine.
    pub machine: Option<&'a str>,
    pub absent: &'a [AbsentMachine],
    pub words: &'a Words,
}

impl<'a> SessionContext<'a> {
    pub fn list(&self, sessions: &[&'a SessionSummary], more: bool) -> ListReport<'a> {
        let sessions = sessions.iter().map(|session| self.listed(session)).collect();
        ListReport { version: 1, sessions, more, offline: names_of(self.absent) }
    }

    pub fn digest(&self, digest: &'a Digest, list: &'a SessionList) -> DigestReport<'a> {
        let mut sessions = Vec::new();
        for session in digest.sessions() {
            if let Some(summary) = list.get(&session.row.id) {
                sessions.push(self.digested(session, summary));
            }
        }
        DigestReport {
            version: 1,
            sessions,
            more: digest.more.is_some(),
            offline: names_of(self.absent),
        }
    }

    fn listed(&self, session: &'a SessionSummary) -> ListedSession<'a> {
        let transcript = &session.transcript;
        let usage = self.usage.get(&session.id);
        ListedSession {
            id: &session.id,
            agent: transcript.agent.key(),
            title: transcript.title_in(self.words),
            cwd: transcript.cwd.as_deref(),
            machine: session.machine_name().or(self.machine),
            status: transcript.status,
            verdict: session.verdict(),
            cost: usage.and_then(|totals| totals.cost).map(Dollars::rounded),
            estimated: usage.is_some_and(|totals| totals.is_estimate),
            partial: usage.is_some_and(Totals::is_partial),
            unpriced: usage.map(|totals| totals.unpriced.clone()).unwrap_or_default(),
            stopped_at_limit: transcript.has_stopped_at_limit,
            archived: transcript.is_archived,
            starred: session.is_starred,
            hidden: session.is_hidden,
            path: &session.path,
            updated: session.updated.into(),
        }
    }

    fn digested(
        &self,
        session: &'a DigestSession,
        summary: &'a SessionSummary,
    ) -> DigestedSession<'a> {
        let transcript = &summary.transcript;
        let tally = &transcript.changes;
        let lines =
            if tally.file_count() == 0 { Some(Default::default()) } else { tally.known_lines() };
        DigestedSession {
            listed: self.listed(summary),
            project: &summary.workspace,
            request: transcript.exchange.request.as_deref(),
            last_words: transcript.exchange.last_words.as_deref(),
            changes: ChangeCounts {
                files: tally.file_count(),
                added: lines.map(|counts| counts.added),
                removed: lines.map(|counts| counts.removed),
                partial: tally.may_have_more_files || tally.has_unknown_lines(),
            },
            asks: session
                .asks
                .iter()
                .map(|ask| Ask { label: &ask.label, text: &ask.text })
                .collect(),
            waiting_since: transcript.waiting_since.map(Time::from),
        }
    }
}
