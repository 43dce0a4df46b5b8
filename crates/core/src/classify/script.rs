//! Finds the `tools.name(…)` calls in a code-mode script, without running it.
//!
//! Only literals are understood. Whatever the script computes reads as `null`,
//! so a command built at run time is still a command, with its text unknown.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

/// A literal that is nested deeper reads as `null`.
const MAX_LITERAL_DEPTH: usize = 32;

/// A call as it is written in a script's source.
pub struct ScriptedCall {
    pub name: String,
    /// The first argument, as JSON.
    pub input: String,
}

pub fn calls(source: &str) -> Vec<ScriptedCall> {
    let mut scanner = Scanner { rest: source, constants: FxHashMap::default() };
    let mut found = Vec::new();
    while let Some(next) = scanner.peek() {
        match scanner.word() {
            "tools" if scanner.eat('.') => {
                let name = scanner.word().to_owned();
                if scanner.eat('(') {
                    found.push(ScriptedCall { name, input: scanner.literal(0).to_string() });
                }
            }
            "const" => {
                let name = scanner.word();
                if scanner.eat('=') && scanner.peek().is_some_and(is_quote) {
                    let value = scanner.literal(0);
                    scanner.constants.insert(name, value);
                }
            }
            "" => scanner.skip(next),
            _ => {}
        }
    }
    found
}

/// The string literals at the start of a list of arguments, up to the first that is anything else.
pub fn leading_strings(arguments: &str) -> Vec<String> {
    let mut scanner = Scanner { rest: arguments, constants: FxHashMap::default() };
    let mut strings = Vec::new();
    while let Value::String(text) = scanner.literal(0) {
        strings.push(text);
        if !scanner.eat(',') {
            break;
        }
    }
    strings
}

fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '`')
}

struct Scanner<'a> {
    rest: &'a str,
    /// The strings that the script has named with `const`.
    constants: FxHashMap<&'a str, Value>,
}

impl<'a> Scanner<'a> {
    /// Skips spaces and comments, and returns the character after them.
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

    /// Skips `wanted` if it comes next, and returns whether it did.
    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        if found {
            self.rest = &self.rest[wanted.len_utf8()..];
        }
        found
    }

    /// Skips the character `next`, or the whole string that it opens.
    fn skip(&mut self, next: char) {
        if is_quote(next) {
            self.string(next);
        } else {
            self.eat(next);
        }
    }

    /// Reads an identifier or a whole number. It is empty if something else comes next.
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
        let mut text = String::new();
        let mut has_substitution = false;
        while let Some(next) = chars.next()
            && next != quote
        {
            match next {
                '\\' => match chars.next() {
                    Some('n') => text.push('\n'),
                    Some('t') => text.push('\t'),
                    Some('r') => text.push('\r'),
                    Some('\n') | None => {}
                    Some('u') => {
                        let digits: String = chars.by_ref().take(4).collect();
                        let decoded =
                            u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32);
                        text.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
                    }
                    Some(other) => text.push(other),
                },
                '$' if quote == '`' && chars.as_str().starts_with('{') => has_substitution = true,
                _ => text.push(next),
            }
        }
        self.rest = chars.as_str();
        if has_substitution { None } else { Some(text) }
    }

    /// Reads a value. One that is computed reads as `null`.
    fn literal(&mut self, depth: usize) -> Value {
        let value = match self.peek() {
            _ if depth == MAX_LITERAL_DEPTH => Value::Null,
            Some(quote) if is_quote(quote) => self.string(quote).map_or(Value::Null, Value::String),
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
                match self.constants.get(word) {
                    Some(value) => value.clone(),
                    None => word.parse().unwrap_or(Value::Null),
                }
            }
        };
        // In `"cat " + name` the string is not the whole value.
        let is_operand = self.peek().is_some_and(|next| "+.?([".contains(next));
        if is_operand { Value::Null } else { value }
    }

    /// Reads `key: value`, or a `key` alone that names a constant.
    fn field(&mut self, depth: usize) -> Option<(String, Value)> {
        let key = match self.peek()? {
            quote @ ('"' | '\'') => self.string(quote)?,
            _ => self.word().to_owned(),
        };
        let value =
            if self.eat(':') { self.literal(depth) } else { self.constants.get(&*key)?.clone() };
        Some((key, value))
    }

    /// Calls `read_item` at the start of each item between the brackets `open` and `close`.
    fn list(&mut self, open: char, close: char, mut read_item: impl FnMut(&mut Self)) {
        self.eat(open);
        while self.peek().is_some() && !self.eat(close) {
            read_item(self);
            self.skip_rest_of_item(close);
        }
    }

    /// Skips to just after the item's comma, or to just before the list's `close`.
    fn skip_rest_of_item(&mut self, close: char) {
        let mut nesting = 0_usize;
        while let Some(next) = self.peek() {
            if nesting == 0 && next == close {
                return;
            }
            self.skip(next);
            match next {
                '(' | '[' | '{' => nesting += 1,
                ')' | ']' | '}' => nesting = nesting.saturating_sub(1),
                ',' if nesting == 0 => return,
                _ => {}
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
