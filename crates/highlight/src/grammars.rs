//! Highlights with syntect.

use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::Class;

/// A longer line is minified code or data, on which a grammar can take seconds.
const MAX_LINE_BYTES: usize = 1000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_no_newlines);

/// The first of these that a scope starts with gives its class.
static CLASSES: LazyLock<Vec<(Scope, Class)>> = LazyLock::new(|| {
    let table = [
        ("comment", Class::Comment),
        ("string", Class::String),
        ("constant", Class::Constant),
        ("keyword.operator", Class::Plain),
        ("keyword", Class::Keyword),
        ("storage", Class::Keyword),
        ("entity.name.function", Class::Function),
        ("support.function", Class::Function),
        ("entity.name", Class::Type),
        ("support.type", Class::Type),
        ("support.class", Class::Type),
    ];
    table.into_iter().filter_map(|(name, class)| Some((Scope::new(name).ok()?, class))).collect()
});

/// Highlights one piece of code, a line at a time.
pub struct Highlighter {
    parser: ParseState,
    scopes: ScopeStack,
}

impl Highlighter {
    /// For a language's name, or a file's name or extension. `None` if there is no grammar for it.
    pub fn new(language: &str) -> Option<Self> {
        let token = language.rsplit(['.', '/', '\\']).next().filter(|token| !token.is_empty())?;
        let syntax = SYNTAXES.find_syntax_by_token(token)?;
        Some(Self { parser: ParseState::new(syntax), scopes: ScopeStack::new() })
    }

    /// The spans of the next line, which together are the line.
    pub fn line<'a>(&mut self, line: &'a str) -> Vec<(Class, &'a str)> {
        // A line that is too long, or that the grammar fails on, keeps the class that is open.
        let operations = if line.len() <= MAX_LINE_BYTES {
            self.parser.parse_line(line, &SYNTAXES).unwrap_or_default()
        } else {
            Vec::new()
        };
        let mut spans = Vec::new();
        for (range, operation) in ScopeRangeIterator::new(&operations, line) {
            let class = match self.scopes.apply(operation) {
                Ok(()) => class_of(&self.scopes),
                // The grammar has restored scopes that it never cleared.
                Err(_) => Class::Plain,
            };
            if !range.is_empty() {
                spans.push((class, &line[range]));
            }
        }
        spans
    }
}

/// The class of the innermost scope that has one.
fn class_of(scopes: &ScopeStack) -> Class {
    let known = |scope: &Scope| CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope));
    scopes.as_slice().iter().rev().find_map(known).map_or(Class::Plain, |(_, class)| *class)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_picks_the_grammar() {
        let line = "return 'a'  # 好";
        let spans = Highlighter::new("src/cart.py").unwrap().line(line);
        assert_eq!(spans.iter().map(|(_, text)| *text).collect::<String>(), line);
        assert!(
            spans.contains(&(Class::Keyword, "return")) && spans.contains(&(Class::String, "a"))
        );
        assert_eq!(spans.last().unwrap().0, Class::Comment);
        assert!(Highlighter::new("no-such-language").is_none());
    }

    #[test]
    fn a_very_long_line_stays_plain() {
        let line = "return 1; ".repeat(200);
        assert_eq!(Highlighter::new("js").unwrap().line(&line), [(Class::Plain, &*line)]);
    }
}
