//! Reads the addresses in views that another machine has sent. The page makes links of them.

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
