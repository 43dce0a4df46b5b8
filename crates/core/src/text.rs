//! Shortens text for labels. A character is a Unicode scalar value.

/// At most `limit` characters, the last being `…` if any were dropped.
pub fn cut_to(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() { text.to_owned() } else { first(text, limit - 1) }
}

/// The first `count` characters, plus `…` if any were dropped.
pub fn first(text: &str, count: usize) -> String {
    match text.char_indices().nth(count) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The first line that is not blank, trimmed.
pub fn first_line(text: &str) -> &str {
    text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default()
}

/// The text with each run of whitespace as one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// A URL's host and port, or the start of whatever was given instead.
pub fn host(address: &str) -> String {
    let url = url::Url::parse(address.trim()).ok();
    match url.as_ref().and_then(|url| Some((url.host_str()?, url.port()))) {
        Some((host, Some(port))) => format!("{host}:{port}"),
        Some((host, None)) => host.to_owned(),
        None => first(address, 40),
    }
}
