//! The syntaxes that join a name to its value.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::lines::LINE_NUMBER;
use crate::scan::pattern;

/// What joins a name to its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// The value is under a key of its own, as in `name: TOKEN` followed by `value: …`.
    Pair,
    /// The end of a tag, as in `<password>`.
    Tag,
    /// A type and an equals sign.
    Declaration,
    /// The end of a line, after which the value is indented.
    Block,
    Operator,
    /// A comma after a name in quotes, as in `getenv("TOKEN", …)`.
    NextArgument,
    Call,
    /// Words such as `is`, or the bar of a table.
    Prose,
    Space,
}

/// The pattern of each link, in the order in which they are tried.
pub static LINKS: LazyLock<[(Link, Regex); 9]> = LazyLock::new(|| {
    let gap = format!(r"[ \t]*(?:\r?\n{LINE_NUMBER}?[+-]?[ \t]*)?");
    let close = r#"["'`]?[\]}]?\*{0,2}"#;
    [
        (
            Link::Pair,
            format!(
                r#"["']?(?:,|: ?\{{)?{gap}(?:"?[Tt]ype"?[:=] ?"?\w+"?,?{gap})?["']?(?:\w+:|Parameter)?[Vv]alue["']?[ \t]*[:=][ \t]*|(?:" \{{[^}}]*?\b|["'],[^()\n]*?\b| = \w+\()default *= *"#
            ),
        ),
        (
            Link::Tag,
            format!(
                r#"(?:</(?:key|name)>{gap}<(?:string|value)|["']?(?: [\w:]+="[^"<>\n]*")*)>{gap}(?:<(?:value|string)>{gap})?(?:<!\[CDATA\[)?"#
            ),
        ),
        (
            Link::Declaration,
            format!(
                r#"{close}(?:\??: ?[&\w\[\]'<>|?. ]+?| +(?:As \w+|(?i:string|text|\[\]byte))| \{{[ a-z;]*\}}|\[\d*\])? *= ?(?:\({gap}|{gap})"#
            ),
        ),
        (Link::Block, r":[ \t]*(?:[|>][+-]?)?[ \t]*\r?\n".to_owned()),
        (
            Link::Operator,
            format!(
                r"{close}(?: \d)?[ \t]*(?::=|=>|\|\|=?|\?\?=?|\?=|[=!]==?|<-|=|%3[Dd]|:-|:|(?u:：))(?:\*\* |[ \t]*)(?:(?:&|!!)\w+ +)?"
            ),
        ),
        (Link::NextArgument, format!(r#"["'\]]{{0,3}}(?:,| to|\)\.(?:fill|type|send_?[kK]eys|unwrap_or|orElse)\(|\) (?:or|\|\||\?\?|\?:)){gap}"#)),
        (Link::Call, r"(?:\.equals)?[({] ?".to_owned()),
        (
            Link::Prose,
            format!(
                r"(?:'s |{close}(?: \([^()\n]*\): | (?:is \w+ )?for [^\n:,]{{1,50}}: |(?: (?:for|of|on|to) [^\n:,]{{1,50}}?)?(?: is now| is set to| is| was| to| will be| should be| as)(?::| )| *(?u:是|为|為)(?u:[：:])?| *\|| [0-9] | -+>? ))[ \t]*"
            ),
        ),
        (Link::Space, r#"["']?[ \t]+"#.to_owned()),
    ]
    .map(|(link, source)| (link, pattern(&format!("^(?:{source})"))))
});
