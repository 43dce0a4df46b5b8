//! Tells what a name, such as `DB_PASS` or `apiKey`, says about its value.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::shapes::{is_number, words};
use crate::finding::SecretKind;
use crate::scan::{is_in, pattern};

pub const MAX_NAME_BYTES: usize = 80;

/// Every name that says something has one of these in it.
pub static KEYWORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        "(?i)pass|pw|pswd|psk|pin|mnemonic|secret|token|key|auth|cred|cookie|sess|sid|salt|pepper",
        "|sig|pat|jwt|bearer|seed|login|(?u:密码|密碼|口令|密钥|秘钥|令牌)",
    ))
});
/// The end of a last word that makes a name a password's, as in `PGPASSWORD`.
static PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        "(?i)(?:passw(?:or)?d|passwort|passphrase|passcode|pwd|pswd|mnemonic)$",
        "|^(?:db|admin|root|user|bind|require|store|key|ssh|smtp|mail|ftp|sql|mysql|pg)?(?:pass|pw)$",
        "|^(?:psk|masterauth)$",
    ))
});
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern("(?i)secret$|(?:api|access|secret|private|auth|app|master|license)(?:key|token)$")
});

/// Words that may follow a secret's name and leave its meaning as it is.
const NEUTRAL_ENDINGS: &str = "value val raw plain plaintext text string str bytes hex b base data \
    old new prod production dev staging live local default confirm confirmation phrase encoded";
/// Last words that make a name one of something about a secret.
const METADATA_ENDINGS: &str = "id ids name names file files path paths dir url uri endpoint type \
    types kind count length len size limit usage ref arn env var field label prefix format pattern \
    regex version index fingerprint digest checksum hash sha at time date expiry ttl header etag \
    alias algorithm mode method provider policy error message title description address uuid";
/// Words before `key` or `token` that make it a secret for certain.
const SECRET_QUALIFIERS: &str = "api access secret private priv encryption encrypt signing sign \
    master license licence account app application client auth subscription shared preshared admin \
    service deploy refresh bearer bot oauth jwt hmac aes crypto consumer unseal webhook personal";
/// Words before `key`, `token` or `pass` that make it no secret.
const PUBLIC_QUALIFIERS: &str = "public pub publishable cache idempotency foreign sort partition \
    object row map lookup storage host page next continuation pagination sync cancellation site \
    first second last final render single multi compiler low high one two session dedupe thread";
/// First words of names that are about a secret, such as `forgotPassword` and `getToken`.
const VERBS: &str = "is has use show hide forgot forget reset change enter invalid wrong missing \
    get read load fetch find ask prompt no";
/// Names whose values are secrets only if they are long and random.
const VAGUE_NAMES: &str = "key keys tokens secrets passwords auth salt pepper pat jwt bearer sid \
    sessid phpsessid jsessionid sessionid";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// Any value is a secret, even a word.
    Password,
    /// A number is a secret.
    Pin,
    /// A name such as `api_key`. Any value that is not too short is a secret.
    Key,
    /// A name such as `token`, which parsers also give to words.
    Token,
    /// A name such as `key`. Only a long and random value is a secret.
    Vague,
    /// The value is a list of cookies.
    Cookies,
}

impl Meaning {
    pub fn of(name: &[u8]) -> Option<Self> {
        if name.len() > MAX_NAME_BYTES || !KEYWORD.is_match(name) {
            return None;
        }
        if !name.is_ascii() {
            return Self::of_chinese(name);
        }
        let mut words = words(name);
        while words.last().is_some_and(|last| is_number(last) || is_in(NEUTRAL_ENDINGS, last)) {
            words.pop();
        }
        let (last, earlier) = words.split_last()?;
        let previous = earlier.last().copied().unwrap_or_default();
        if let Some(meaning) = Self::of_last_words(previous, last) {
            let is_about_secret = earlier.first().is_some_and(|first| is_in(VERBS, first));
            return Some(if is_about_secret { Self::Vague } else { meaning });
        }
        if is_in(METADATA_ENDINGS, last) {
            return None;
        }
        // A name such as `API_KEY_OPENAI` or `PASSWORD_ADMIN` says what the secret is for.
        let mut pairs = [b"".as_slice()].into_iter().chain(earlier.iter().copied()).zip(earlier);
        pairs.find_map(|(previous, word)| match Self::of_last_words(previous, word)? {
            Self::Password if !is_in("pass pw", word) => Some(Self::Token),
            Self::Key | Self::Token => Some(Self::Vague),
            _ => None,
        })
    }

    fn of_last_words(previous: &[u8], last: &[u8]) -> Option<Self> {
        let is_key_or_token = is_in("key token", last);
        if is_in("key keys token pass", last) && is_in(PUBLIC_QUALIFIERS, previous) {
            let is_session_token = is_in("session", previous) && is_in("token", last);
            return is_session_token.then_some(Self::Token);
        }
        if PASSWORD.is_match(last) {
            Some(Self::Password)
        } else if KEY.is_match(last) || (is_key_or_token && is_in(SECRET_QUALIFIERS, previous)) {
            Some(Self::Key)
        } else if last.to_ascii_lowercase().ends_with(b"token")
            || is_in("authorization credential credentials creds", last)
        {
            Some(Self::Token)
        } else if is_in("cookie cookies", last) {
            Some(Self::Cookies)
        } else if is_in("pin", last) {
            Some(Self::Pin)
        } else {
            is_in(VAGUE_NAMES, last).then_some(Self::Vague)
        }
    }

    fn of_chinese(name: &[u8]) -> Option<Self> {
        let name = str::from_utf8(name).ok()?;
        let ends_with_any = |words: [&str; 3]| words.iter().any(|word| name.ends_with(word));
        if ends_with_any(["密码", "密碼", "口令"]) {
            Some(Self::Password)
        } else {
            ends_with_any(["密钥", "秘钥", "令牌"]).then_some(Self::Key)
        }
    }

    pub fn kind(self) -> SecretKind {
        match self {
            Self::Password | Self::Pin => SecretKind::Password,
            Self::Key | Self::Token | Self::Vague => SecretKind::Key,
            Self::Cookies => SecretKind::Cookie,
        }
    }
}
