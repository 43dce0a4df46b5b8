//! Finds the names of elements in Playwright code.

use super::snapshot::tidy_name;

/// The methods whose arguments are values, which could be mistaken for part of the locator.
const METHODS_WITH_VALUES: &[&str] =
    &[".fill(", ".pressSequentially(", ".selectOption(", ".dragTo("];
/// What comes right before a name in a locator.
const NAME_PREFIXES: &[&str] = &[
    "name: '",
    "getByLabel('",
    "getByText('",
    "getByPlaceholder('",
    "getByTitle('",
    "getByAltText('",
];

/// What one statement of Playwright code says about the element that it acts on.
pub struct EchoedElement {
    pub name: Option<String>,
    pub is_link: bool,
    /// The name of the element that it is dragged to.
    pub drag_end_name: Option<String>,
}

/// The element in each statement of the code that Playwright says it ran.
pub fn echoed_elements(output: &str) -> Vec<EchoedElement> {
    let Some((_, rest)) = output.split_once("### Ran Playwright code") else { return Vec::new() };
    let code = rest.split("\n###").next().unwrap_or_default();
    let mut elements = Vec::new();
    for statement in code.lines().filter(|line| line.starts_with("await page")) {
        let locator_end =
            METHODS_WITH_VALUES.iter().filter_map(|method| statement.find(method)).min();
        let (locator, call) = statement.split_at(locator_end.unwrap_or(statement.len()));
        let role = locator.rsplit_once("getByRole(").map(|(_, arguments)| arguments);
        elements.push(EchoedElement {
            name: name_in_code(locator),
            is_link: role.is_some_and(|role| role.starts_with("'link'")),
            drag_end_name: call.strip_prefix(".dragTo(").and_then(name_in_code),
        });
    }
    elements
}

/// The last name in a locator such as `getByRole('button', { name: 'Pay' })`.
pub fn name_in_code(locator: &str) -> Option<String> {
    let starts =
        NAME_PREFIXES.iter().filter_map(|prefix| Some(locator.rfind(prefix)? + prefix.len()));
    let mut chars = locator[starts.max()?..].chars();
    let mut name = String::new();
    while let Some(next) = chars.next() {
        match next {
            '\'' => break,
            '\\' => name.extend(chars.next()),
            _ => name.push(next),
        }
    }
    tidy_name(&name)
}
