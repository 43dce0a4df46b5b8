//! Decides whether a reply fits a field of a form, and says why not. Every surface goes by this.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use fancy_regex::Regex;

use super::typed;
use crate::ask::{FieldRules, Question, Reply, TextFormat};
use crate::text;
use crate::words::Words;

const MAX_QUESTION_CHARS: usize = 40;

/// A reply that does not fit its field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misfit {
    index: usize,
    question: String,
    broken: Rule,
}

/// One thing that a reply must do.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Rule {
    Required,
    NoText,
    MinChoices(usize),
    MaxChoices(usize),
    Format(TextFormat),
    AtLeast(String),
    AtMost(String),
    Above(String),
    Below(String),
    MinChars(usize),
    MaxChars(usize),
    MinItems(usize),
    MaxItems(usize),
    Pattern(String),
}

/// The first of the replies that does not fit. Skipping every question rejects a form, so it fits.
pub fn check_replies(questions: &[Question], replies: &[Reply]) -> Option<Misfit> {
    if replies.iter().all(Reply::is_skipped) {
        return None;
    }
    let mut pairs = questions.iter().zip(replies).enumerate();
    pairs.find_map(|(index, (question, reply))| check_reply(index, question, reply))
}

/// `index` is the question's place in its form.
pub fn check_reply(index: usize, question: &Question, reply: &Reply) -> Option<Misfit> {
    let broken = rules_of(question).into_iter().find(|rule| !rule.holds(question, reply))?;
    let question = text::cut_to(&text::one_line(&question.text), MAX_QUESTION_CHARS);
    Some(Misfit { index, question, broken })
}

/// What a person should know before they reply. A format says in words what a pattern beside
/// it would, so that pattern is left out.
pub fn hint(question: &Question, words: &Words) -> Option<String> {
    let mut rules = rules_of(question);
    rules.retain(|rule| !matches!(rule, Rule::Required | Rule::NoText));
    if rules.iter().any(|rule| matches!(rule, Rule::Format(_))) {
        rules.retain(|rule| !matches!(rule, Rule::Pattern(_)));
    }
    let sentences: Vec<String> = rules.iter().map(|rule| rule.text(words)).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

impl Misfit {
    /// `Enter a whole number.`
    pub fn reason(&self, words: &Words) -> String {
        self.broken.text(words)
    }

    /// `Question 2 (Age): Enter a whole number.`
    pub fn text(&self, words: &Words) -> String {
        let args = [
            ("n", (self.index + 1).into()),
            ("x", self.question.as_str().into()),
            ("y", self.reason(words).into()),
        ];
        words.with("form.misfit", &args)
    }
}

fn rules_of(question: &Question) -> Vec<Rule> {
    let Some(field) = &question.rules else { return Vec::new() };
    let mut rules = Vec::new();
    if field.is_required {
        rules.push(Rule::Required);
    }
    if !question.allows_text {
        rules.push(Rule::NoText);
    }
    if question.min_choices > 1 {
        rules.push(Rule::MinChoices(question.min_choices));
    }
    // No surface lets a person choose a second option of a question that takes one.
    if question.max_choices > 1 && question.max_choices < question.options.len() {
        rules.push(Rule::MaxChoices(question.max_choices));
    }
    rules.extend(rules_for_text(field));
    rules
}

fn rules_for_text(field: &FieldRules) -> Vec<Rule> {
    let mut rules = Vec::new();
    rules.extend(field.format.map(Rule::Format));
    rules.extend(field.minimum.clone().map(Rule::AtLeast));
    rules.extend(field.exclusive_minimum.clone().map(Rule::Above));
    rules.extend(field.maximum.clone().map(Rule::AtMost));
    rules.extend(field.exclusive_maximum.clone().map(Rule::Below));
    if field.format == Some(TextFormat::List) {
        rules.extend(field.min_length.map(Rule::MinItems));
        rules.extend(field.max_length.map(Rule::MaxItems));
    } else {
        rules.extend(field.min_length.map(Rule::MinChars));
        rules.extend(field.max_length.map(Rule::MaxChars));
    }
    rules.extend(field.pattern.clone().map(Rule::Pattern));
    rules
}

impl Rule {
    fn holds(&self, question: &Question, reply: &Reply) -> bool {
        let text = reply.text.trim();
        let chosen = reply.choices.iter().collect::<BTreeSet<_>>().len();
        let compared_to = |limit: &str| typed::compare(text, limit);
        match self {
            // Text beside a list of options is sent in another field, so it does not fill this one.
            Self::Required if question.options.is_empty() => !text.is_empty(),
            Self::Required => chosen > 0,
            Self::MinChoices(min) => chosen == 0 || chosen >= *min,
            Self::MaxChoices(max) => chosen <= *max,
            // The other rules are about text.
            _ if text.is_empty() => true,
            Self::NoText => false,
            Self::Format(format) => typed::value(text, Some(*format)).is_some(),
            Self::AtLeast(limit) => compared_to(limit).is_some_and(Ordering::is_ge),
            Self::AtMost(limit) => compared_to(limit).is_some_and(Ordering::is_le),
            Self::Above(limit) => compared_to(limit).is_some_and(Ordering::is_gt),
            Self::Below(limit) => compared_to(limit).is_some_and(Ordering::is_lt),
            Self::MinChars(min) => text.chars().count() >= *min,
            Self::MaxChars(max) => text.chars().count() <= *max,
            Self::MinItems(min) => typed::list_items(text).count() >= *min,
            Self::MaxItems(max) => typed::list_items(text).count() <= *max,
            Self::Pattern(pattern) => matches_pattern(text, pattern),
        }
    }

    fn text(&self, words: &Words) -> String {
        match self {
            Self::Required => words.say("form.required"),
            Self::NoText => words.say("form.no-text"),
            Self::MinChoices(min) => words.counted("form.min-choices", *min),
            Self::MaxChoices(max) => words.counted("form.max-choices", *max),
            Self::Format(TextFormat::Integer) => words.say("form.integer"),
            Self::Format(TextFormat::Number) => words.say("form.number"),
            Self::Format(TextFormat::Email) => words.say("form.email"),
            Self::Format(TextFormat::Uri) => words.say("form.uri"),
            Self::Format(TextFormat::Date) => words.say("form.date"),
            Self::Format(TextFormat::DateTime) => words.say("form.date-time"),
            Self::Format(TextFormat::List) => words.say("form.list"),
            Self::AtLeast(limit) => words.named("form.at-least", limit),
            Self::AtMost(limit) => words.named("form.at-most", limit),
            Self::Above(limit) => words.named("form.above", limit),
            Self::Below(limit) => words.named("form.below", limit),
            Self::MinChars(min) => words.counted("form.min-chars", *min),
            Self::MaxChars(max) => words.counted("form.max-chars", *max),
            Self::MinItems(min) => words.counted("form.min-items", *min),
            Self::MaxItems(max) => words.counted("form.max-items", *max),
            Self::Pattern(pattern) => words.named("form.pattern", pattern),
        }
    }
}

/// A pattern that cannot be read allows any text, or else nobody could fill in its form. A search
/// that has to give up is no match.
fn matches_pattern(text: &str, pattern: &str) -> bool {
    match Regex::new(&with_ascii_classes(pattern)) {
        Ok(regex) => regex.is_match(text).unwrap_or(false),
        Err(_) => true,
    }
}

/// In JavaScript `\d` and `\w` match only ASCII. In Rust they match the digits and letters of any script.
fn with_ascii_classes(pattern: &str) -> String {
    let mut translated = String::new();
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            translated.push(character);
            continue;
        }
        match characters.next() {
            Some('d') => translated.push_str("[0-9]"),
            Some('D') => translated.push_str("[^0-9]"),
            Some('w') => translated.push_str("[0-9A-Za-z_]"),
            Some('W') => translated.push_str("[^0-9A-Za-z_]"),
            other => {
                translated.push('\\');
                translated.extend(other);
            }
        }
    }
    translated
}
