//! Masks secrets in a transcript's own text, before it is read.
//!
//! Everything in an export is then made from masked text. Masking the views
//! would miss a secret that a label had cut short, or a highlighter had split.
//!
//! Invariant: the text stays the same JSON, with the same number of lines in each string.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};

use regex::bytes::Regex;

const MASKED: &[u8] = b"[masked]";
const HOME_NAME: &[u8] = b"user";
/// Names that are also common words. They are masked only in a path.
const COMMON_NAMES: &[&str] = &[
    "root", "home", "admin", "test", "work", "code", "data", "text", "type", "name", "tool",
    "agent", "claude", "codex", "node", "python", "docker", "ubuntu", "runner", "vscode",
];

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("a valid pattern")
}

/// Keys and tokens that say by their start what they are.
static PREFIXED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|gh[pousr]_\w{30,}|github_pat_\w{22,}|glpat-[\w-]{20,}",
        r"|xox[abeprs]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{35}|ya29\.[\w.-]{20,}|npm_[A-Za-z0-9]{36}",
        r"|hf_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}|eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}",
    ))
});

/// Secrets that their surroundings give away. The one group that matches is the secret.
static IN_CONTEXT: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"(?:Bearer|bearer|: Basic) ([\w.~+/=-]{16,})",
        r#"://[\w.%+-]*:([^\s"\\@/]{3,})@"#,
        r"\d{8}:(AA[\w-]{33})",
    ]
    .map(pattern)
});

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
static KEY_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\\.|([A-Za-z0-9][A-Za-z0-9+/=]{7,})"));

/// Anyone's home folder, as a path or as agents write one into a folder's name.
static ANY_HOME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"/(?:Users|home)/([\w.-]+)/|:\\+Users\\+([\w.-]+)\\|-(?:Users|home)-([A-Za-z0-9]+)-")
});

/// The default one masks secrets, and leaves home folders' names.
#[derive(Default)]
pub struct Mask {
    /// Finds the names of home folders. The first group is the name.
    home: Option<Vec<Regex>>,
    hid_home: AtomicBool,
    secrets: Mutex<HashSet<Vec<u8>>>,
}

impl Mask {
    /// `folders` are where the session ran, which may have been under someone else's home.
    pub fn new<'a>(home: &'a str, folders: impl Iterator<Item = &'a str>) -> Self {
        let owner = |folder: &'a str| {
            folder.split(['/', '\\']).skip_while(|part| !matches!(*part, "home" | "Users")).nth(1)
        };
        let own = (
            home.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default(),
            home.rsplit(['/', '\\']).filter(|part| !part.is_empty()).nth(1).unwrap_or_default(),
        );
        let names: HashSet<(&str, &str)> =
            folders.filter_map(owner).map(|name| (name, "home")).chain([own]).collect();
        let finder = |(name, parent): (&str, &str)| {
            let escaped = regex::escape(name);
            let source = match name.len() >= 4 && !COMMON_NAMES.contains(&name) {
                true => format!("({escaped})"),
                false if parent.is_empty() => format!(r#"[\s"'=]/({escaped})/"#),
                false => format!(r"(?:home|Users|{})(?:/|\\+|-)({escaped})", regex::escape(parent)),
            };
            Regex::new(&source).ok().filter(|_| !matches!(name, "" | "/" | "user"))
        };
        Self {
            home: Some(names.into_iter().filter_map(finder).collect()),
            hid_home: AtomicBool::new(false),
            secrets: Mutex::default(),
        }
    }

    /// The number of different secrets so far.
    pub fn secrets(&self) -> usize {
        self.secrets.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    pub fn hid_home(&self) -> bool {
        self.hid_home.load(Ordering::Relaxed)
    }

    /// Masks a text that is not JSON.
    pub fn text(&self, text: &str) -> String {
        let masked = self.apply(serde_json::Value::from(text).to_string().as_bytes());
        serde_json::from_slice(&masked).unwrap_or_default()
    }

    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        let mut found: Vec<(Range<usize>, &[u8], bool)> = Vec::new();
        let prefixed = PREFIXED
            .find_iter(text)
            .map(|found| found.range())
            .filter(|range| starts_word(text, range.start));
        let in_context = IN_CONTEXT
            .iter()
            .flat_map(|pattern| groups(pattern, text))
            .filter(|range| !b"$<{*".contains(&text[range.start]));
        found.extend(
            prefixed.chain(in_context).chain(assigned(text)).map(|range| (range, MASKED, true)),
        );
        for start in KEY_START.find_iter(text).map(|found| found.end()) {
            let body = KEY_BODY.find(&text[start..]).map_or(&[][..], |body| body.as_bytes());
            // A key counts once, by its first line.
            found.extend(
                groups(&KEY_LINE, body).enumerate().map(|(index, line)| {
                    (start + line.start..start + line.end, MASKED, index == 0)
                }),
            );
        }
        let is_name = |range: &Range<usize>| {
            let (before, after) = (text.get(range.start.wrapping_sub(1)), text.get(range.end));
            // A name that is a whole string could be one of the format's own keys or tags.
            starts_word(text, range.start)
                && !after.is_some_and(u8::is_ascii_alphanumeric)
                && (before, after) != (Some(&b'"'), Some(&b'"'))
        };
        found.extend(
            self.home
                .iter()
                .flatten()
                .flat_map(|pattern| groups(pattern, text))
                .filter(is_name)
                .map(|range| (range, HOME_NAME, false)),
        );
        found.extend(
            self.home.iter().flat_map(|_| any_homes(text)).map(|range| (range, HOME_NAME, false)),
        );
        found.sort_by_key(|(range, ..)| (range.start, usize::MAX - range.end));

        let (mut out, mut done) = (Vec::with_capacity(text.len()), 0);
        for (range, replacement, counts) in found {
            if range.start >= done {
                out.extend_from_slice(&text[done..range.start]);
                out.extend_from_slice(replacement);
                self.hid_home.fetch_or(replacement == HOME_NAME, Ordering::Relaxed);
                if counts {
                    self.secrets
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .insert(text[range.clone()].to_vec());
                }
            }
            done = done.max(range.end);
        }
        out.extend_from_slice(&text[done..]);
        out
    }
}

fn groups<'a>(pattern: &'a Regex, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + 'a {
    pattern.captures_iter(text).filter_map(|found| Some(found.get(1)?.range()))
}

/// A path can also go through a folder called `home`, so only one that starts there counts,
/// or one that starts at a drive, such as `/c/Users`.
fn any_homes(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    ANY_HOME.captures_iter(text).filter_map(|found| {
        let (start, name) = (found.get(0)?.start(), found.iter().skip(1).flatten().next()?);
        let is_rooted = starts_word(text, start) && !text[..start].ends_with(b".");
        (name.as_bytes() != HOME_NAME
            && (is_rooted
                || (text[start - 1].is_ascii_alphabetic() && starts_word(text, start - 1))))
        .then(|| name.range())
    })
}

/// Whether a word starts at `at`. The letter of an escape such as `\n` is not part of one.
fn starts_word(text: &[u8], at: usize) -> bool {
    let before = &text[..at];
    let backslashes =
        |end: usize| before[..end].iter().rev().take_while(|&&byte| byte == b'\\').count();
    match before.last() {
        None => true,
        Some(b'\\') => backslashes(at) % 2 == 0,
        // `m` ends a colour code.
        Some(b'm') if at >= 2 && matches!(before[at - 2], b'0'..=b'9' | b'[') => true,
        Some(last) => !last.is_ascii_alphanumeric() || backslashes(at - 1) % 2 == 1,
    }
}

/// Values given to names such as `password`. Code that passes one on, as in `token = next_token`, is left.
fn assigned(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    SECRET_NAME.find_iter(text).filter(|name| text.get(name.end()) != Some(&b's')).filter_map(
        |name| {
            let found = ASSIGNMENT.captures(&text[name.end()..])?;
            let value = found.name("value")?;
            let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
            let is_json_number = found.name("close").is_some_and(|close| close.len() == 1)
                && found.name("quote").is_none();
            let is_variable = &found["sign"] == b"="
                && name.as_bytes().last().is_some_and(u8::is_ascii_uppercase)
                && text[name.end() + value.start() - 1] == b'=';
            let looks_random = has(u8::is_ascii_digit)
                && has(u8::is_ascii_alphabetic)
                && found.name("after").is_none();
            let is_secret =
                !is_json_number && (found.name("quote").is_some() || is_variable || looks_random);
            is_secret.then(|| name.end() + value.start()..name.end() + value.end())
        },
    )
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn masked(record: &Value) -> (Value, usize) {
        let mask = Mask::new("/home/alice", [r"C:\Users\bo\shop"].into_iter());
        (
            serde_json::from_slice(&mask.apply(record.to_string().as_bytes())).unwrap(),
            mask.secrets(),
        )
    }

    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(masked(&json!({"text": text})).0["text"], expected);
    }

    #[test]
    fn keys_and_tokens_are_masked_wherever_they_stand() {
        let tail = "a1B2".repeat(9);
        let keys = [
            "sk-ant-api03-",
            "ghp_",
            "github_pat_",
            "xoxb-",
            "sk_live_",
            "npm_",
            "eyJhbGciOiJI.eyJzdWIiOiIx.",
        ]
        .map(|start| format!("{start}{tail}"));
        for key in keys.iter().chain([&format!("AKIA{}", "A1".repeat(8))]) {
            check(
                &format!("{key}\n{key} \"{key}\" \x1b[1m{key}"),
                "[masked]\n[masked] \"[masked]\" \x1b[1m[masked]",
            );
            assert_eq!(masked(&json!([key, key])).1, 1);
        }
    }

    #[test]
    fn a_secret_is_known_by_its_surroundings() {
        check(
            "-H 'Authorization: Bearer abcdef0123456789xyz'",
            "-H 'Authorization: Bearer [masked]'",
        );
        check("postgres://app:hunter2@db/shop", "postgres://app:[masked]@db/shop");
        check(
            "DB_PASSWORD=swordfish\nAWS_SECRET_ACCESS_KEY=wJal/K7MD+bPx",
            "DB_PASSWORD=[masked]\nAWS_SECRET_ACCESS_KEY=[masked]",
        );
        check(
            "{\"apiKey\": \"correct-horse\"} token: 9f8e7d6c",
            "{\"apiKey\": \"[masked]\"} token: [masked]",
        );
        assert_eq!(
            masked(&json!({"password": "swordfish", "token": 123_456_789})),
            (json!({"password": "[masked]", "token": 123_456_789}), 1)
        );
    }

    #[test]
    fn ordinary_code_is_left() {
        for text in [
            "token = next_token",
            "secret = load2(path)",
            "password: string",
            "TOKEN=$GITHUB_TOKEN",
            "task-a-long-name-for-a-branch-here",
            "https://a.example:8080/x@y",
        ] {
            check(text, text);
        }
    }

    #[test]
    fn a_private_key_is_masked_whole_cut_short_or_in_a_diff() {
        let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE KEY-----"));
        check(
            &format!("{begin}\nMIIEowIBAAKCAQEA\nnb3BlbnNz/aC1+==\n{end}\nafterwards"),
            &format!("{begin}\n[masked]\n[masked]\n{end}\nafterwards"),
        );
        check(&format!("1\t{begin}\n2\tMIIEowIBAAKCAQEA"), &format!("1\t{begin}\n2\t[masked]"));
        let diff = |line: &str| json!({"lines": [format!("-{begin}"), format!("-{line}"), format!("-{line}"), format!("-{end}")], "afterwards": 1});
        assert_eq!(masked(&diff("MIIEowIBAAKCAQEA")), (diff("[masked]"), 1));
    }

    #[test]
    fn home_folders_lose_their_names() {
        check(
            "/home/alice/shop -home-alice-shop\nalice@box malice",
            "/home/user/shop -home-user-shop\nuser@box malice",
        );
        check(
            r"C:\Users\bo\shop, bo, D:\Users\eve\go",
            r"C:\Users\user\shop, bo, D:\Users\user\go",
        );
        check(
            "/Users/eve/a /mnt/c/Users/eve/a /-Users-eve-a",
            "/Users/user/a /mnt/c/Users/user/a /-Users-user-a",
        );
        check(
            "src/home/views/a ./home/views/a nav-home-link-a",
            "src/home/views/a ./home/views/a nav-home-link-a",
        );
    }
}
