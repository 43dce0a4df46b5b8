//! Makes JSON of an input that has only partly come.

use super::Document;

/// `start` with its open string and containers closed. A key that has no value yet is left out.
pub fn closed(start: &str) -> String {
    // `safe` is the last place after which nothing is missing but closing marks, and those marks.
    let (mut open, mut safe, mut is_in_string, mut is_escaped) =
        (String::new(), (0, String::new()), false, false);
    for (at, byte) in start.bytes().enumerate() {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'"' => is_in_string ^= true,
            _ if is_in_string || open.len() > 128 => {}
            b'{' | b'[' => {
                open.insert(0, char::from(byte + 2));
                safe = (at + 1, open.clone());
            }
            b'}' | b']' => open.replace_range(..open.len().min(1), ""),
            b',' => safe = (at, open.clone()),
            _ => {}
        }
    }
    // The last few bytes may be part of an escape.
    let end = start
        .rfind('\\')
        .filter(|at| is_in_string && start.len() - at < 6)
        .map_or(start.len(), |at| start[..at].trim_end_matches('\\').len());
    let whole = format!("{}{}{open}", &start[..end], if is_in_string { "\"" } else { "" });
    if Document::parse(&whole).root().exists() {
        whole
    } else {
        format!("{}{}", &start[..safe.0], safe.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_start_of_an_input_closes_to_json() {
        let input = r#"{"a": [1, {"b": "x\"\\ \u00e9 好"}, true], "command": "ls -l"}"#;
        for end in (1..=input.len()).filter(|&end| input.is_char_boundary(end)) {
            assert!(
                serde_json::from_str::<serde_json::Value>(&closed(&input[..end])).is_ok(),
                "{}",
                &input[..end]
            );
        }
        assert_eq!(
            [r#"{"command": "ls -"#, r#"{"a": 1, "b"#].map(closed),
            [r#"{"command": "ls -"}"#, r#"{"a": 1}"#]
        );
    }
}
