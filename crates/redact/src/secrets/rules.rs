//! Applies the rules in the `rules` folder: gitleaks' and our own.
//!
//! The files are read at the first search, and a rule's pattern is compiled when one of its keywords
//! is first seen. So a command that masks nothing pays nothing.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::bytes::{Captures, Regex, RegexSet};
use serde::Deserialize;

use super::judge::{Setting, is_placeholder};
use super::lines::LINE_NUMBER;
use super::names::{Meaning, names_something_else};
use super::shapes::{entropy, is_mixed_and_random, is_random};
use super::values::Value;
use crate::finding::{Finding, SecretKind};
use crate::scan::pattern;

/// Rules of gitleaks that are not used.
const UNUSED_RULES: &[&str] = &[
    // These take in names or whole commands with the secret. Our own rules cover them.
    "curl-auth-header",
    "curl-auth-user",
    "generic-api-key",
    "microsoft-teams-webhook",
    "private-key",
    "slack-webhook-url",
    // This one also matches any commit's id.
    "sourcegraph-access-token",
];
/// The ends of the ids of gitleaks' rules for what is public.
const PUBLIC_ENDINGS: &[&str] = &["-client-id", "-pub-key", "-public-key", "-pub-api-key"];
/// gitleaks' patterns start with this to report a name whole. It makes them large and slow.
const NAME_START: &str = r"[\w.-]{0,50}?";
/// gitleaks' patterns end with this. In prose, a comma or a bracket ends a secret too.
const SECRET_END: &str = r#"(?:[\x60'"\s;]|\\[nr]|$)"#;

const LOOKAHEAD_BYTES: usize = 256;

static OBJECT_KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"": ?""#));
static RULES: LazyLock<Rules> = LazyLock::new(Rules::load);

#[derive(Deserialize)]
struct RuleFile {
    #[serde(default)]
    allowlist: Allowlist,
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    id: String,
    #[serde(default)]
    regex: String,
    #[serde(default)]
    keywords: Vec<String>,
    /// A rule with a path is only for files of that name, and a transcript's text has none.
    path: Option<String>,
    #[serde(default)]
    entropy: f64,
    secret_group: Option<usize>,
    #[serde(default)]
    allowlists: Vec<Allowlist>,
    #[serde(default)]
    kind: SecretKind,
    #[serde(default)]
    finds: Target,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

/// What a rule's match is. `rules/context.toml` describes each.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Target {
    #[default]
    Token,
    Exact,
    Random,
    Password,
    Argument,
    LooseArgument,
    UnnamedKey,
    ObjectValues,
    Remainder,
}

#[derive(Default, Deserialize)]
struct Allowlist {
    #[serde(default)]
    regexes: Vec<String>,
    #[serde(default)]
    stopwords: Vec<String>,
    #[serde(skip)]
    compiled: OnceLock<RegexSet>,
}

struct Rules {
    rules: Vec<Rule>,
    allowlist: Allowlist,
    keywords: AhoCorasick,
    /// For each keyword, the index of its rule.
    keyword_rules: Vec<usize>,
}

pub fn find(text: &[u8]) -> Vec<Finding> {
    let all = &*RULES;
    let keywords = all.keywords.find_overlapping_iter(text);
    let mut candidates = BTreeSet::new();
    for keyword in keywords {
        candidates.insert(all.keyword_rules[keyword.pattern()]);
    }
    let mut findings = Vec::new();
    for rule in candidates.into_iter().map(|index| &all.rules[index]) {
        let mut index = 0;
        while let Some(captures) = rule.next_match(text, index) {
            let found = rule.findings(text, &captures);
            index = found.last().map_or(0, |last| last.range.end).max(captures.get_match().end());
            findings.extend(found);
        }
    }
    findings
}

impl Rules {
    fn load() -> Self {
        let parse = |source: &str| toml::from_str::<RuleFile>(source).expect("valid rules");
        let RuleFile { allowlist, mut rules } = parse(include_str!("../../rules/gitleaks.toml"));
        rules.retain(Rule::is_used);
        rules.extend(parse(include_str!("../../rules/context.toml")).rules);
        let mut keywords = Vec::new();
        let mut keyword_rules = Vec::new();
        for (index, rule) in rules.iter().enumerate() {
            keywords.extend(&rule.keywords);
            keyword_rules.resize(keywords.len(), index);
        }
        let keywords = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .kind(Some(AhoCorasickKind::DFA))
            .build(keywords)
            .expect("a few hundred keywords");
        Self { rules, allowlist, keywords, keyword_rules }
    }
}

impl Rule {
    fn is_used(&self) -> bool {
        let is_public = PUBLIC_ENDINGS.iter().any(|ending| self.id.ends_with(ending));
        self.path.is_none() && !is_public && !UNUSED_RULES.contains(&self.id.as_str())
    }

    fn pattern(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let source = self
                .regex
                .replace(NAME_START, "")
                .replace(SECRET_END, r"(?:[^\w-]|$)")
                .replace("<LINE>", &format!("(?m:^){LINE_NUMBER}?[+-]?"))
                .replace("<ARGS>", r"(?:[^\n|;&]|\\\r?\n)*?[ \t]");
            pattern(&source)
        })
    }

    /// A plain search may read far past its match to rule out an earlier one, and doing that for each
    /// match takes quadratic time. So this one sees only a little beyond where a match first ends.
    fn next_match<'a>(&self, text: &'a [u8], start: usize) -> Option<Captures<'a>> {
        let earliest_end = self.pattern().shortest_match_at(text, start)?;
        let mut lookahead = LOOKAHEAD_BYTES;
        loop {
            let end = text.len().min(earliest_end + lookahead);
            let captures = self.pattern().captures_at(&text[..end], start)?;
            if end == text.len() || captures.get_match().end() < end {
                return Some(captures);
            }
            lookahead *= 2;
        }
    }

    fn findings(&self, text: &[u8], captures: &Captures<'_>) -> Vec<Finding> {
        let range = self.secret_range(captures);
        let secret = &text[range.clone()];
        let meaning =
            if self.kind == SecretKind::Password { Meaning::Password } else { Meaning::Key };
        let argument = || Value::at(text, captures.get_match().end());
        let is_secret = match self.finds {
            Target::Token => self.is_token(secret),
            Target::Exact => !is_placeholder(secret),
            Target::Random => is_random(secret) && !is_placeholder(secret),
            Target::Password => {
                return Value::exactly(text, range).findings(text, meaning, Setting::Argument);
            }
            Target::Argument => {
                let value = argument();
                let is_value = !matches!(text.get(captures.get_match().end()), Some(b'-' | b'`'));
                return if is_value {
                    value.findings(text, meaning, Setting::Argument)
                } else {
                    Vec::new()
                };
            }
            Target::LooseArgument => return argument().findings(text, meaning, Setting::Loose),
            Target::UnnamedKey => {
                is_mixed_and_random(secret)
                    && !is_placeholder(secret)
                    && !names_something_else(text, range.start)
            }
            Target::ObjectValues => {
                let starts = OBJECT_KEY.find_iter(secret).map(|key| range.start + key.end() - 1);
                let values = starts.map(|start| Value::at(text, start));
                return values
                    .flat_map(|value| value.findings(text, meaning, Setting::Argument))
                    .collect();
            }
            Target::Remainder => return vec![Finding::remainder(range)],
        };
        if is_secret { vec![Finding::secret(text, range, self.kind)] } else { Vec::new() }
    }

    /// The group that the rule names, or else the first that took part, or else the whole match.
    fn secret_range(&self, captures: &Captures<'_>) -> Range<usize> {
        let whole = captures.get_match();
        // Some patterns have groups only to tell their cases apart, and give those names.
        let has_named_groups = self.pattern().capture_names().flatten().next().is_some();
        let group = match self.secret_group {
            Some(number) => captures.get(number),
            None if has_named_groups => None,
            None => captures.iter().skip(1).flatten().next(),
        };
        group.unwrap_or(whole).range()
    }

    fn is_token(&self, secret: &[u8]) -> bool {
        let is_name = !is_random(secret) && !secret.iter().any(u8::is_ascii_digit);
        let mut allowlists = self.allowlists.iter().chain([&RULES.allowlist]);
        entropy(secret) > self.entropy
            && !is_name
            && !is_placeholder(secret)
            && !allowlists.any(|allowlist| allowlist.allows(secret))
    }
}

impl Allowlist {
    fn allows(&self, secret: &[u8]) -> bool {
        let patterns = self.compiled.get_or_init(|| {
            // Go takes a brace that starts no repetition as itself.
            let sources = self.regexes.iter().map(|source| source.replace(r"\${", r"\$\{"));
            let sources = sources.map(|source| format!("(?-u){}", source.replace("|{", r"|\{")));
            RegexSet::new(sources).expect("valid patterns")
        });
        let lower_case = String::from_utf8_lossy(secret).to_lowercase();
        patterns.is_match(secret) || self.stopwords.iter().any(|word| lower_case.contains(word))
    }
}

#[cfg(test)]
mod tests {
    use super::RULES;

    #[test]
    fn every_rule_compiles_has_a_keyword_and_needs_some_text() {
        for rule in &RULES.rules {
            assert!(!rule.keywords.is_empty() && !rule.pattern().is_match(b""), "{}", rule.id);
            for allowlist in rule.allowlists.iter().chain([&RULES.allowlist]) {
                assert!(!allowlist.allows(b"q7"), "{}", rule.id);
            }
        }
    }
}
