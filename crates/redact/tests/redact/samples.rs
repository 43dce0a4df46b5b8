//! Makes texts from the forms in `cases`.
//!
//! In a form, `«…»` is a secret, `⏎` a line break and `⇥` a tab. `{hex32}` is that many characters of
//! an alphabet. `·` is dropped: it keeps secret scanners from flagging the file.

use std::sync::LazyLock;

use regex::{Captures, Regex};

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";
const WORDS: &[&str] =
    &["walrus", "maple", "thunder", "pickle", "orbit", "velvet", "falcon", "meadow", "copper"];

static SECRET: LazyLock<Regex> = LazyLock::new(|| Regex::new("«(.*?)»").unwrap());
static CHARACTERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([a-z]+)(\d+)\}|\{uuid\}").unwrap());

pub struct Sample {
    pub text: String,
    pub secrets: Vec<String>,
    /// The text with `[masked]` in the place of each secret.
    pub expected: String,
}

pub fn forms(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with("##"))
}

/// A generator of values, which gives the same ones in every run.
#[derive(Default)]
pub struct Values {
    state: u64,
}

impl Values {
    pub fn sample(&mut self, form: &str) -> Sample {
        let form = form.replace('⏎', "\n").replace('⇥', "\t");
        let mut secrets = Vec::new();
        let text = SECRET.replace_all(&form, |found: &Captures<'_>| {
            let secret = self.secret(&found[1]);
            secrets.push(secret.clone());
            secret
        });
        let expected = SECRET.replace_all(&form, "[masked]").into_owned();
        Sample { text: self.fill(&text).replace('·', ""), secrets, expected }
    }

    fn secret(&mut self, name: &str) -> String {
        let word = self.pick(WORDS);
        let other = self.pick(WORDS);
        let capitalised = word[..1].to_uppercase() + &word[1..];
        let mark = self.pick(&["!", "@", "#", "%", "^", "*", "_", "-", "+", "$"]);
        let operator = self.pick(&["&", ";", "|", "(", ")", "<", ">", ",", ":", "?", "=", "]"]);
        let choices = match name {
            "word" => vec![word.to_owned(), format!("{word}{other}")],
            "phrase" => vec![format!("{word} {other} harbour lantern")],
            "password" => vec![
                format!("{capitalised}{{digit4}}!"),
                format!("{word}{{digit2}}"),
                format!("{capitalised}{mark}{other}{{digit1}}"),
                format!("{{alnum5}}{mark}{{alnum6}}{{digit1}}"),
                "{alnum15}{digit1}".to_owned(),
                "{letter18}".to_owned(),
            ],
            "punctuated" => vec![
                format!("{{alnum4}}{operator}{{alnum4}}{mark}{{alnum4}}"),
                format!("{capitalised}{operator}{other}{mark}{{digit2}}"),
                format!("{mark}{{digit1}}{{alnum9}}{operator}"),
            ],
            "token" => ["{alnum32}", "{hex40}", "{base43}=", "{url40}", "{uuid}", "{letter28}"]
                .map(str::to_owned)
                .to_vec(),
            pattern => vec![pattern.to_owned()],
        };
        let index = self.below(choices.len());
        self.fill(&choices[index])
    }

    fn fill(&mut self, pattern: &str) -> String {
        let filled = CHARACTERS.replace_all(pattern, |found: &Captures<'_>| {
            let Some(name) = found.get(1) else {
                return self.fill("{hex8}-{hex4}-4{hex3}-a{hex3}-{hex12}");
            };
            let alphabet = alphabet(name.as_str()).into_bytes();
            let count: usize = found[2].parse().unwrap();
            (0..count).map(|_| char::from(self.pick(&alphabet))).collect()
        });
        filled.into_owned()
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A step of a linear congruential generator.
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % limit
    }
}

fn alphabet(name: &str) -> String {
    match name {
        "digit" => DIGITS.to_owned(),
        "hex" => format!("{DIGITS}abcdef"),
        "lower" => format!("{LOWER}{DIGITS}"),
        "upper" => format!("{UPPER}234567"),
        "letter" => format!("{LOWER}{UPPER}"),
        "alnum" => format!("{LOWER}{UPPER}{DIGITS}"),
        "base" => format!("{LOWER}{UPPER}{DIGITS}+/"),
        "url" => format!("{LOWER}{UPPER}{DIGITS}-_"),
        _ => panic!("no alphabet is called {name}"),
    }
}

/// The ways in which a file's text reaches a transcript.
pub const FRAMINGS: [fn(&str) -> String; 8] = [
    |text| text.to_owned(),
    |text| each_line(text, |_, line| format!("{line}\r\n")),
    |text| each_line(text, |_, line| format!("+{line}\n")),
    |text| each_line(text, |_, line| format!("-{line}\n")),
    |text| each_line(text, |number, line| format!("{number:>6}→{line}\n")),
    |text| each_line(text, |number, line| format!("{number}\t{line}\n")),
    |text| each_line(text, |number, line| format!("conf/app.txt:{number}:{line}\n")),
    |text| each_line(text, |_, line| format!("\x1b[32m{line}\x1b[0m\n")),
];

fn each_line(text: &str, frame: impl Fn(usize, &str) -> String) -> String {
    text.lines().zip(9..).map(|(line, number)| frame(number, line)).collect()
}
