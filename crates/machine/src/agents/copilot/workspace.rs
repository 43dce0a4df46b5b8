//! Reads a session's name from `workspace.yaml`, which is a flat map of scalars.

use tooltrail_core::json::Document;

/// Returns `None` if the session has no name that is better than its first prompt.
pub fn id_and_title(yaml: &str) -> Option<(String, String)> {
    let id = value_of(yaml, "id")?;
    let name = value_of(yaml, "name");
    if value_of(yaml, "user_named").as_deref() == Some("true") {
        return Some((id, name?));
    }
    // Until the agent has thought of a name, it uses the first prompt, with any tags that are in it.
    let title = name.or_else(|| value_of(yaml, "summary"))?;
    let has_markup = ["</", "/>", "[["].iter().any(|mark| title.contains(mark));
    if has_markup || title.starts_with('<') { None } else { Some((id, title)) }
}

/// The value of a key, on one line. Returns `None` if it is missing or empty.
fn value_of(yaml: &str, key: &str) -> Option<String> {
    let start = format!("{key}:");
    let mut lines = yaml.lines().skip_while(|line| !line.starts_with(&start));
    let first = lines.next()?[start.len()..].trim();
    let is_block = first.starts_with(['|', '>']);
    let mut parts = if is_block { Vec::new() } else { vec![first] };
    parts.extend(lines.take_while(|line| line.is_empty() || line.starts_with(' ')).map(str::trim));
    parts.retain(|part| !part.is_empty());
    let written = parts.join(" ");
    let value = if is_block { written } else { unquoted(&written) };
    if value.trim().is_empty() { None } else { Some(value) }
}

fn unquoted(scalar: &str) -> String {
    if let Some(inside) = scalar.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        return inside.replace("''", "'");
    }
    if let Some(inside) = scalar.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        // The usual escapes are those of JSON.
        return Document::parse(scalar).root().non_blank().unwrap_or_else(|| inside.to_owned());
    }
    if matches!(scalar, "null" | "~") { String::new() } else { scalar.to_owned() }
}
