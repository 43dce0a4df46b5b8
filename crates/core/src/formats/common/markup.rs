//! The XML-like tags in which agents wrap what they add to a conversation.

/// The name of the tag that `text` starts with.
pub fn leading_tag(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix('<')?;
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')?;
    let (name, after) = rest.split_at(end);
    if !name.is_empty() && after.starts_with(['>', ' ', '\n']) { Some(name) } else { None }
}

/// The name of the closing tag that `text` ends with.
fn trailing_tag(text: &str) -> Option<&str> {
    let (_, name) = text.trim_end().strip_suffix('>')?.rsplit_once("</")?;
    Some(name)
}

/// A text that is split around one element. The element's own tags are in no part.
pub struct Split<'a> {
    pub before: &'a str,
    pub inside: &'a str,
    pub after: &'a str,
}

/// Splits `text` around its first `tag` element.
pub fn split<'a>(text: &'a str, tag: &str) -> Option<Split<'a>> {
    let mut brackets = text.match_indices('<').map(|(at, _)| at);
    let start = brackets.find(|&at| leading_tag(&text[at..]) == Some(tag))?;
    let (_, rest) = text[start..].split_once('>')?;
    let (inside, after) = rest.split_once(&format!("</{tag}>"))?;
    Some(Split { before: &text[..start], inside, after })
}

/// The content of the first `tag` element.
pub fn inside<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(split(text, tag)?.inside)
}

/// An attribute of the tag that `text` starts with.
pub fn attribute<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (tag, _) = text.split_once('>')?;
    let (_, rest) = tag.split_once(&format!(" {name}=\""))?;
    rest.split('"').next()
}

/// `text` without the `tags` elements at its start and end. One in the middle is being quoted.
pub fn trim<'a>(mut text: &'a str, tags: &[&str]) -> &'a str {
    while let Some(tag) = leading_tag(text)
        && tags.contains(&tag)
        && let Some(element) = split(text, tag)
    {
        text = element.after.trim_start();
    }
    while let Some(tag) = trailing_tag(text)
        && tags.contains(&tag)
        && let Some(start) = text.rfind(&format!("<{tag}>"))
    {
        text = &text[..start];
    }
    text.trim_end()
}

pub fn unescape(text: &str) -> String {
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}
