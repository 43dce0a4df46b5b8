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

/// Spells out the characters that show as nothing or turn text around, such as `<U+202E>`.
/// Nobody should approve what they cannot see.
pub fn revealed(text: &str) -> String {
    let is_hidden = |next: char| match next {
        '\n' | '\t' | ' ' => false,
        '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{180E}' | '\u{3164}'
        | '\u{FEFF}' | '\u{FFA0}' => true,
        '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' => true,
        '\u{FE00}'..='\u{FE0F}' | '\u{E0000}'..='\u{E0FFF}' => true,
        _ => next.is_control() || next.is_whitespace(),
    };
    text.chars()
        .map(|next| {
            if is_hidden(next) { format!("<U+{:04X}>", u32::from(next)) } else { next.to_string() }
        })
        .collect()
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
