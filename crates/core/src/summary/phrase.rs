//! Words one bucket of a group.

use rustc_hash::FxHashSet;

use crate::classify::{Act, Bucket};
use crate::words::Words;
use crate::{paths, text};

pub struct Phrase<'a> {
    bucket: Bucket,
    /// One for each call.
    pub targets: Vec<Option<&'a str>>,
    /// The target of the call that is running, if one is.
    pub running: Option<Option<&'a str>>,
}

/// What a bucket's number counts.
enum Counting {
    Calls,
    /// Distinct targets, and each call that has none.
    Targets,
    /// Distinct targets alone.
    Named,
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

    pub fn running(act: &'a Act) -> Self {
        Self { bucket: act.bucket(), targets: Vec::new(), running: Some(act.target()) }
    }

    pub fn past(&self, words: &Words) -> String {
        let (key, counting) = wording(self.bucket);
        let mut seen = FxHashSet::default();
        let named: Vec<&str> =
            self.targets.iter().flatten().copied().filter(|name| seen.insert(*name)).collect();
        let calls = self.targets.len();
        let count = match counting {
            Counting::Calls => calls,
            Counting::Targets => {
                named.len() + self.targets.iter().filter(|target| target.is_none()).count()
            }
            Counting::Named => named.len().max(1),
        };
        let said = match (self.bucket, count, &*named) {
            (Bucket::Other, 1, &[tool]) if calls > 1 => {
                words.find("other.repeated", &[("x", tool.into()), ("n", calls.into())])
            }
            (Bucket::Other, 2, &[a, b]) => {
                words.find("other.two", &[("x", a.into()), ("y", b.into())])
            }
            (_, 1, &[target]) => {
                words.find(&format!("{key}.one"), &[("x", self.shown(target).into())])
            }
            (_, 1, _) => None,
            _ => words.find(&format!("{key}.many"), &[("n", count.into())]),
        };
        said.unwrap_or_else(|| words.say(&format!("{key}.any")))
    }

    pub fn present(&self, words: &Words) -> String {
        let (key, _) = wording(self.bucket);
        let target = self.running.flatten().map(|target| self.shown(target));
        let said =
            target.and_then(|target| words.find(&format!("{key}.now"), &[("x", target.into())]));
        said.unwrap_or_else(|| words.say(&format!("{key}.now-any")))
    }

    fn shown(&self, target: &str) -> String {
        if [Bucket::Read, Bucket::Create, Bucket::Edit, Bucket::Delete, Bucket::Publish]
            .contains(&self.bucket)
        {
            paths::name(target).to_owned()
        } else if self.bucket == Bucket::Search {
            format!("\"{}\"", text::first(&text::one_line(target), 24))
        } else if self.bucket == Bucket::Fetch {
            text::host(target)
        } else {
            text::one_line(target)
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
        Bucket::Computer => ("computer", Counting::Named),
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
