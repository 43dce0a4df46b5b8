//! Finds the cookies that are secrets in the value of a `Cookie` or `Set-Cookie` header.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::judge::{Setting, is_secret};
use super::names::Meaning;
use crate::finding::{Finding, SecretKind};
use crate::scan::pattern;

/// A cookie or an attribute, and the separator after it.
static COOKIE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([\w.-]{1,80})=([\w.%+/=:~*!-]*)(; ?)?"));
static SESSION_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?i)sess|sid|auth|token|jwt|login|remember|srf"));

/// Reads the cookies that start at `start`. Returns the secrets, and the index after the last cookie.
pub fn find(text: &[u8], start: usize) -> (Vec<Finding>, usize) {
    let mut findings = Vec::new();
    let mut index = start;
    while let Some(cookie) = COOKIE.captures(&text[index..]) {
        let Some(value) = cookie.get(2) else { break };
        let meaning =
            if SESSION_NAME.is_match(&cookie[1]) { Meaning::Token } else { Meaning::Vague };
        if is_secret(value.as_bytes(), meaning, Setting::Argument) {
            let range = index + value.start()..index + value.end();
            findings.push(Finding::secret(text, range, SecretKind::Cookie));
        }
        index += cookie.get_match().end();
        if cookie.get(3).is_none() {
            break;
        }
    }
    (findings, index)
}
