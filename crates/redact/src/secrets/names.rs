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
        "(?i)pass|pw|pswd|psk|pin|otp|mnemonic|secret|token|key|auth|cred|cookie|sess|sid|salt|pepper",
        "|pat|jwt|bearer|seed|sas|community|code|senha|kennwort|wachtwoord|contrasena",
        "|(?u:密码|密碼|口令|密钥|秘钥|令牌|パスワード|비밀번호|пароль|contraseña)",
    ))
});
/// The end of a last word that makes a name a password's, as in `PGPASSWORD`.
static PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        "(?i)(?:passw(?:or)?ds?|passwort|passphrase|passcode|pwd|pswd|mnemonic|authtok)$",
        "|^(?:db|admin|root|user|bind|require|store|key|ssh|smtp|mail|ftp|sql|mysql|pg)?(?:pass|pw)$",
        "|^(?:psk|masterauth|senha|kennwort|wachtwoord|contrasena)$",
    ))
});
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern("(?i)secret$|(?:api|access|secret|private|auth|app|master|license)(?:key|token)$")
});

static NAME_BEFORE_VALUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"([\w.-]+)["'\]]? *[:=]? *["'`]?$"#));

/// Names of two words, neither of which says as much by itself.
const TWO_WORD_NAMES: [(&str, &str, Meaning); 6] = [
    ("snmp server", "community", Meaning::Password),
    ("key", "material", Meaning::Password),
    ("pragma", "key", Meaning::Password),
    ("recovery backup", "code codes", Meaning::Token),
    ("totp otp mfa wallet", "seed", Meaning::Key),
    ("basic http redis rediscli proxy j", "auth", Meaning::Token),
];
/// Last words of the names of other values that look random.
const PUBLIC_NAMES: &str = "integrity nonce cursor commit signature cert certificate ca rsa ed";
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
    first second last final render single multi compiler low high one two dedupe thread";
/// First words of names that are about a secret, such as `forgotPassword` and `getToken`.
const VERBS: &str = "is has use show hide forgot forget reset change enter invalid wrong missing \
    get read load fetch find ask prompt no";
/// Names whose values are secrets only if they are long and random.
const VAGUE_NAMES: &str = "key keys tokens secrets auth salt pepper pat jwt bearer sid \
    sessid phpsessid jsessionid sessionid session sas";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
            return Self::in_other_script(name);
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
            return None;
        }
        for (firsts, seconds, meaning) in TWO_WORD_NAMES {
            if is_in(firsts, previous) && is_in(seconds, last) {
                return Some(meaning);
            }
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
        } else if is_in("pin otp", last) {
            Some(Self::Pin)
        } else {
            is_in(VAGUE_NAMES, last).then_some(Self::Vague)
        }
    }

    fn in_other_script(name: &[u8]) -> Option<Self> {
        let name = str::from_utf8(name).ok()?.to_lowercase();
        let ends_with_any = |list: &str| list.split(' ').any(|word| name.ends_with(word));
        if ends_with_any("密码 密碼 口令 パスワード 비밀번호 пароль contraseña")
        {
            Some(Self::Password)
        } else {
            ends_with_any("密钥 秘钥 令牌").then_some(Self::Key)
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

/// True if the value at `index` is given to a name such as `id`, `sha256` or `publicKey`.
pub fn names_something_else(text: &[u8], index: usize) -> bool {
    let before = &text[index.saturating_sub(MAX_NAME_BYTES)..index];
    let Some(found) = NAME_BEFORE_VALUE.captures(before) else { return false };
    let mut words = words(&found[1]);
    words.retain(|word| !is_number(word));
    words.last().is_some_and(|last| is_in(METADATA_ENDINGS, last) || is_in(PUBLIC_NAMES, last))
        || words.iter().any(|word| is_in(PUBLIC_QUALIFIERS, word))
}
