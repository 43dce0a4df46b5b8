//! Joins a group's phrases into one line, such as `Read 2 files, running a command…`.

use super::group::{Group, SubAgent};
use super::phrase::{self, Form, Phrase, Running, Waiting};
use crate::classify::{Act, ActKind};
use crate::state::{CallState, Status};
use crate::text;
use crate::words::Words;

/// The order in which sub-agents are counted.
const STATUS_ORDER: [Status; 6] = [
    Status::Success,
    Status::Running,
    Status::Blocked,
    Status::Error,
    Status::Cancelled,
    Status::Interrupted,
];

/// What a call does or was to do, act by act and with no capital: `editing a.rs, creating b.rs`.
pub fn of_acts(acts: &[Act], form: Form, words: &Words) -> String {
    let parts: Vec<String> =
        acts.iter().map(|act| phrase::of_act(act.kind(), act.target(), form, words)).collect();
    parts.join(&words.say("group.comma"))
}

pub fn of_group(group: &Group<'_>, words: &Words) -> String {
    let phrases = phrases(group);
    if phrases.is_empty() {
        let key = if !group.has_thinking {
            "group.empty"
        } else if group.live {
            "group.thinking"
        } else {
            "group.thought"
        };
        return words.say(key);
    }
    let mut finished = Vec::new();
    let mut unfinished = Vec::new();
    let mut waiting = Vec::new();
    for phrase in &phrases {
        if let Some(awaiting) = phrase.awaiting(words) {
            waiting.push(awaiting);
        } else if let Some(present) = phrase.present(words) {
            unfinished.push(present);
        } else {
            finished.push(phrase.past(words));
        }
    }
    let ellipsis = if unfinished.is_empty() { "" } else { "…" };
    let parts = [finished, unfinished, waiting].concat();
    let label = text::capitalised(&parts.join(&words.say("group.comma"))) + ellipsis;
    let statuses = agent_statuses(&group.agents, words);
    if statuses.is_empty() { label } else { format!("{label} · {statuses}") }
}

/// One phrase for each kind of act, in the order in which the kinds first occur.
fn phrases<'a>(group: &Group<'a>) -> Vec<Phrase<'a>> {
    let mut phrases = Vec::new();
    for call in &group.calls {
        for act in call.acts {
            let kind = match act.change() {
                Some(change) => group.op_of(change).into(),
                None => act.kind(),
            };
            let phrase = Phrase::find_or_add(&mut phrases, kind);
            phrase.targets.push(act.target());
            if call.state == CallState::Waiting {
                phrase.waiting.get_or_insert(Waiting::Act(act.target()));
            } else if group.live && call.state.is_open() {
                phrase.running = Some(Running { target: act.target() });
            }
        }
    }
    if !group.agents.is_empty() {
        let phrase = Phrase::find_or_add(&mut phrases, ActKind::Agent);
        if group.agents.len() >= phrase.targets.len() {
            phrase.targets = group.agents.iter().map(|agent| agent.name).collect();
        }
        // A single sub-agent is shown as running even if its group is not live.
        if let [only] = group.agents.as_slice()
            && only.status.is_some_and(Status::is_open)
        {
            phrase.running = Some(Running { target: only.name });
        }
        let is_blocked = |agent: &&SubAgent<'_>| agent.status == Some(Status::Blocked);
        if let Some(blocked) = group.agents.iter().find(is_blocked) {
            phrase.waiting.get_or_insert(Waiting::SubAgent(blocked.name));
        }
    }
    phrases
}

/// How the sub-agents stand, such as `2 done, 1 running`. It is empty for a single one that runs.
fn agent_statuses(agents: &[SubAgent<'_>], words: &Words) -> String {
    if let [only] = agents {
        return match only.status {
            Some(status) if !status.is_open() => words.say(&format!("lone-agent.{}", status.key())),
            _ => String::new(),
        };
    }
    let mut line = String::new();
    for status in STATUS_ORDER {
        let count = agents.iter().filter(|agent| agent.status == Some(status)).count();
        if count == 0 {
            continue;
        }
        if !line.is_empty() {
            line += &words.say("group.comma");
        }
        line += &words.counted(&format!("agents.{}", status.key()), count);
    }
    line
}
