//! The words for all of a group's acts of one kind, such as `read 3 files`.

use rustc_hash::FxHashSet;

use crate::classify::ActKind;
use crate::words::Words;
use crate::{paths, text};

const MAX_PATTERN_CHARS: usize = 24;

pub struct Phrase<'a> {
    kind: ActKind,
    /// The target of each act, if it has one.
    pub targets: Vec<Option<&'a str>>,
    pub running: Option<Running<'a>>,
    pub waiting: Option<Waiting<'a>>,
}

/// What waits for the user, with its target or its name.
pub enum Waiting<'a> {
    Act(Option<&'a str>),
    /// A sub-agent that has started, and one of whose calls waits.
    SubAgent(Option<&'a str>),
}

/// An act that has not ended.
pub struct Running<'a> {
    pub target: Option<&'a str>,
}

/// The form of the verb for an act that has not been done.
#[derive(Clone, Copy)]
pub enum Form {
    /// `editing a.rs`
    Present,
    /// `edit a.rs`
    Base,
}

/// What the number in a phrase counts.
enum Counting {
    Calls,
    /// Distinct targets, and each call that has none.
    Targets,
    /// Distinct targets alone.
    NamedTargets,
}

impl<'a> Phrase<'a> {
    pub fn find_or_add(phrases: &mut Vec<Self>, kind: ActKind) -> &mut Self {
        let index = phrases.iter().position(|phrase| phrase.kind == kind).unwrap_or(phrases.len());
        if index == phrases.len() {
            phrases.push(Self { kind, targets: Vec::new(), running: None, waiting: None });
        }
        &mut phrases[index]
    }

    /// The phrase in the past form, from the most specific message that its kind of act has.
    pub fn past(&self, words: &Words) -> String {
        let (key, counting) = wording(self.kind);
        let distinct = self.distinct_targets();
        let calls = self.targets.len();
        let count = match counting {
            Counting::Calls => calls,
            Counting::Targets => {
                distinct.len() + self.targets.iter().filter(|target| target.is_none()).count()
            }
            Counting::NamedTargets => distinct.len().max(1),
        };
        let is_unknown_tool = self.kind == ActKind::Other;
        let all_have_patterns = self.kind == ActKind::Search && !self.targets.contains(&None);
        let specific = match *distinct.as_slice() {
            [tool] if is_unknown_tool && count == 1 && calls > 1 => {
                words.find("other.repeated", &[("x", tool.into()), ("n", calls.into())])
            }
            [first, second] if is_unknown_tool && count == 2 => {
                words.find("other.two", &[("x", first.into()), ("y", second.into())])
            }
            [target] if count == 1 || all_have_patterns => {
                words.find(&format!("{key}.one"), &[("x", shortened(self.kind, target).into())])
            }
            _ if count == 1 => None,
            _ => words.find(&format!("{key}.many"), &[("n", count.into())]),
        };
        specific.unwrap_or_else(|| words.say(&format!("{key}.any")))
    }

    /// The phrase in the present form, which names only the target of the act that runs. Returns
    /// `None` if no act runs.
    pub fn present(&self, words: &Words) -> Option<String> {
        let running = self.running.as_ref()?;
        Some(of_act(self.kind, running.target, Form::Present, words))
    }

    /// The phrase for what waits for the user. Returns `None` if nothing does.
    pub fn awaiting(&self, words: &Words) -> Option<String> {
        Some(match *self.waiting.as_ref()? {
            Waiting::Act(_) if self.kind == ActKind::Ask => words.say("waiting.ask"),
            Waiting::Act(_) if self.kind == ActKind::Plan => words.say("waiting.plan"),
            Waiting::Act(target) => {
                words.named("waiting.to", &of_act(self.kind, target, Form::Base, words))
            }
            Waiting::SubAgent(Some(name)) => words.named("waiting.agent", &text::one_line(name)),
            Waiting::SubAgent(None) => words.say("waiting.agent-any"),
        })
    }

    /// Each target once, in the order of their first acts.
    fn distinct_targets(&self) -> Vec<&'a str> {
        let mut seen = FxHashSet::default();
        let mut distinct = Vec::new();
        for &target in self.targets.iter().flatten() {
            if seen.insert(target) {
                distinct.push(target);
            }
        }
        distinct
    }
}

/// The words for one act that has not been done.
pub fn of_act(kind: ActKind, target: Option<&str>, form: Form, words: &Words) -> String {
    let (message, _) = wording(kind);
    let key = match form {
        Form::Present => format!("{message}.now"),
        Form::Base => format!("{message}.base"),
    };
    if let Some(target) = target
        && let Some(phrase) = words.find(&key, &[("x", shortened(kind, target).into())])
    {
        return phrase;
    }
    words.say(&format!("{key}-any"))
}

fn shortened(kind: ActKind, target: &str) -> String {
    match kind {
        ActKind::Read | ActKind::Create | ActKind::Edit | ActKind::Delete | ActKind::Publish => {
            paths::name(target).to_owned()
        }
        ActKind::Search => {
            format!("\"{}\"", text::first(&text::one_line(target), MAX_PATTERN_CHARS))
        }
        ActKind::Fetch => text::host(target),
        _ => text::one_line(target),
    }
}

/// The message for a kind of act, and what it counts.
fn wording(kind: ActKind) -> (&'static str, Counting) {
    match kind {
        ActKind::Command => ("command", Counting::Calls),
        ActKind::Read => ("read", Counting::Targets),
        ActKind::Create => ("create", Counting::Targets),
        ActKind::Edit => ("edit", Counting::Targets),
        ActKind::Delete => ("delete", Counting::Targets),
        ActKind::List => ("list", Counting::Calls),
        ActKind::Search => ("search", Counting::Calls),
        ActKind::WebSearch => ("web-search", Counting::Calls),
        ActKind::Fetch => ("fetch", Counting::Targets),
        ActKind::Browser => ("browser", Counting::Calls),
        ActKind::Computer => ("computer", Counting::NamedTargets),
        ActKind::Agent => ("agent", Counting::Calls),
        ActKind::AgentWait => ("agent-wait", Counting::Calls),
        ActKind::AgentMessage => ("agent-message", Counting::Calls),
        ActKind::AgentClose => ("agent-close", Counting::Calls),
        ActKind::Todo => ("todo", Counting::Calls),
        ActKind::TodoCheck => ("todo-check", Counting::Calls),
        ActKind::Plan => ("plan", Counting::Calls),
        ActKind::PlanMode => ("plan-mode", Counting::Calls),
        ActKind::Ask => ("ask", Counting::Calls),
        ActKind::Skill => ("skill", Counting::Targets),
        ActKind::Memory => ("memory", Counting::Calls),
        ActKind::ImageMake => ("image-make", Counting::Calls),
        ActKind::ImageView => ("image-view", Counting::Calls),
        ActKind::Publish => ("publish", Counting::Targets),
        ActKind::ToolSearch => ("tool-search", Counting::Calls),
        ActKind::Script => ("script", Counting::Calls),
        ActKind::Wait => ("wait", Counting::Calls),
        ActKind::Worded(message) => (message, Counting::Calls),
        ActKind::Other => ("other", Counting::Targets),
    }
}
