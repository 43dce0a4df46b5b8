//! Reads the elements in a snapshot of a page.
//!
//! A line is known by its reference and not by its start, since a snapshot may
//! come through `grep`, or with line numbers.

use crate::browser::Area;
use crate::json::Document;
use crate::text;

const MAX_NAME_CHARS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    /// Its ARIA role, such as `button`.
    pub role: String,
    pub name: Option<String>,
    pub is_password: bool,
    /// It is `None` if the snapshot does not show that.
    pub is_checked: Option<bool>,
    pub area: Option<Area>,
}

impl Element {
    fn new(role: &str, name: &str) -> Self {
        Self { role: role.to_owned(), name: tidy_name(name), ..Self::default() }
    }
}

/// An element's name on one line and of bounded length, unless it is blank.
pub fn tidy_name(name: &str) -> Option<String> {
    let name = text::cut_to(&text::one_line(name), MAX_NAME_CHARS);
    if name.is_empty() { None } else { Some(name) }
}

/// Calls `visit` with the reference and the description of each element in `output`.
pub fn elements(output: &str, mut visit: impl FnMut(&str, Element)) {
    // browser-use gives its state as JSON.
    if output.starts_with('{') {
        for element in Document::parse(output).root().get("interactive_elements").items() {
            let name = element.first_non_blank(&["text", "placeholder"]).unwrap_or_default();
            visit(element.get("index").raw(), Element::new(element.get("tag").raw_str(), &name));
        }
    }
    // A long result is saved as JSON, and only a preview or a search of that reaches the transcript.
    let is_escaped =
        output.contains("\\n  ") && (output.contains("uid=") || output.contains("ref="));
    let unescaped;
    let snapshot = if is_escaped {
        unescaped = output.replace("\\n", "\n").replace("\\\"", "\"");
        &unescaped
    } else {
        output
    };
    for line in snapshot.lines() {
        let parsed =
            parse_uid_line(line).or_else(|| parse_find_line(line)).or_else(|| parse_ref_line(line));
        if let Some((reference, element)) = parsed {
            visit(reference, element);
        }
    }
}

/// Reads a line of Chrome DevTools: `uid=1_4 textbox "Full name" focusable value="Ada"`.
fn parse_uid_line(line: &str) -> Option<(&str, Element)> {
    let (before, rest) = line.split_once("uid=")?;
    // After one of these, `uid=` is part of a name or an attribute.
    if before.contains(['"', '[']) {
        return None;
    }
    let (reference, rest) = rest.split_once(' ')?;
    let (role, rest) =
        if rest.starts_with('"') { ("", rest) } else { rest.split_once(' ').unwrap_or((rest, "")) };
    let (name, attributes) = split_name_from_attributes(rest);
    // A text field that makes suggestions as one types has the role `combobox` too.
    let role = if attributes.contains("autocomplete=") { "textbox" } else { role };
    let mut element = Element::new(role, name);
    if !attributes.contains("checked=") {
        element.is_checked = Some(attributes.split(' ').any(|word| word == "checked"));
    }
    Some((reference, element))
}

/// Quotes inside a name are not escaped, so it ends at the first quote that only attributes follow.
fn split_name_from_attributes(text: &str) -> (&str, &str) {
    let Some(text) = text.strip_prefix('"') else { return ("", text) };
    for (at, _) in text.match_indices('"') {
        let after = &text[at + 1..];
        let before_first_value = after.split_once("=\"").map_or(after, |(words, _)| words);
        let are_attributes = after.starts_with(' ')
            && before_first_value.chars().all(|c| c == ' ' || c.is_ascii_alphabetic());
        if after.is_empty() || are_attributes {
            return (&text[..at], after);
        }
    }
    (text, "")
}

/// Reads a line of Claude in Chrome's `find`: `- ref_20: textbox "Email" (text) - why it matches`.
/// The quotes may be doubled.
fn parse_find_line(line: &str) -> Option<(&str, Element)> {
    let (reference, rest) = line.trim_start().strip_prefix("- ")?.split_once(": ")?;
    if !reference.starts_with("ref_") {
        return None;
    }
    let (role, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    let name =
        rest.strip_prefix('"').and_then(|rest| rest.trim_start_matches('"').split('"').next());
    let is_password = rest.contains("(password)");
    Some((reference, Element { is_password, ..Element::new(role, name.unwrap_or_default()) }))
}

/// Reads a line that has its reference in brackets:
///
/// - Playwright's `- textbox "Name" [ref=e5] [box=8,8,90,20]: Ada`
/// - agent-browser's `- heading "Name" [level=1, ref=e8]`
/// - Claude in Chrome's `textbox "Name" [ref_4] type="text"`
fn parse_ref_line(line: &str) -> Option<(&str, Element)> {
    let at = ["[ref=", ", ref=", "[ref_"].iter().find_map(|marker| line.find(marker))?;
    let (head, tail) = line.split_at(at);
    let from_reference = tail.trim_start_matches(['[', ',', ' ']).trim_start_matches("ref=");
    let reference = from_reference.split([']', ',']).next()?;

    // The name, with its quotes, lies between the role and the attributes. It may be missing.
    let quoted_name = match (head.find('"'), head.rfind('"')) {
        (Some(open), Some(close)) if open < close => open..close + 1,
        _ => {
            let attributes_start = head.find('[').unwrap_or(head.len());
            attributes_start..attributes_start
        }
    };
    let role = line[..quoted_name.start].split_whitespace().last().unwrap_or_default();
    let attributes = line[quoted_name.end..].split("]: ").next().unwrap_or_default();
    // YAML wraps some lines in single quotes, and then doubles those inside.
    let name = if role.starts_with('\'') {
        unquote(&line[quoted_name].replace("''", "'"))
    } else {
        unquote(&line[quoted_name])
    };

    let mut element = Element::new(role.trim_start_matches('\''), &name);
    element.is_password = attributes.contains("type=\"password\"");
    element.area = parse_box(attributes);
    let shows_checked = !tail.starts_with("[ref_") && !attributes.contains("=mixed");
    if shows_checked {
        element.is_checked =
            Some(attributes.contains("[checked]") || attributes.contains("checked=true"));
    }
    Some((reference, element))
}

/// Decodes a name as a JSON string or, failing that, only takes off its quotes.
fn unquote(quoted: &str) -> String {
    if quoted.is_empty() {
        return String::new();
    }
    let decoded = Document::parse(quoted).root().non_blank();
    decoded.unwrap_or_else(|| quoted[1..quoted.len() - 1].to_owned())
}

/// The area in `[box=8,8,90,20]`.
fn parse_box(attributes: &str) -> Option<Area> {
    let (_, rest) = attributes.split_once("[box=")?;
    let numbers: Vec<f32> =
        rest.split([',', ']']).map_while(|number| number.parse().ok()).collect();
    let [x, y, width, height] = *numbers else { return None };
    let is_valid =
        width >= 0.0 && height >= 0.0 && (x + width).is_finite() && (y + height).is_finite();
    is_valid.then_some(Area { x, y, width, height })
}
