//! The address of a hub.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::{Host, Url, form_urlencoded};

/// A scheme, a host and any port, with no slash at its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HubAddress(String);

#[derive(Debug, thiserror::Error)]
pub enum InvalidAddress {
    #[error(
        "a hub's address is a scheme and a host, such as https://hub.example.com, with nothing after them"
    )]
    Malformed,
    #[error(
        "{0} is plain HTTP to another host, so your token and sessions could be read on the way. \
         Use https, or give --allow-http if the network is private"
    )]
    Unencrypted(String),
}

impl HubAddress {
    /// A fragment is left out, so the link of an invitation or of a session will do.
    pub fn parse(text: &str, allows_http: bool) -> Result<Self, InvalidAddress> {
        let url = Url::parse(text.trim()).or(Err(InvalidAddress::Malformed))?;
        let has_more = url.path() != "/" || url.query().is_some() || !url.username().is_empty();
        if !matches!(url.scheme(), "http" | "https") || has_more {
            return Err(InvalidAddress::Malformed);
        }
        let address = Self(url.origin().ascii_serialization());
        if url.scheme() == "http" && !address.is_loopback() && !allows_http {
            return Err(InvalidAddress::Unencrypted(address.0));
        }
        Ok(address)
    }

    pub fn is_loopback(&self) -> bool {
        Url::parse(&self.0).is_ok_and(|url| match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        })
    }

    /// A link that lasts as long as the hub has the session. It holds no token.
    pub fn link_to(&self, session: &str) -> String {
        let fragment = form_urlencoded::Serializer::new(String::new())
            .append_pair("session", session)
            .finish();
        format!("{self}/#{fragment}")
    }
}

impl fmt::Display for HubAddress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_only_for_this_machine_unless_it_is_allowed() {
        let parse = |text: &str| HubAddress::parse(text, false).map(|it| it.to_string()).ok();
        assert_eq!(parse("https://Hub.example.com/#token=a").unwrap(), "https://hub.example.com");
        for own in ["http://localhost:4748", "http://127.0.0.1:1", "http://[::1]:1"] {
            assert_eq!(parse(own).unwrap(), own);
        }
        for refused in ["http://localhost.example.com", "http://a@localhost", "hub", "https://a/b"]
        {
            assert_eq!(parse(refused), None, "{refused}");
        }
        assert!(HubAddress::parse("http://hub.example.com", true).is_ok());
    }
}
