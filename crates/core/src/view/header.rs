//! What is said of a session as a whole.

use super::Viewer;
use crate::ask::Capabilities;
use crate::classify::shell;
use crate::event::{Notice, Tokens};
use crate::formats::Agent;
use crate::model::facts::Facts;
use crate::model::thread::Block;
use crate::state::Status;
use crate::text;

const MAX_TITLE: usize = 200;

pub struct Header<'s> {
    pub agent: Option<Agent>,
    pub agent_name: Option<&'s str>,
    pub title: String,
    /// The title is a name that the session was given, and no copy of its first prompt.
    pub is_named: bool,
    pub facts: &'s Facts,
    pub status: Option<Status>,
    pub status_label: Option<String>,
    pub usage: Option<Tokens>,
    pub usage_label: Option<String>,
    /// `41% of context`, or where the window's size is not known, `93.7k in context`.
    pub context_label: Option<String>,
    /// The time from its first record to its last.
    pub duration: Option<String>,
    /// The shell command that takes the session up again.
    pub resume: Option<String>,
    pub takes: Capabilities,
    /// It waits in its own terminal, and could be answered from here if its hooks were installed.
    pub wants_hooks: bool,
}

impl<'s> Viewer<'s> {
    pub fn header(&self) -> Header<'s> {
        let log = self.session.log(0);
        let (status, usage) = (self.status(), log.usage());
        let usage_label = usage.map(|usage| {
            let args =
                [("x", compact(usage.input_total()).into()), ("y", compact(usage.output).into())];
            self.words.with(
                if usage.input_total() == 0 { "session.tokens-out" } else { "session.tokens" },
                &args,
            )
        });
        let agent = self.session.feeds()[0].agent().ok();
        Header {
            agent,
            agent_name: self.agent_name(),
            title: self.title().unwrap_or_else(|| self.words.say("session.untitled")),
            is_named: log.facts.title.is_some(),
            facts: &log.facts,
            status,
            status_label: status.map(|status| self.status_word(status)),
            usage,
            usage_label,
            context_label: log.facts.context_used.filter(|&used| used > 0).map(|used| {
                match log.facts.context_window {
                    Some(window @ 1..) => self.words.counted(
                        "session.context-share",
                        (used.saturating_mul(100) / window).min(100) as usize,
                    ),
                    _ => self.words.named("session.context", &compact(used)),
                }
            }),
            duration: log
                .facts
                .updated
                .zip(log.facts.started)
                .and_then(|(end, start)| self.words.span(end.abs_diff(start))),
            resume: self.resume(),
            takes: self.session.asks.takes,
            wants_hooks: agent.is_some_and(|agent| agent.format().asks_through_hooks)
                && status == Some(Status::Blocked)
                && self.session.asks.all().next().is_none(),
        }
    }

    pub fn agent_name(&self) -> Option<&'s str> {
        let own = self.session.log(0).facts.agent_name.as_deref();
        own.or(self.session.feeds()[0].agent().ok().map(Agent::name))
    }

    fn resume(&self) -> Option<String> {
        let log = self.session.log(0);
        let is_plain = |id: &&str| {
            !id.starts_with('-')
                && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        let id = log.facts.id.as_deref().filter(is_plain).filter(|_| log.facts.parent.is_none())?;
        let format = self.session.feeds()[0].agent().ok()?.format();
        let command = (format.resume_command)(log)?;
        // Windows shells quote in other ways, so there the folder is left to the user.
        let folder = log.facts.cwd.as_deref().filter(|cwd| {
            cwd.starts_with('/') && !cwd.contains(|c: char| c.is_control() || c == '\\')
        });
        let enter = folder.map(|cwd| format!("cd {} && ", shell::quoted(cwd))).unwrap_or_default();
        Some(format!("{enter}{command} {id}"))
    }

    pub(super) fn title(&self) -> Option<String> {
        let log = self.session.log(0);
        let thread = &log.threads[0];
        let named = log.facts.title.as_ref().map(|(_, title)| &**title);
        let own_prompt = thread.first_prompt().map(|prompt| &*prompt.text);
        // A session can be all slash commands. One with an argument says what it was about.
        let any_request = thread.blocks.iter().filter_map(|block| match block {
            Block::Prompt(prompt) => Some(&*prompt.text),
            Block::Notice(Notice::Typed(typed)) if !typed.shell && typed.command.contains(' ') => {
                Some(&*typed.command)
            }
            Block::Notice(_) | Block::Reply { .. } | Block::Thinking(_) | Block::Call(_) => None,
        });
        let mut candidates =
            named.into_iter().chain(own_prompt).chain(any_request).map(text::first_line);
        candidates.find(|title| !title.is_empty()).map(as_title)
    }
}

/// The first line of a text, at a length that suits a title.
pub fn as_title(text: &str) -> String {
    text::cut_to(&text::one_line(text::first_line(text)), MAX_TITLE)
}

/// `950`, `12.3k`, `4.5M`.
fn compact(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        1000..999_950 => format!("{:.1}k", count as f64 / 1e3),
        _ => format!("{:.1}M", count as f64 / 1e6),
    }
}
