//! Finds the page's address in a result.

use crate::json::Document;

/// The words that come before an address. "Navigated" lacks its first letter, which has either case.
const ADDRESS_LABELS: &[&str] =
    &["avigated to: ", "avigated to ", "avigated back to ", "avigated forward to ", "- Page URL: "];
/// A label that starts this far into its line, or further, is part of the page's own text.
const LABEL_COLUMN_LIMIT: usize = 20;
const SCHEMES: &[&str] = &["http://", "https://", "file://", "about:"];

/// The address that a result last gives for the page on view.
pub fn url(output: &str) -> Option<String> {
    if output.starts_with('{')
        && let Some(url) = Document::parse(output).root().get("url").non_blank()
    {
        return Some(url);
    }
    let own_tab = own_tab_prefix(output);
    let mut last_url = None;
    let mut follows_title = false;
    for line in output.lines() {
        if let Some(url) = address_in_line(line.trim(), own_tab.as_deref(), follows_title)
            && SCHEMES.iter().any(|scheme| url.starts_with(scheme))
        {
            last_url = Some(url);
        }
        // agent-browser prints a page's title after a tick, and its address on the next line.
        follows_title = line.starts_with("✓ ");
    }
    last_url.map(str::to_owned)
}

/// Claude in Chrome lists all tabs. This is the start of the line for the one that the call ran in.
fn own_tab_prefix(output: &str) -> Option<String> {
    let (_, rest) = output.rsplit_once("Executed on tabId: ")?;
    Some(format!("• tabId {}: ", rest.lines().next()?))
}

/// The part of a line that may be the page's address.
fn address_in_line<'a>(
    line: &'a str,
    own_tab: Option<&str>,
    follows_title: bool,
) -> Option<&'a str> {
    for label in ADDRESS_LABELS {
        if let Some((before, rest)) = line.split_once(label)
            && before.len() < LABEL_COLUMN_LIMIT
        {
            return Some(rest.split(' ').next()?.trim_end_matches('.'));
        }
    }
    // Chrome DevTools lists a page as `2: Title (URL) [selected]`, or as `2: URL [selected]`.
    if let Some((page, _)) = line.split_once(" [selected]") {
        return in_last_parentheses(page)
            .filter(|url| url.contains(':'))
            .or(page.rsplit(' ').next());
    }
    if line.contains(" RootWebArea ") {
        let (_, rest) = line.rsplit_once(" url=\"")?;
        return rest.split('"').next();
    }
    if own_tab.is_some_and(|prefix| line.starts_with(prefix)) {
        return in_last_parentheses(line);
    }
    follows_title.then_some(line)
}

/// The text in the parentheses that end `line`, without any quotes around it.
fn in_last_parentheses(line: &str) -> Option<&str> {
    let (_, rest) = line.rsplit_once(" (")?;
    Some(rest.strip_suffix(')')?.trim_matches('"'))
}
