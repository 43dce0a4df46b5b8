//! A host's own words for a tool.

/// How a tool's card reads. In its texts, `{key}` stands for the input's value under that key.
///
/// ```
/// let mut row = tooltrail_core::ToolRow::new("Checked the weather");
/// row.subtitle = Some("{city}".to_owned());
/// ```
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ToolRow {
    /// Once it has succeeded.
    pub title: String,
    /// Until then, if that differs.
    pub running: Option<String>,
    /// What follows the title.
    pub subtitle: Option<String>,
    /// On the page: `terminal`, `code`, `file`, `edit`, `folder`, `search`, `globe`, `agent`, `list`, `plan`,
    /// `question`, `spark`, `image`, `plug`, `thought` or `tool`.
    pub icon: Option<String>,
    /// On the page, it is a row that does not open to its input and output.
    pub plain: bool,
}

impl ToolRow {
    /// A row with just a title.
    pub fn new(title: &str) -> Self {
        Self { title: title.to_owned(), ..Self::default() }
    }
}
