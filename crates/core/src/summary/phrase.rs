//! The words for all of a group's acts of one kind, such as `read 3 files`.

use rustc_hash::FxHashSet;

use crate::classify::{Act, Bucket};
use crate::words::Words;
use crate::{paths, text};

const MAX_PATTERN_CHARS: usize = 24;

pub struct Phrase<'a> {
    bucket: Bucket,
    /// The target of each act, if it has one.
    pub targets: Vec<Option<&'a str>>,
    pub running: Option<Running<'a>>,
}

/// An act that has not ended.
pub struct Running<'a> {
    pub target: Option<&'a str>,
}

/// What a bucket's number counts.
enum Counting {
    Calls,
    /// Distinct targets, and each call that has none.
    Targets,
    /// Distinct targets alone.
    NamedTargets,
}

impl<'a> Phrase<'a> {
    pub fn find_or_add(phrases: &mut Vec<Self>, bucket: Bucket) -> &mut Self {
        let index =
            phrases.iter().position(|phrase| phrase.bucket == bucket).unwrap_or(phrases.len());
        if index == phrases.len() {
            phrases.push(Self { bucket, targets: Vec::new(), running: None });
        }
        &mut phrases[index]
    }

    /// A phrase for one act that has not ended.
    pub fn in_progress(act: &'a Act) -> Self {
        let running = Some(Running { target: act.target() });
        Self { bucket: act.bucket(), targets: Vec::new(), running }
    }

    /// The phrase in the past form, from the most specific message that its bucket has.
    pub fn past(&self, words: &Words) -> String {
        let (key, counting) = wording(self.bucket);
        let distinct = self.distinct_targets();
        let calls = self.targets.len();
        let count = match counting {
            Counting::Calls => calls,
            Counting::Targets => {
                distinct.len() + self.targets.iter().filter(|target| target.is_none()).count()
            }
            Counting::NamedTargets => distinct.len().max(1),
        };
        let is_unknown_tool = self.bucket == Bucket::Other;
        let specific = match *distinct.as_slice() {
            [tool] if is_unknown_tool && count == 1 && calls > 1 => {
                words.find("other.repeated", &[("x", tool.into()), ("n", calls.into())])
            }
            [first, second] if is_unknown_tool && count == 2 => {
                words.find("other.two", &[("x", first.into()), ("y", second.into())])
            }
            [target] if count == 1 => {
                words.find(&format!("{key}.one"), &[("x", self.shortened(target).into())])
            }
            _ if count == 1 => None,
            _ => words.find(&format!("{key}.many"), &[("n", count.into())]),
        };
        specific.unwrap_or_else(|| words.say(&format!("{key}.any")))
    }

    /// The phrase in the present form, which names only the target of the act that runs.
    pub fn present(&self, words: &Words) -> String {
        let (key, _) = wording(self.bucket);
        if let Some(Running { target: Some(target) }) = self.running
            && let Some(phrase) =
                words.find(&format!("{key}.now"), &[("x", self.shortened(target).into())])
        {
            return phrase;
        }
        words.say(&format!("{key}.now-any"))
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

    fn shortened(&self, target: &str) -> String {
        match self.bucket {
            Bucket::Read | Bucket::Create | Bucket::Edit | Bucket::Delete | Bucket::Publish => {
                paths::name(target).to_owned()
            }
            Bucket::Search => {
                format!("\"{}\"", text::first(&text::one_line(target), MAX_PATTERN_CHARS))
            }
            Bucket::Fetch => text::host(target),
            _ => text::one_line(target),
        }
    }
}

/// A bucket's message, and what it counts.
fn wording(bucket: Bucket) -> (&'static str, Counting) {
    match bucket {
        Bucket::Command => ("command", Counting::Calls),
        Bucket::Read => ("read", Counting::Targets),
        Bucket::Create => ("create", Counting::Targets),
        Bucket::Edit => ("edit", Counting::Targets),
        Bucket::Delete => ("delete", Counting::Targets),
        Bucket::List => ("list", Counting::Calls),
        Bucket::Search => ("search", Counting::Calls),
        Bucket::WebSearch => ("web-search", Counting::Calls),
        Bucket::Fetch => ("fetch", Counting::Targets),
        Bucket::Browser => ("browser", Counting::Calls),
        Bucket::Computer => ("computer", Counting::NamedTargets),
        Bucket::Agent => ("agent", Counting::Calls),
        Bucket::AgentWait => ("agent-wait", Counting::Calls),
        Bucket::AgentMessage => ("agent-message", Counting::Calls),
        Bucket::AgentClose => ("agent-close", Counting::Calls),
        Bucket::Todo => ("todo", Counting::Calls),
        Bucket::TodoCheck => ("todo-check", Counting::Calls),
        Bucket::Plan => ("plan", Counting::Calls),
        Bucket::PlanMode => ("plan-mode", Counting::Calls),
        Bucket::Ask => ("ask", Counting::Calls),
        Bucket::Skill => ("skill", Counting::Targets),
        Bucket::Memory => ("memory", Counting::Calls),
        Bucket::ImageMake => ("image-make", Counting::Calls),
        Bucket::ImageView => ("image-view", Counting::Calls),
        Bucket::Publish => ("publish", Counting::Targets),
        Bucket::ToolSearch => ("tool-search", Counting::Calls),
        Bucket::Script => ("script", Counting::Calls),
        Bucket::Wait => ("wait", Counting::Calls),
        Bucket::Other => ("other", Counting::Targets),
    }
}
