//! Makes valid JSON of a tool's input that is incomplete, or is plain text.

use std::borrow::Cow;

use super::escapes::without_cut_escape;
use super::value::Document;

/// Containers that are nested deeper than this are not closed.
const MAX_OPEN_CONTAINERS: usize = 128;

/// `text` if it is JSON, and otherwise a JSON string that holds it.
pub fn quote_unless_json(text: &str) -> Cow<'_, str> {
    if Document::parse(text).root().exists() {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(serde_json::Value::from(text).to_string())
    }
}

/// `start` with its open string and containers closed. A key that has no value yet is left out.
pub fn close_partial(start: &str) -> String {
    // The brackets that close the open containers, innermost first.
    let mut closers = String::new();
    // The last position after which only closing brackets are missing, and those brackets.
    let mut safe_end = 0;
    let mut safe_closers = String::new();
    let mut is_in_string = false;
    let mut is_escaped = false;
    for (at, byte) in start.bytes().enumerate() {
        if is_escaped {
            is_escaped = false;
            continue;
        }
        match byte {
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            _ if is_in_string || closers.len() > MAX_OPEN_CONTAINERS => {}
            b'{' | b'[' => {
                closers.insert(0, if byte == b'{' { '}' } else { ']' });
                safe_end = at + 1;
                safe_closers.clone_from(&closers);
            }
            b'}' | b']' if !closers.is_empty() => {
                closers.remove(0);
            }
            b',' => {
                safe_end = at;
                safe_closers.clone_from(&closers);
            }
            _ => {}
        }
    }
    let closed = if is_in_string {
        format!("{}\"{closers}", without_cut_escape(start))
    } else {
        format!("{start}{closers}")
    };
    if Document::parse(&closed).root().exists() {
        closed
    } else {
        format!("{}{safe_closers}", &start[..safe_end])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_start_of_an_input_closes_to_json() {
        let input = r#"{"a": [1, {"b": "x\"\\ \u00e9 好"}, true], "command": "ls -l"}"#;
        for end in (1..=input.len()).filter(|&end| input.is_char_boundary(end)) {
            let start = &input[..end];
            let parsed = serde_json::from_str::<serde_json::Value>(&close_partial(start));
            assert!(parsed.is_ok(), "{start}");
        }
        assert_eq!(close_partial(r#"{"command": "ls -"#), r#"{"command": "ls -"}"#);
        assert_eq!(close_partial(r#"{"a": 1, "b"#), r#"{"a": 1}"#);
    }
}
