//! Finds the values that are given to the names of secrets, in any syntax.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::cookies;
use super::judge::{Setting, could_describe};
use super::lines::{LINE_NUMBER, Line, line_start};
use super::links::{LINKS, Link};
use super::names::{KEYWORD, MAX_NAME_BYTES, Meaning};
use super::nearby::NearbyFinder;
use super::shapes::{is_upper_case, words};
use super::values::Value;
use crate::finding::{Finding, Found};
use crate::scan::{is_in, pattern, run_end};

/// The most that may stand between a name and its value.
const MAX_LINK_BYTES: usize = 200;
/// The most lines or items of one value that are read without finding a secret.
const MAX_PLAIN_ITEMS: usize = 3;
const DECLARING_WORDS: &str = "let const var val self this mut";

/// What comes before the secret itself in a header's value, or in an encoded key.
static SCHEME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?i:bearer|basic|token|bot|api-?key|key|oauth|ssws|negotiate|ntlm|splunk) +|base64:)",
    )
});
static LINE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^[ \t]*(?:$|[\r\n"'`])|^[ \t]+#"#));
static CLOSING_TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^(?:\]\]>|\s*{LINE_NUMBER}?[+-]?\s*</)")));
static BARE_PHRASE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([a-z]{3,}(?: [a-z]{3,}){3,})[ \t]*(?:$|[\r\n])"));
static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\.?$|\.?[\r\n]|\. )"));
static NEXT_ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^["'],\s*["']"#));

/// Finds the secret that a whole text is, if the JSON around it gives it the name of one.
pub fn find_under_name(name: &[u8], text: &[u8]) -> Vec<Finding> {
    let Some(meaning) = Meaning::of(name) else { return Vec::new() };
    if meaning == Meaning::Cookies {
        return cookies::find(text, 0).0;
    }
    let setting = if is_upper_case(name) { Setting::Argument } else { Setting::Literal };
    let mut findings = Vec::new();
    let mut start = 0;
    // The strings of a list arrive as lines. Any other text with several lines is not one value.
    for line in text.split(|&byte| byte == b'\n') {
        let value = Value::whole(text, after_scheme(text, start)..start + line.len());
        let found = value.findings(text, meaning, setting);
        if found.is_empty() {
            break;
        }
        findings.extend(found);
        start += line.len() + 1;
    }
    findings
}

pub fn find(text: &[u8]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut nearby = NearbyFinder::default();
    let mut index = 0;
    while let Some(keyword) = KEYWORD.find_at(text, index) {
        let range = name_around(text, keyword.range());
        index = range.end;
        let Some(name) = Name::at(text, range) else { continue };
        let (found, end) = name.find_value();
        index = index.max(end);
        findings.extend(found);
        findings.extend(nearby.find(text, name.range, name.meaning));
    }
    findings
}

fn name_around(text: &[u8], keyword: Range<usize>) -> Range<usize> {
    if !text[keyword.clone()].is_ascii() {
        return keyword;
    }
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    let before = text[..keyword.start].iter().rev().take(MAX_NAME_BYTES);
    let start = keyword.start - before.take_while(|&&byte| is_name_byte(byte)).count();
    let end = run_end(text, keyword.end..text.len(), |byte| !is_name_byte(byte));
    start..end - if text[keyword.end..end].ends_with(b".equals") { ".equals".len() } else { 0 }
}

fn after_scheme(text: &[u8], start: usize) -> usize {
    start + SCHEME.find(ahead(text, start)).map_or(0, |scheme| scheme.end())
}

fn ahead(text: &[u8], start: usize) -> &[u8] {
    &text[start..text.len().min(start + MAX_LINK_BYTES)]
}

/// The name of a secret in a text.
struct Name<'a> {
    text: &'a [u8],
    range: Range<usize>,
    meaning: Meaning,
}

impl<'a> Name<'a> {
    fn at(text: &'a [u8], range: Range<usize>) -> Option<Self> {
        let name = &text[range.clone()];
        // In prose, the word before is part of the name: `API key`, `public key`.
        let is_second_word =
            is_in("key token community", name) && text[..range.start].ends_with(b" ");
        let start =
            range.start - if is_second_word { word_before(text, range.start).len() + 1 } else { 0 };
        let meaning = Meaning::of(&text[start..range.end])?;
        Some(Self { text, range, meaning })
    }

    fn bytes(&self) -> &'a [u8] {
        &self.text[self.range.clone()]
    }

    fn follows_any(&self, bytes: &[u8]) -> bool {
        self.text[..self.range.start].last().is_some_and(|last| bytes.contains(last))
    }

    /// True for `--password` and `-Password`. A single dash could also be a diff's sign.
    fn is_flag(&self) -> bool {
        let name = self.bytes();
        name.starts_with(b"--") || (name.starts_with(b"-") && self.follows_any(b" "))
    }

    /// Returns the secrets, and the index up to which the text need not be searched again.
    fn find_value(&self) -> (Vec<Finding>, usize) {
        for (link, pattern) in LINKS.iter() {
            let Some(found) = pattern.find(ahead(self.text, self.range.end)) else { continue };
            let start = self.range.end + found.end();
            if self.meaning == Meaning::Cookies {
                let quote = usize::from(matches!(self.text.get(start), Some(b'"' | b'\'')));
                let (findings, end) = cookies::find(self.text, start + quote);
                if end > start + quote {
                    return (findings, end);
                }
            }
            let findings = match link {
                Link::Block => self.block_findings(start),
                Link::Tag => self.tag_findings(start),
                _ => self.inline_findings(*link, start),
            };
            if let Some(last) = findings.last() {
                let end = last.range.end;
                return (findings, end);
            }
        }
        (Vec::new(), self.range.end)
    }

    fn inline_findings(&self, link: Link, start: usize) -> Vec<Finding> {
        let text = self.text;
        let mut value = Value::at(text, after_scheme(text, start));
        let has_scheme = value.skip_to(after_scheme(text, value.range.start))
            || after_scheme(text, start) > start;
        if self.follows_any(b"?&") && value.quote.is_none() {
            value.end_at_any(text, b"&");
        }
        if link == Link::Operator
            && let Some(findings) = self.bare_phrase(start)
        {
            return findings;
        }
        let setting = match value.quote {
            _ if has_scheme && link == Link::Operator => Some(Setting::LineEnd),
            Some(_) => self.quoted_setting(link, start, &value),
            None => self.bare_setting(link, start, &value),
        };
        let Some(setting) = setting else { return Vec::new() };
        let mut findings = value.findings(text, self.meaning, setting);
        let is_list = text.get(start) == Some(&b'[') && !findings.is_empty();
        while is_list && let Some(comma) = NEXT_ITEM.find(ahead(text, value.range.end)) {
            value = Value::at(text, value.range.end + comma.end() - 1);
            let found = value.findings(text, self.meaning, setting);
            if found.is_empty() {
                break;
            }
            findings.extend(found);
        }
        findings
    }

    /// A passphrase of several words with no quotes, as YAML and INI files may have.
    fn bare_phrase(&self, start: usize) -> Option<Vec<Finding>> {
        // After `NAME=word` in a shell, the next word is a program.
        if self.meaning != Meaning::Password || self.text[start - 1] != b' ' {
            return None;
        }
        let phrase = BARE_PHRASE.captures(ahead(self.text, start))?.get(1)?;
        let value = Value::exactly(self.text, start..start + phrase.end());
        Some(value.findings(self.text, self.meaning, Setting::Literal))
    }

    /// Returns `None` if a string in this place is not the name's value.
    fn quoted_setting(&self, link: Link, start: usize, value: &Value) -> Option<Setting> {
        let between = &self.text[self.range.end..start];
        if value.quote == Some(b'`') && (between == b"=" || self.is_flag()) {
            return None;
        }
        let is_variable = is_upper_case(self.bytes());
        let is_certain = match link {
            Link::Pair | Link::Tag | Link::Declaration | Link::Block | Link::Operator => true,
            Link::NextArgument => {
                let is_first_argument =
                    self.text[..self.range.start.saturating_sub(1)].ends_with(b"(");
                let is_last_argument = self.text.get(value.range.end + 1) == Some(&b')');
                self.is_flag() || (is_first_argument && is_last_argument)
            }
            Link::Call => {
                let words = words(self.bytes());
                if is_in("get read load fetch find", words.iter().rev().nth(1).unwrap_or(&&[][..]))
                {
                    return None;
                }
                let method = self.bytes().rsplit(|&byte| byte == b'.').next().unwrap_or_default();
                let is_builder = method != self.bytes() && Meaning::of(method).is_some();
                is_builder || words.iter().any(|word| is_in("set with", word))
            }
            Link::Prose => self.meaning == Meaning::Password && !between.contains(&b'|'),
            Link::Space => {
                let is_in_string = between.starts_with(b"\"") || between.starts_with(b"'");
                let is_password = self.meaning == Meaning::Password && !self.is_verb();
                let is_markdown = value.quote == Some(b'`');
                (self.is_flag() || is_variable || is_password) && !is_in_string && !is_markdown
            }
        };
        Some(match (is_certain, is_variable || self.is_flag()) {
            (true, true) => Setting::Argument,
            (true, false) => Setting::Literal,
            (false, _) if self.is_verb() => return None,
            (false, _) => Setting::Loose,
        })
    }

    /// Returns `None` if a bare word in this place is not the name's value.
    fn bare_setting(&self, link: Link, start: usize, value: &Value) -> Option<Setting> {
        let between = &self.text[self.range.end..start];
        let after = ahead(self.text, value.range.end);
        let is_at_line_end = LINE_END.is_match(after);
        match link {
            Link::Pair => Some(if is_at_line_end { Setting::Argument } else { Setting::Loose }),
            Link::Operator => self.assigned_setting(between, value),
            Link::Space if self.is_flag() => {
                // Help gives a flag's argument in capitals.
                let is_help = self.text[value.range.clone()].iter().all(u8::is_ascii_uppercase);
                let is_in_sentence = after.starts_with(b" ") && !after.starts_with(b" -");
                let setting = if is_in_sentence { Setting::LineEnd } else { Setting::Argument };
                (!is_help && !self.text[value.range.start..].starts_with(b"-")).then_some(setting)
            }
            Link::Space if is_in("env setenv", word_before(self.text, self.range.start)) => {
                Some(Setting::Argument)
            }
            Link::Prose if self.is_told_word(between, value) => Some(Setting::LineEnd),
            Link::Space | Link::Prose => (!self.is_verb()).then_some(Setting::Loose),
            Link::Tag | Link::Declaration | Link::Block | Link::NextArgument | Link::Call => None,
        }
    }

    fn assigned_setting(&self, operator: &[u8], value: &Value) -> Option<Setting> {
        let name = self.bytes();
        let after = ahead(self.text, value.range.end);
        let is_number = self.text[value.range.clone()].iter().all(u8::is_ascii_digit);
        // A mask in the place of a number would break the JSON that it is in.
        if (operator.starts_with(b"\"") && is_number)
            || (name == b"PASS" && operator != b"=")
            || self.text[self.range.end..].starts_with(b"::")
        {
            return None;
        }
        let is_in_call = matches!(after.first(), Some(b',' | b')'));
        let is_variable = is_upper_case(name) || self.is_flag() || self.follows_any(b"?&;");
        let has_brackets = self.text[value.range.clone()].iter().any(|byte| b"([".contains(byte));
        if matches!(operator, b"=" | b":-" | b":=") && is_variable && !(is_in_call && has_brackets)
        {
            return Some(Setting::Argument);
        }
        let is_declared = is_in(DECLARING_WORDS, word_before(self.text, self.range.start))
            || name.starts_with(b"self.")
            || name.starts_with(b"this.");
        let is_data = match operator.trim_ascii() {
            _ if is_declared || operator == b":" => false,
            b"=" if operator == b"=" => !is_in_call,
            // With spaces, `a = b_c` is far more often code than a setting.
            b"=" => LINE_END.is_match(after) && !self.text[value.range.clone()].contains(&b'_'),
            b"=>" | b"==" | b"===" | b"!=" | b"!==" | b"||" | b"??" => false,
            _ => LINE_END.is_match(after),
        };
        Some(if is_data { Setting::LineEnd } else { Setting::Loose })
    }

    /// True for the last word of `the password is walrus.`, but not of `the password is expired.`
    fn is_told_word(&self, between: &[u8], value: &Value) -> bool {
        self.meaning == Meaning::Password
            && !self.is_verb()
            && between.starts_with(b" is")
            && SENTENCE_END.is_match(ahead(self.text, value.range.end))
            && !could_describe(&self.text[value.range.clone()])
    }

    /// In a sentence, `pass` and `pin` are verbs, and `pwd` is a command.
    fn is_verb(&self) -> bool {
        is_in("pass pin pwd", self.bytes().strip_prefix(b"-").unwrap_or(self.bytes()))
    }

    fn tag_findings(&self, start: usize) -> Vec<Finding> {
        let text = self.text;
        let mut value = Value::bare(text, start);
        let is_closed = |index: usize| CLOSING_TAG.is_match(ahead(text, index));
        let end = run_end(text, start..start + MAX_LINK_BYTES, |byte| byte < b' ' || byte == b'<');
        if is_closed(end) {
            let content = text[start..end].trim_ascii_end();
            let length = content.strip_suffix(b"]]>").unwrap_or(content).len();
            value = Value::exactly(text, start..start + length);
        } else if !is_closed(value.range.end) && value.range.end < start + MAX_LINK_BYTES {
            return Vec::new();
        }
        // An element such as `<label for="password">` holds a label.
        let is_attribute =
            self.follows_any(b"\"'") && !text[..self.range.start - 1].ends_with(b"name=");
        value.findings(
            text,
            self.meaning,
            if is_attribute { Setting::Loose } else { Setting::Literal },
        )
    }

    /// Reads the lines that are indented under the name: a block of text, or a list.
    fn block_findings(&self, start: usize) -> Vec<Finding> {
        let text = self.text;
        let Some(own_start) = line_start(text, self.range.start, MAX_LINK_BYTES) else {
            return Vec::new();
        };
        let own_indent = Line::at(text, own_start).indent;
        let is_text = text[self.range.end..start].iter().any(|byte| b"|>".contains(byte));
        let setting = if is_text { Setting::Argument } else { Setting::Loose };
        let mut findings: Vec<Finding> = Vec::new();
        let mut plain_lines = 0;
        let mut next = Some(Line::at(text, start));
        while let Some(line) = next.filter(|line| line.indent > own_indent) {
            let value = Value::at(text, line.content.start);
            let is_whole_line = value.range.end + 1 >= line.content.end || value.is_cut();
            let is_key = text[line.content.clone()].ends_with(b":");
            let mut found = Vec::new();
            if is_whole_line && !is_key {
                found = value.findings(text, self.meaning, setting);
            }
            plain_lines += usize::from(found.is_empty());
            if plain_lines >= MAX_PLAIN_ITEMS || (found.is_empty() && !is_text) {
                break;
            }
            for mut finding in found {
                if is_text && !findings.is_empty() {
                    finding.found = Found::Remainder;
                }
                findings.push(finding);
            }
            next = line.next(text);
        }
        findings
    }
}

/// The word that ends one byte before `index`.
fn word_before(text: &[u8], index: usize) -> &[u8] {
    let end = index.saturating_sub(1);
    let before = text[..end].iter().rev().take(MAX_NAME_BYTES);
    &text[end - before.take_while(|byte| byte.is_ascii_alphabetic()).count()..end]
}
