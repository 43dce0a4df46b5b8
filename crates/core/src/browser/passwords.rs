//! Finds the passwords that a call types, from the shape of its input alone.
//!
//! A browser tool that is known has steps, which say what they type and where. This covers the
//! others: code that drives a browser, and tools that are not known.

use crate::classify::script;
use crate::classify::shell::{self, lex};
use crate::json::Json;
use crate::{body, paths};

/// An element is taken for a password field if its name, description or selector has one of these.
const PASSWORD_WORDS: &[&str] = &[
    "password",
    "passwd",
    "pwd",
    "passphrase",
    "passcode",
    "passwort",
    "kennwort",
    "wachtwoord",
    "mot de passe",
    "contraseña",
    "senha",
    "пароль",
    "密码",
    "密碼",
    "パスワード",
    "비밀번호",
];
/// What comes between an element and its new value in Playwright, Puppeteer, Selenium and the DOM.
const WAYS_TO_TYPE: &[&str] = &[
    "fill(",
    "type(",
    "pressSequentially(",
    "press_sequentially(",
    "sendKeys(",
    "send_keys(",
    "setValue(",
    "value =",
    "value=",
];
/// The starts of the names of programs that run such code.
const CODE_RUNNERS: &[&str] =
    &["node", "npx", "tsx", "bun", "deno", "python", "uv", "ruby", "playwright", "agent-browser"];
/// The keys under which an input names an element. Selenium's tools have the selector in `value`.
const ELEMENT_KEYS: &[&str] =
    &["element", "selector", "locator", "target", "ref", "name", "label", "field", "value"];
/// The keys under which an input has what to type, in the order in which they are tried.
const TEXT_KEYS: &[&str] = &["text", "value"];
/// Objects that are nested deeper are not looked into.
const MAX_DEPTH: usize = 6;
const MAX_ELEMENT_BYTES: usize = 120;
const MAX_ARGUMENTS_BYTES: usize = 500;

/// True if the words for an element suggest a password field.
pub fn names_password_field(text: &str) -> bool {
    let text = text.to_lowercase();
    PASSWORD_WORDS.iter().any(|word| text.contains(word))
}

/// The passwords that a tool's input types, as its fields or in code that it runs.
pub fn typed_by_input(input: Json<'_>) -> Vec<String> {
    let mut passwords = Vec::new();
    collect(input, 0, &mut passwords);
    passwords
}

/// The passwords that a shell tool's input types. Code that is only written to a file types nothing.
pub fn typed_by_command(input: Json<'_>) -> Vec<String> {
    let raw = input.raw();
    if !CODE_RUNNERS.iter().any(|runner| raw.contains(runner)) {
        return Vec::new();
    }
    let command = shell::command_text(input);
    let passwords = typed_by_code(&command);
    let runs_code = |simple: &lex::SimpleCommand| {
        let name = paths::name(simple.program());
        CODE_RUNNERS.iter().any(|runner| name.starts_with(runner))
    };
    if passwords.is_empty() || !lex::split(&command).commands.iter().any(runs_code) {
        return Vec::new();
    }
    passwords
}

fn collect(value: Json<'_>, depth: usize, passwords: &mut Vec<String>) {
    if depth > MAX_DEPTH {
        return;
    }
    value.unwrapped(|value| {
        if let Some(code) = value.str() {
            passwords.extend(typed_by_code(&code));
        }
        passwords.extend(typed_by_fields(value));
        for inner in value.items().chain(value.entries().map(|(_, inner)| inner)) {
            collect(inner, depth + 1, passwords);
        }
    });
}

/// The password in an object such as `{"selector": "#password", "value": "…"}`.
fn typed_by_fields(object: Json<'_>) -> Option<String> {
    let text_key = TEXT_KEYS.iter().find(|key| object.get(key).is_string())?;
    let mut element_keys = ELEMENT_KEYS.iter().filter(|&key| key != text_key);
    let is_password = element_keys.any(|key| {
        let element = object.get(key);
        // A long text under one of these keys is prose, which may only mention a password.
        element.raw().len() <= MAX_ELEMENT_BYTES && names_password_field(&element.text())
    });
    is_password.then(|| body::plain(object.get(text_key)))
}

/// The passwords in statements such as `page.fill('#password', '…')` or
/// `page.getByLabel('Password').fill('…')`. Only a literal is understood.
fn typed_by_code(code: &str) -> Vec<String> {
    let mut passwords = Vec::new();
    let mut searched_up_to = 0;
    for (dot, _) in code.match_indices('.') {
        let after_dot = &code[dot + 1..];
        let Some(arguments) = WAYS_TO_TYPE.iter().find_map(|way| after_dot.strip_prefix(way))
        else {
            continue;
        };
        let before = code[searched_up_to..dot].trim_end();
        let statement = before.rsplit([';', '\n']).next().unwrap_or_default();
        searched_up_to = dot;
        let end = arguments.floor_char_boundary(MAX_ARGUMENTS_BYTES);
        match script::leading_strings(&arguments[..end]).as_slice() {
            [text] if names_password_field(statement) => passwords.push(text.clone()),
            [selector, text] if names_password_field(selector) => passwords.push(text.clone()),
            _ => {}
        }
    }
    passwords
}
