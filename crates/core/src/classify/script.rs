//! Finds the `tools.name(…)` calls in a code-mode script, without running it.
//!
//! Only literals are understood. Whatever the script computes reads as `null`,
//! so a command built at run time is still a command, with its text unknown.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

const MAX_DEPTH: usize = 32;

pub struct Planned {
    pub name: String,
    /// The first argument, as JSON.
    pub input: String,
}

pub fn calls(source: &str) -> Vec<Planned> {
    let mut scanner = Scanner { rest: source, constants: FxHashMap::default() };
    let mut found = Vec::new();
    while let Some(next) = scanner.peek() {
        match scanner.word() {
            "tools" if scanner.eat('.') => {
                let name = scanner.word().to_owned();
                if scanner.eat('(') {
                    found.push(Planned { name, input: scanner.literal(0).to_string() });
                }
            }
            "const" => {
                let name = scanner.word();
                if scanner.eat('=') && matches!(scanner.peek(), Some('"' | '\'' | '`')) {
                    let value = scanner.literal(0);
                    scanner.constants.insert(name, value);
                }
            }
            "" if matches!(next, '"' | '\'' | '`') => _ = scanner.string(next),
            "" => _ = scanner.eat(next),
            _ => {}
        }
    }
    found
}

struct Scanner<'a> {
    rest: &'a str,
    constants: FxHashMap<&'a str, Value>,
}

impl<'a> Scanner<'a> {
    /// The next character after spaces and comments.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => return self.rest.chars().next(),
            };
            self.rest = self.rest[2..].split_once(end).map_or("", |(_, after)| after);
        }
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.rest = &self.rest[wanted.len_utf8()..];
        }
        found
    }

    fn word(&mut self) -> &'a str {
        self.peek();
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    /// Reads a string. A template with a substitution has no known value.
    fn string(&mut self, quote: char) -> Option<String> {
        let mut chars = self.rest[1..].chars();
        let (mut text, mut known) = (String::new(), true);
        while let Some(next) = chars.next().filter(|&c| c != quote) {
            match next {
                '\\' => match chars.next() {
                    Some('n') => text.push('\n'),
                    Some('t') => text.push('\t'),
                    Some('r') => text.push('\r'),
                    Some('\n') | None => {}
                    Some('u') => {
                        let code =
                            u32::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16);
                        text.push(code.ok().and_then(char::from_u32).unwrap_or('\u{FFFD}'));
                    }
                    Some(other) => text.push(other),
                },
                '$' if quote == '`' && chars.as_str().starts_with('{') => known = false,
                _ => text.push(next),
            }
        }
        self.rest = chars.as_str();
        known.then_some(text)
    }

    fn literal(&mut self, depth: usize) -> Value {
        let value = match self.peek() {
            _ if depth == MAX_DEPTH => Value::Null,
            Some(quote @ ('"' | '\'' | '`')) => {
                self.string(quote).map_or(Value::Null, Value::String)
            }
            Some('[') => {
                let mut items = Vec::new();
                self.list('[', ']', |scanner| items.push(scanner.literal(depth + 1)));
                Value::Array(items)
            }
            Some('{') => {
                let mut fields = Map::new();
                self.list('{', '}', |scanner| fields.extend(scanner.field(depth + 1)));
                Value::Object(fields)
            }
            _ => {
                let word = self.word();
                self.constants
                    .get(word)
                    .cloned()
                    .unwrap_or_else(|| word.parse().unwrap_or_default())
            }
        };
        // In `"cat " + name` the string is not the whole value.
        let is_operand = self.peek().is_some_and(|next| "+.?([".contains(next));
        if is_operand { Value::Null } else { value }
    }

    fn field(&mut self, depth: usize) -> Option<(String, Value)> {
        let key = match self.peek()? {
            quote @ ('"' | '\'') => self.string(quote)?,
            _ => self.word().to_owned(),
        };
        let value =
            if self.eat(':') { self.literal(depth) } else { self.constants.get(&*key)?.clone() };
        Some((key, value))
    }

    /// Reads items between brackets, passing over whatever `item` leaves of each.
    fn list(&mut self, open: char, close: char, mut item: impl FnMut(&mut Self)) {
        self.eat(open);
        while self.peek().is_some() && !self.eat(close) {
            item(self);
            let mut nesting = 0_usize;
            while let Some(next) = self.peek().filter(|&next| nesting > 0 || next != close) {
                match next {
                    '"' | '\'' | '`' => _ = self.string(next),
                    _ => _ = self.eat(next),
                }
                match next {
                    '(' | '[' | '{' => nesting += 1,
                    ')' | ']' | '}' => nesting = nesting.saturating_sub(1),
                    ',' if nesting == 0 => break,
                    _ => {}
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(source: &str, expected: &[&str]) {
        let found: Vec<_> =
            super::calls(source).iter().map(|c| format!("{} {}", c.name, c.input)).collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn literals_become_json() {
        check(
            "const r = await tools.exec_command({cmd: 'a \\'b\\'', \"n\": 5, list: [true,],});",
            &[r#"exec_command {"cmd":"a 'b'","n":5,"list":[true]}"#],
        );
        check("const patch = `a\nb`\nawait tools.apply_patch(patch)", &[r#"apply_patch "a\nb""#]);
    }

    #[test]
    fn computed_values_are_unknown() {
        check("tools.x({cmd: 'cat ' + f(a, b), k: 1})", &[r#"x {"cmd":null,"k":1}"#]);
        check("tools.x({cmd: `cat ${name}`})", &[r#"x {"cmd":null}"#]);
        check("['a', 'b'].map(cmd => tools.x({cmd}))", &["x {}"]);
    }

    #[test]
    fn strings_and_comments_hold_no_calls() {
        check("// tools.a()\ntext('tools.b()'); /* tools.c() */ tools.d()", &["d null"]);
    }

    #[test]
    fn broken_source_ends() {
        check("tools.a({b: [1, {c: ')", &[r#"a {"b":[1,{"c":")"}]}"#]);
        check("tools.a({]]) 应", &["a {}"]);
    }
}
