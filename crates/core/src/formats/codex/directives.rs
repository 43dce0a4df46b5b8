//! The directives in a reply, such as `::git-commit{cwd="/shop"}`. Codex's app draws each as a
//! button or a comment.

/// The attributes that hold words for the user, in the order in which they are shown.
const TITLE_ATTRIBUTES: &[&str] = &["title", "name", "label"];
const TEXT_ATTRIBUTES: &[&str] = &["body", "summary", "reason", "prompt", "url"];
/// This stands for a file within a sentence.
const CITATION: &str = ":codex-file-citation";
/// These may be written without braces.
const BARE_DIRECTIVES: &[&str] = &["::archive-thread", "::archive"];

/// `reply` with each directive replaced by its words, if it has any. Code is left as it is.
pub fn to_markdown(reply: &str) -> String {
    if !reply.contains("::") && !reply.contains(CITATION) {
        return reply.to_owned();
    }
    let mut markdown = String::new();
    let mut is_in_code = false;
    let mut rest = reply;
    while let Some(line) = rest.split_inclusive('\n').next() {
        if line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~") {
            is_in_code = !is_in_code;
        }
        let is_indented_code = line.starts_with("    ") || line.starts_with('\t');
        if !is_in_code
            && !is_indented_code
            && let Some((before, directive, after)) = split_at_directive(rest, line)
        {
            markdown.push_str(before);
            let words = directive.words();
            markdown.push_str(&words);
            // A directive without words leaves no empty line behind.
            let is_line_empty = before.is_empty() && words.is_empty();
            let next_line = after.trim_start_matches(' ').strip_prefix('\n');
            rest = if is_line_empty { next_line.unwrap_or(after) } else { after };
        } else {
            markdown.push_str(line);
            rest = &rest[line.len()..];
        }
    }
    markdown
}

/// Finds a directive that starts in `line`, which is the first line of `text`. It may end in a later one.
fn split_at_directive<'a>(text: &'a str, line: &str) -> Option<(&'a str, Directive, &'a str)> {
    if BARE_DIRECTIVES.contains(&line.trim()) {
        return Some(("", Directive::default(), &text[line.trim_end().len()..]));
    }
    for (start, _) in line.match_indices(':') {
        let (before, rest) = text.split_at(start);
        let starts_word = before.is_empty() || before.ends_with(' ');
        let is_directive = (starts_word && rest.starts_with("::")) || rest.starts_with(CITATION);
        let is_in_backticks = before.matches('`').count() % 2 == 1;
        if is_directive
            && !is_in_backticks
            && let Some((directive, after)) = Directive::parse(rest.trim_start_matches(':'))
        {
            return Some((before, directive, after));
        }
    }
    None
}

#[derive(Default)]
struct Directive {
    attributes: Vec<(String, String)>,
}

impl Directive {
    /// Reads `name{key="value" key=1}`, and returns what follows it too.
    fn parse(text: &str) -> Option<(Self, &str)> {
        let (name, rest) = split_name(text);
        // A name such as `::Config{}` is code. Those of directives are like `::git-push` or `::archive`.
        let is_directive = name.contains('-') || name == "archive";
        let mut rest = rest.strip_prefix('{').filter(|_| is_directive)?;
        let mut attributes = Vec::new();
        loop {
            rest = rest.trim_start_matches([' ', ',', '\n']);
            if let Some(after) = rest.strip_prefix('}') {
                return Some((Self { attributes }, after));
            }
            let (key, after_key) = split_name(rest);
            let (value, after_value) = split_value(after_key.strip_prefix('=')?)?;
            attributes.push((key.to_owned(), value));
            rest = after_value;
        }
    }

    fn first_of(&self, keys: &[&str]) -> Option<&str> {
        let value_of = |key: &&str| self.attributes.iter().find(|(name, _)| name == key);
        keys.iter().find_map(value_of).map(|(_, value)| value.as_str())
    }

    /// For a review comment: its title in bold, its place, and its text.
    fn words(&self) -> String {
        if let Some(path) = self.first_of(&["path"]) {
            return format!("`{path}`");
        }
        let mut heading = Vec::new();
        heading.extend(self.first_of(TITLE_ATTRIBUTES).map(|title| format!("**{title}**")));
        if let Some(file) = self.first_of(&["file"]) {
            let line = self.first_of(&["start"]).map(|line| format!(":{line}"));
            heading.push(format!("`{file}{}`", line.unwrap_or_default()));
        }
        let text = self.first_of(TEXT_ATTRIBUTES).unwrap_or_default();
        let words = format!("{}\n{text}", heading.join(" "));
        match words.trim() {
            "" => String::new(),
            words => format!("{words}\n"),
        }
    }
}

fn split_name(text: &str) -> (&str, &str) {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()))
}

/// A value is in quotes, or else ends at a space or a brace.
fn split_value(text: &str) -> Option<(String, &str)> {
    let Some(quote) = text.chars().next().filter(|&c| c == '"' || c == '\'') else {
        let (value, rest) = text.split_at(text.find([' ', '\n', '}'])?);
        return Some((value.to_owned(), rest));
    };
    let mut value = String::new();
    let mut characters = text[1..].chars();
    loop {
        match characters.next()? {
            character if character == quote => return Some((value, characters.as_str())),
            // Any other backslash is a part of a Windows path.
            '\\' if characters.as_str().starts_with([quote, '\\']) => {
                value.push(characters.next()?)
            }
            character => value.push(character),
        }
    }
}
