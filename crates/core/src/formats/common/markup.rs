//! The XML-like tags in which agents wrap what they add to a conversation.

/// The name of the tag that `text` starts with.
pub fn leading_tag(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix('<')?;
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')?;
    (end > 0 && rest[end..].starts_with(['>', ' ', '\n'])).then(|| &rest[..end])
}

/// The text before the first `tag` element, inside it, and after it.
pub fn split<'a>(text: &'a str, tag: &str) -> Option<(&'a str, &'a str, &'a str)> {
    let start = text
        .match_indices('<')
        .map(|(at, _)| at)
        .find(|&at| leading_tag(&text[at..]) == Some(tag))?;
    let (_, rest) = text[start..].split_once('>')?;
    let (inside, after) = rest.split_once(&format!("</{tag}>"))?;
    Some((&text[..start], inside, after))
}

pub fn inside<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    split(text, tag).map(|(_, inside, _)| inside)
}

/// An attribute of the tag that `text` starts with.
pub fn attribute<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (tag, _) = text.split_once('>')?;
    let (_, rest) = tag.split_once(&format!(" {name}=\""))?;
    rest.split('"').next()
}

/// `text` without the `tags` elements at its start and end. One in the middle is being quoted.
pub fn trim<'a>(mut text: &'a str, tags: &[&str]) -> &'a str {
    while let Some(tag) = leading_tag(text).filter(|tag| tags.contains(tag))
        && let Some((.., after)) = split(text, tag)
    {
        text = after.trim_start();
    }
    while let Some((_, tag)) =
        text.trim_end().strip_suffix('>').and_then(|rest| rest.rsplit_once("</"))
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
