//! Writes untrusted text into Markdown so that none of it is read as markup.

/// Characters that mean something wherever they stand.
const ALWAYS_SPECIAL: &str = "\\`*_[]>#|~$";
/// CommonMark allows a list item's number this many digits.
const MAX_ITEM_DIGITS: usize = 9;

/// The text on one line, without the space around it.
pub fn line(line: &str) -> String {
    text(line.trim())
}

pub fn text(text: &str) -> String {
    let mut out = String::new();
    for (index, character) in text.char_indices() {
        match character {
            '<' => out.push_str("&lt;"),
            '&' => out.push_str("&amp;"),
            // A space of no width keeps `@name` from mentioning anybody.
            '@' => out.push_str("@\u{200B}"),
            _ if character.is_control() => out.push(' '),
            _ if needs_backslash(text, index, character) => out.extend(['\\', character]),
            _ => out.push(character),
        }
    }
    out
}

fn needs_backslash(text: &str, index: usize, character: char) -> bool {
    match character {
        // At the start, these would make a list or underline a heading.
        '-' | '+' | '=' => index == 0,
        // After a number at the start, these would make a numbered list.
        '.' | ')' => {
            (1..=MAX_ITEM_DIGITS).contains(&index)
                && text[..index].bytes().all(|byte| byte.is_ascii_digit())
                && matches!(text.as_bytes().get(index + 1), None | Some(b' '))
        }
        // A link may follow the text, and this would make an image of it.
        '!' => index + 1 == text.len(),
        _ => ALWAYS_SPECIAL.contains(character),
    }
}

pub fn code_block(code: &str, language: &str) -> String {
    let fence = "`".repeat((longest_backtick_run(code) + 1).max(3));
    let code = code.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ");
    let language: String =
        language.chars().filter(|&c| c.is_ascii_alphanumeric() || "+-#".contains(c)).collect();
    format!("{fence}{language}\n{code}\n{fence}")
}

pub fn code_span(code: &str) -> String {
    let code = code.replace(char::is_control, " ");
    let backticks = "`".repeat(longest_backtick_run(&code) + 1);
    let padding = if code.contains('`') { " " } else { "" };
    format!("{backticks}{padding}{code}{padding}{backticks}")
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Percent-encodes whatever could end a link's target, or the table cell that it is in.
pub fn link_target(address: &str) -> String {
    let mut out = String::new();
    for byte in address.bytes() {
        if byte.is_ascii_graphic() && !b"<>()\\`|".contains(&byte) {
            out.push(char::from(byte));
        } else {
            out += &format!("%{byte:02X}");
        }
    }
    out
}
