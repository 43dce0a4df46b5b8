//! Finds keys, tokens and passwords.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use crate::scan::{first_groups, pattern, starts_word};

/// Keys and tokens that are known by their prefix.
static PREFIXED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|gh[pousr]_\w{30,}|github_pat_\w{22,}|glpat-[\w-]{20,}",
        r"|xox[abeprs]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{35}|ya29\.[\w.-]{20,}|npm_[A-Za-z0-9]{36}",
        r"|hf_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}",
    ))
});

/// Secrets that are known by their surroundings: in an `Authorization` header, in a URL, and in a
/// Telegram bot's token. The first group is the secret.
static IN_CONTEXT: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"(?:Bearer|bearer|: Basic) ([\w.~+/=-]{16,})",
        r#"://[\w.%+-]*:([^\s"\\@/]{3,})@"#,
        r"\d{8}:(AA[\w-]{33})",
    ]
    .map(pattern)
});

/// Names such as `password` and `API_KEY`.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "[Pp]assw(?:or)?d|PASSW(?:OR)?D|[Ss]ecret|SECRET|[Tt]oken|TOKEN|api[_-]?[Kk]ey|Api-?Key|API-?[Kk]ey|[_A]CCESS_KEY|ccess_?[Kk]ey|_KEY|APIKEY",
    )
});
/// What follows such a name when a value is given to it.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^(?i:_?key)?(?<close>\\*["'])? ?(?<sign>[:=]) ?(?<quote>\\*["'])?(?<value>[\w.~+/=@#%^*!-][\w.~+/=@#$%^*!-]{5,})(?<after>[(\[<])?"#,
    )
});

static KEY_START: LazyLock<Regex> =
    LazyLock::new(|| pattern("-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----"));
/// A private key goes on to its end line or to its string's end. In a diff, each line is a string of a list.
static KEY_BODY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^(?:[^"\\-]|\\.|", ?"|-{1,4}[^"\\-]|-\\.)*"#));
/// The group is one line of a private key. An escape is matched apart, so that it is left as it is.
static KEY_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\\.|([A-Za-z0-9][A-Za-z0-9+/=]{7,})"));

/// The range of each secret but the private keys. The ranges may overlap, and are in no order.
pub fn find_secrets(text: &[u8]) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for found in PREFIXED.find_iter(text) {
        if starts_word(text, found.start()) {
            secrets.push(found.range());
        }
    }
    for range in IN_CONTEXT.iter().flat_map(|pattern| first_groups(pattern, text)) {
        let is_placeholder = b"$<{*".contains(&text[range.start]);
        if !is_placeholder {
            secrets.push(range);
        }
    }
    for name in SECRET_NAME.find_iter(text) {
        secrets.extend(assigned_secret(text, name.range()));
    }
    secrets
}

/// For each private key, the range of each of its lines.
pub fn find_private_keys(text: &[u8]) -> Vec<Vec<Range<usize>>> {
    let mut keys = Vec::new();
    for begin_line in KEY_START.find_iter(text) {
        let start = begin_line.end();
        let Some(body) = KEY_BODY.find(&text[start..]) else { continue };
        let lines = first_groups(&KEY_LINE, body.as_bytes());
        keys.push(lines.map(|line| start + line.start..start + line.end).collect());
    }
    keys
}

/// The value that is given to the name in the range `name`, if there is one and it is a secret.
fn assigned_secret(text: &[u8], name: Range<usize>) -> Option<Range<usize>> {
    let after_name = &text[name.end..];
    // A plural such as `tokens` names a count or a collection.
    if after_name.starts_with(b"s") {
        return None;
    }
    let assignment = ASSIGNMENT.captures(after_name)?;
    let value = assignment.name("value")?;
    let is_quoted = assignment.name("quote").is_some();
    // A bare value after a key of the JSON itself is a number, and masking it would break the JSON.
    let is_json_key = assignment.name("close").is_some_and(|close| close.len() == 1);
    if is_json_key && !is_quoted {
        return None;
    }
    let is_environment_variable =
        text[name.end - 1].is_ascii_uppercase() && after_name[value.start() - 1] == b'=';
    // Anything else is code that passes a secret on, as in `token = next_token`.
    let is_secret = is_quoted || is_environment_variable || looks_random(&assignment);
    is_secret.then(|| name.end + value.start()..name.end + value.end())
}

/// True if the value has both letters and digits, and is not a call, an index or a generic type.
fn looks_random(assignment: &Captures<'_>) -> bool {
    let value = &assignment["value"];
    value.iter().any(u8::is_ascii_digit)
        && value.iter().any(u8::is_ascii_alphabetic)
        && assignment.name("after").is_none()
}
