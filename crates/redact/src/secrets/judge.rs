//! Tells a secret from the other things that stand in a secret's place: references to one,
//! placeholders, types, code and ordinary words.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::names::Meaning;
use super::shapes::{is_mixed_and_random, is_number, is_random, is_upper_case, is_uuid, words};
use crate::scan::{is_in, pattern};

const MIN_PASSWORD_BYTES: usize = 3;
const MIN_KEY_BYTES: usize = 6;
const MIN_STRONG_BYTES: usize = 8;
/// A shorter name in code, such as `dbPwdX`, can look random.
const MIN_GENERATED_BYTES: usize = 10;
/// With less evidence than a name and an assignment, a key must be random and this long.
const MIN_RANDOM_KEY_BYTES: usize = 16;

/// What stands for a secret, in any context.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\.\.\.|\*\*\*|(?i:xxxx|example|redacted|placeholder|\[masked\])|(?u:…|•|●)",
        r"|^(?:\$[({]|\{\{|\{%|#\{|<%|%[({]|\\\()",
        r"|^(?:<.*>|\{.*\}|\[.*\]|\(.*\)|%\w+%|@\w+@|__\w+__|%[a-z]|\$\d|[xX*._-]+)$",
        r"|^\$(?:[A-Z_][A-Z0-9_]*|[A-Za-z_]+\d?)(?:$|[-.:/\[@]|\$[A-Za-z_]+$)|^<[A-Za-z][a-z_-]*(?: |$)",
        r"|\{[a-z_.]*\}|^(?:%[a-z]\W*)+$|^#[[:xdigit:]]{6}$|\[\^",
    ))
});
/// Where a secret is kept, or what else a setting may hold: a path, an address, a version.
static LOCATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?:[a-z][a-z0-9+]*://|arn:|~/|\.\.?/|[A-Za-z]:[\\/]|[\^~>=v]*\d+\.\d+(?:$|\.))",
        r"|^/[a-z_.-]+(?:/|$)|^/Users/|^[\w.-]+@[\w-]+\.[a-z.]+$|^\d{4}-\d\d-\d\d",
        r"|^[\w./@-]+\.(?:pem|key|crt|p12|pfx|jks|json|ya?ml|toml|txt|env|md|[jt]sx?|py|rs|go|sh)(?:$|:)",
    ))
});
/// An expression: a call, an index, a generic type, a member, or a name with a sign before it.
static EXPRESSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^[&*!@:(\[{-]*(?:[A-Za-z_][A-Za-z_]*\d{0,3}[A-Za-z_]*)",
        r"(?:(?:[?!]?\.|::|->)[A-Za-z_#]\w*[?!]?(?:$|[.(\[<:,;)-])|!?\((?:$|[a-z_&*$\[{(]|[A-Z][A-Za-z_]{2}|\d*[,)])|\[[\w$:-]*(?:$|\])|<[A-Z&a-z][\w:<]*(?:$|[>,\[]))",
        r"|^[&*!@:~]+[A-Za-z_]+$|^[(\[{]|^\*+\)|[a-z]->[a-z]|^--?[a-z]|^&[\['a-z]|^/.*/[a-z]*$",
    ))
});

static DESCRIPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)-|(?:ed|ing|ly|ble|ive|al|ent|ant|ary|ory|ous|ful|less|ic|ete|wn|en|ten)$",
        r"|^(?:un|in|non)|^(?:secret|secure|strong|simple|random|public|private|always|already|longer",
        r"|shorter|plaintext|cleartext|correct|called|either|stored|needed|before|because|inside)$",
    ))
});

/// Values that are never secrets: keywords, types, states, and programs that need no argument.
const ORDINARY_WORDS: &str = "true false null nil none undefined nan yes no on off empty unset set \
    string str text int integer number bool boolean bytes any unknown object char varchar void \
    required optional hidden masked missing invalid incorrect wrong expired valid enabled disabled \
    changeme todo tbd fixme n/a na default auto inherit include omit same-origin read write \
    await new this self not the and or if is in as let var const function async return lambda \
    input value val data args params config options env prompt result response body form field \
    ok pass passed fail failed error success files compat bearer basic unchanged correct same \
    sh bash zsh reboot shutdown halt poweroff whoami pwd id ls cat rm curl wget python node make";
/// Words of which the names of secrets are made. A value with no other words is such a name.
const NAMING_WORDS: &str = "password passwd pass pwd pw passphrase secret token key api apikey \
    access auth x client private db user new old current confirm refresh id credentials bearer";
/// What a translation file has under the name `password`.
const TRANSLATED_LABELS: &str = "passwort kennwort wachtwoord contraseña contrasenya contrasinal \
    senha palavra-passe parola parolă lösenord passord adgangskode kodeord salasana lykilorð hasło \
    heslo geslo lozinka jelszó şifre parool parole slaptažodis pasahitza пароль парола лозинка \
    κωδικός סיסמה";
/// A value that starts or ends with one of these was made up to stand for a secret.
const PLACEHOLDER_WORDS: &str = "your yours here dummy fake mock sample insert replace enter some \
    invalid wrong";
/// Words that show that a bare value is a name in code.
const CODE_WORDS: &str = "hash hashed digest sha md utf base argon bcrypt pbkdf aes rsa ed oauth \
    uint int str string bytes buffer value input data type encoded field arg args";
/// Words that show that a value with spaces is a message, and not a passphrase.
const SENTENCE_WORDS: &str = "password passwords token key secret is are must should be not your \
    the a an to of for enter required invalid please least characters or and with when used \
    this that from will has have does can cannot any user match too was were";

/// How a value is written, which says how sure it is that it is data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// In quotes or tags.
    Literal,
    /// Given to an environment variable or a flag, where a bare word is text.
    Argument,
    /// Bare at the end of a line, as in YAML. It could be code.
    LineEnd,
    /// Among other words, as in prose or an expression.
    Loose,
}

pub fn is_placeholder(value: &[u8]) -> bool {
    if PLACEHOLDER.is_match(value) {
        return true;
    }
    let words = words(value);
    let has_placeholder_word = words.iter().any(|word| is_in(PLACEHOLDER_WORDS, word));
    has_placeholder_word && !is_random(value)
}

pub fn is_secret(value: &[u8], meaning: Meaning, setting: Setting) -> bool {
    let min_bytes = match meaning {
        Meaning::Password | Meaning::Pin => MIN_PASSWORD_BYTES,
        Meaning::Key | Meaning::Token => MIN_KEY_BYTES,
        Meaning::Vague | Meaning::Cookies => MIN_RANDOM_KEY_BYTES,
    };
    if value.len() < min_bytes || !value.iter().any(u8::is_ascii_alphanumeric) {
        return false;
    }
    let is_long_and_random = is_long_and_random(value);
    let could_be_code = matches!(setting, Setting::LineEnd | Setting::Loose);
    if is_placeholder(value)
        || (LOCATION.is_match(value) && !(is_long_and_random && is_base64(value)))
        || (could_be_code && EXPRESSION.is_match(value))
    {
        return false;
    }
    if is_number(value) {
        return is_secret_number(value, meaning, setting);
    }
    if value.contains(&b' ') {
        let may_be_phrase = matches!(meaning, Meaning::Password | Meaning::Key) && !could_be_code;
        return may_be_phrase && is_passphrase(value);
    }
    match meaning {
        Meaning::Pin => false,
        Meaning::Vague | Meaning::Cookies => {
            let is_assignment = value.windows(2).any(|pair| pair[0] == b'=' && pair[1] != b'=');
            is_long_and_random
                && !(is_assignment && could_be_code)
                && (!is_uuid(value) || setting == Setting::Argument)
        }
        Meaning::Key | Meaning::Token if setting == Setting::Loose => is_long_and_random,
        Meaning::Password | Meaning::Key | Meaning::Token => {
            is_long_and_random || is_chosen_secret(value, meaning, setting)
        }
    }
}

/// True if the word could say what a password is like, rather than what it is.
pub fn could_describe(word: &[u8]) -> bool {
    word.len() < MIN_KEY_BYTES || DESCRIPTION.is_match(word)
}

/// True if the secret could not be an ordinary word, number or name.
pub fn is_strong(value: &[u8]) -> bool {
    let has_letter = value.iter().any(u8::is_ascii_alphabetic);
    let is_made_of_names = words(value).iter().all(|word| {
        is_number(word) || is_in(NAMING_WORDS, word) || is_in("test admin root postgres", word)
    });
    let is_word_list = is_plain_name(value) && value.iter().any(|byte| b"-_.".contains(byte));
    let is_chosen = has_letter && has_digit_or_symbol(value) && !is_made_of_names;
    let has_many_words = value.split(|&byte| byte == b' ' || byte == b'-').count() > 3;
    is_long_and_random(value)
        || has_many_words
        || (value.len() >= MIN_STRONG_BYTES && is_chosen && !is_word_list)
}

fn is_long_and_random(value: &[u8]) -> bool {
    value.len() >= MIN_RANDOM_KEY_BYTES && (is_random(value) || is_uuid(value))
}

fn is_base64(value: &[u8]) -> bool {
    value.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte))
}

/// True if it has only the characters of names, and is not random.
fn is_plain_name(value: &[u8]) -> bool {
    let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_./".contains(byte);
    value.iter().all(is_name_byte) && !is_random(value)
}

fn has_digit_or_symbol(value: &[u8]) -> bool {
    value.iter().any(|byte| byte.is_ascii_digit() || b"!@#$%^&*+".contains(byte))
}

fn is_secret_number(value: &[u8], meaning: Meaning, setting: Setting) -> bool {
    let min_digits = match (meaning, setting) {
        (Meaning::Pin, _) | (Meaning::Password, Setting::Literal | Setting::Argument) => 4,
        (Meaning::Password, Setting::LineEnd | Setting::Loose) => 6,
        (Meaning::Key, Setting::Literal | Setting::Argument | Setting::LineEnd) => 8,
        (Meaning::Token, Setting::Literal | Setting::Argument | Setting::LineEnd) => 12,
        _ => return false,
    };
    value.len() >= min_digits
}

fn is_passphrase(value: &[u8]) -> bool {
    let is_sentence_word = |word: &[u8]| is_in(SENTENCE_WORDS, word);
    let mut parts = value.split(|&byte| byte == b' ');
    let is_label = value[0].is_ascii_uppercase() && !has_digit_or_symbol(value);
    !is_label
        && value.is_ascii()
        && !value.ends_with(b":")
        && parts.all(|part| !part.is_empty() && !b"-/".contains(&part[0]))
        && !words(value).into_iter().any(is_sentence_word)
}

fn is_translated_label(value: &[u8]) -> bool {
    let label = String::from_utf8_lossy(value).to_lowercase();
    is_in(TRANSLATED_LABELS, label.trim_end_matches(':').as_bytes())
}

/// Judges a value that a person may have chosen, and that may therefore be made of words.
fn is_chosen_secret(value: &[u8], meaning: Meaning, setting: Setting) -> bool {
    let words = words(value);
    let is_naming = |word: &&[u8]| is_in(NAMING_WORDS, word);
    let is_name = value.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(byte));
    let is_variable_name = is_name && is_upper_case(value) && value.contains(&b'_');
    // Chinese text, for one, is a label or a message.
    let is_foreign_text = value.iter().any(|&byte| byte >= 0xe0);
    if is_in(ORDINARY_WORDS, value) || is_variable_name || is_foreign_text {
        return false;
    }
    if is_name && words.iter().all(is_naming) {
        // People do use `secret` as a password, and nothing is called that in a shell.
        return value == b"secret" && setting != Setting::Loose && meaning == Meaning::Password;
    }
    if setting != Setting::Argument && is_translated_label(value) {
        return false;
    }
    // Random characters fall into short words, some of which are by chance `x`, `id` or `db`.
    let is_generated = value.len() >= MIN_GENERATED_BYTES && is_mixed_and_random(value);
    let has_code_word =
        !is_generated && words.iter().any(|word| is_naming(word) || is_in(CODE_WORDS, word));
    let is_unusual = has_digit_or_symbol(value) || (value.len() >= 8 && is_random(value));
    let is_test_value = is_name && is_in("test", words[0]) && words.iter().any(is_naming);
    match setting {
        _ if is_test_value && !is_unusual => false,
        Setting::Argument => true,
        Setting::Literal => is_unusual || meaning != Meaning::Token,
        Setting::LineEnd if is_name && has_code_word => {
            let has_long_number = words.iter().any(|word| is_number(word) && word.len() > 2);
            meaning != Meaning::Token && (has_long_number || value.contains(&b'-'))
        }
        Setting::LineEnd => is_unusual || meaning != Meaning::Token,
        Setting::Loose => {
            let is_technical = is_name && (has_code_word || value.contains(&b'/'));
            let ends_in_number = words.last().is_some_and(|last| is_number(last) && last.len() > 2);
            is_unusual && value.len() >= MIN_KEY_BYTES && (!is_technical || ends_in_number)
        }
    }
}
