//! What a member of a hub can choose among: the people and the repositories.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use crate::sidebar::{SessionSummary, TeamFilter};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Team {
    /// The name of the member who looks.
    pub member: String,
    /// Those who have shared a session, in the order of their names. The filter's choice is among them.
    pub people: Vec<String>,
    pub repositories: Vec<String>,
    pub filter: TeamFilter,
}

impl Team {
    /// `sessions` are all that the hub has, whatever the filter.
    pub fn of(member: &str, sessions: &[Arc<SessionSummary>], filter: &TeamFilter) -> Self {
        let mut people = BTreeSet::from_iter(filter.person.as_deref());
        let mut repositories = BTreeSet::from_iter(filter.repository.as_deref());
        for session in sessions {
            people.extend(session.owner.as_deref());
            repositories.insert(&session.workspace);
        }
        Self {
            member: member.to_owned(),
            people: people.into_iter().map(str::to_owned).collect(),
            repositories: repositories.into_iter().map(str::to_owned).collect(),
            filter: filter.clone(),
        }
    }
}

/// A repository's name from the address of one of its remotes, such as `github.com/acme/shop`. It is
/// the same for ssh and https, and never has a user or a password.
pub fn repository_name(address: &str) -> Option<String> {
    let address = address.trim();
    let (host, path) = match url::Url::parse(address) {
        Ok(url) if url.has_host() => (url.host_str()?.to_owned(), url.path().to_owned()),
        // git also takes `user@host:path`. A path alone names no repository that others have.
        _ => {
            let (host, path) = address.split_once(':').filter(|(host, _)| !host.contains('/'))?;
            let host = host.rsplit('@').next().filter(|host| host.len() > 1 && *host != "file")?;
            (host.to_owned(), path.to_owned())
        }
    };
    let path = path.trim_matches('/').trim_end_matches(".git");
    Some(format!("{host}/{path}").to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_address_of_a_repository_gives_one_name() {
        for address in [
            "https://github.com/Acme/shop.git\n",
            "https://ann:a-password@GitHub.com/acme/shop/?token=a",
            "ssh://git@github.com:22/acme/shop.git",
            "git@github.com:acme/shop.git",
            "github.com:acme/shop",
        ] {
            assert_eq!(repository_name(address).unwrap(), "github.com/acme/shop", "{address}");
        }
        for path in ["/home/ann/shop", "../shop", "file:///home/ann/shop", "C:\\shop", ""] {
            assert_eq!(repository_name(path), None, "{path}");
        }
    }
}
