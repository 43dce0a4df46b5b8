//! Another machine, as the settings or the command line name it.

use serde::Deserialize;
use tooltrail_link::{Address, InvalidHost};
use tooltrail_machine::Environment;

/// What `--machine` calls this machine, whatever its host name.
pub const OWN_MACHINE: &str = "local";
const MAX_NAME_CHARS: usize = 40;

#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Remote {
    pub name: String,
    pub address: Address,
}

/// One `[[remotes]]` of the settings.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WrittenRemote {
    name: Option<String>,
    ssh: Option<String>,
    program: Option<String>,
    command: Option<Vec<String>>,
}

#[derive(Debug, thiserror::Error)]
pub enum InvalidRemote {
    #[error(transparent)]
    Host(#[from] InvalidHost),
    #[error(
        "a remote needs either `ssh = \"HOST\"` or `command = [\"PROGRAM\", …, \"tooltrail\"]`"
    )]
    NoAddress,
    #[error("`program` goes with `ssh`. In a `command`, the last word names tooltrail")]
    ProgramWithCommand,
    #[error("a remote with a `command` needs a `name`")]
    NoName,
    #[error(
        "{0:?} cannot name a machine. Give it a `name` of 2 to {MAX_NAME_CHARS} letters, digits, dots, hyphens and \
         underscores, and not `{OWN_MACHINE}`"
    )]
    Name(String),
    #[error("two remotes are called `{0}`. Give each a `name` of its own in the settings")]
    SameName(String),
}

impl WrittenRemote {
    pub fn of_host(host: &str) -> Self {
        Self { ssh: Some(host.to_owned()), ..Self::default() }
    }

    pub fn parse(&self, environment: &Environment) -> Result<Remote, InvalidRemote> {
        let address = match (&self.ssh, self.command.as_deref()) {
            (Some(host), None) => Address::ssh(host, self.program.as_deref())?,
            (None, Some([_, ..])) if self.program.is_some() => {
                return Err(InvalidRemote::ProgramWithCommand);
            }
            (None, Some([program, arguments @ ..])) => Address::Command {
                program: environment.expand_home(program.as_ref()).to_string_lossy().into_owned(),
                arguments: arguments.to_vec(),
            },
            (None, None | Some([])) | (Some(_), Some(_)) => return Err(InvalidRemote::NoAddress),
        };
        let name = self.name.clone().or_else(|| self.ssh.as_deref().map(name_of_host));
        let name = name.ok_or(InvalidRemote::NoName)?;
        // One letter before a colon would be taken for a drive.
        let is_valid = (2..=MAX_NAME_CHARS).contains(&name.chars().count())
            && name.chars().all(is_allowed_in_name)
            && name != OWN_MACHINE;
        if is_valid { Ok(Remote { name, address }) } else { Err(InvalidRemote::Name(name)) }
    }
}

impl Remote {
    pub fn add_to(self, all: &mut Vec<Self>) -> Result<(), InvalidRemote> {
        if all.iter().any(|other| other.name == self.name) {
            return Err(InvalidRemote::SameName(self.name));
        }
        all.push(self);
        Ok(())
    }
}

fn is_allowed_in_name(c: char) -> bool {
    c.is_alphanumeric() || "._-".contains(c)
}

/// The host without its user, as in `devbox` for `dev@devbox`.
fn name_of_host(destination: &str) -> String {
    let host = destination.trim_start_matches("ssh://").rsplit('@').next().unwrap_or_default();
    let name = host.replace(|c| !is_allowed_in_name(c), "-");
    name.trim_matches('-').chars().take(MAX_NAME_CHARS).collect()
}
