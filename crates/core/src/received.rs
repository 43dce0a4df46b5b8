//! Reads the addresses and commands in views that another machine has sent. The page makes links of
//! the first, and copies the second.

use serde::de::{Deserialize, Deserializer, Error as _};

use crate::markdown::LinkKind;

/// Any address that is not on the web is left out.
pub fn web_address<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let address = Option::<String>::deserialize(input)?;
    Ok(address.filter(|address| matches!(LinkKind::of(address), LinkKind::Web)))
}

pub fn link_within_page<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let link = String::deserialize(input)?;
    if link.starts_with('#') { Ok(link) } else { Err(D::Error::custom("a link leaves the page")) }
}

/// A command with a control code is left out. A line break would make a shell run it as it is pasted.
pub fn one_line_command<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(input)?.filter(|command| !command.contains(char::is_control)))
}
