//! How the far side is started.

use std::fmt;

/// The command of tooltrail that makes it the far side. Every later release keeps it.
pub const SUBCOMMAND: &str = "link";

/// With these, ssh never asks a question, never gives the far side a terminal, an agent or a port,
/// and never becomes a connection that the user's other ssh commands depend on.
const SSH_OPTIONS: [&str; 7] = [
    "-T",
    "-a",
    "-x",
    "-oBatchMode=yes",
    "-oClearAllForwardings=yes",
    "-oRemoteCommand=none",
    "-oControlMaster=no",
];

#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub enum Address {
    /// `program` is tooltrail's name or path on the far side.
    Ssh { host: String, program: String },
    /// A program and its arguments, of which the last names tooltrail.
    Command { program: String, arguments: Vec<String> },
}

#[derive(Debug, thiserror::Error)]
#[error(
    "{0:?} is not a host such as devbox or dev@devbox. Options for ssh belong in ~/.ssh/config"
)]
pub struct InvalidHost(String);

impl Address {
    /// `host` is what `ssh` takes as a destination.
    pub fn ssh(host: &str, program: Option<&str>) -> Result<Self, InvalidHost> {
        let is_allowed = |c: char| c.is_alphanumeric() || "._-@:/[]%+=".contains(c);
        // The user's name and the host's may each be put in a command by the user's ssh settings.
        let has_option = host.split(['@', '/']).any(|part| part.starts_with('-'));
        if host.is_empty() || host.ends_with('@') || has_option || !host.chars().all(is_allowed) {
            return Err(InvalidHost(host.to_owned()));
        }
        Ok(Self::Ssh { host: host.to_owned(), program: program.unwrap_or("tooltrail").to_owned() })
    }

    /// The program to run here, and its arguments.
    pub(crate) fn command_line(&self) -> (&str, Vec<String>) {
        match self {
            Self::Ssh { host, program } => {
                let mut arguments = Vec::from(SSH_OPTIONS.map(str::to_owned));
                let far_command = format!("{} {SUBCOMMAND}", quoted_for_far_shell(program));
                arguments.extend(["--".to_owned(), host.clone(), far_command]);
                ("ssh", arguments)
            }
            Self::Command { program, arguments } => {
                let mut arguments = arguments.clone();
                arguments.push(SUBCOMMAND.to_owned());
                (program, arguments)
            }
        }
    }
}

/// The command that the user can try by hand.
impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ssh { host, .. } => write!(out, "ssh {host}"),
            Self::Command { program, arguments } => {
                write!(out, "{program}")?;
                arguments.iter().try_for_each(|argument| write!(out, " {argument}"))
            }
        }
    }
}

/// A `~/` at its start is left for the far side's shell to expand.
fn quoted_for_far_shell(path: &str) -> String {
    let (home, rest) = path.strip_prefix("~/").map_or(("", path), |rest| ("~/", rest));
    if rest.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c)) {
        return path.to_owned();
    }
    format!("{home}'{}'", rest.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_never_an_option_or_a_command() {
        for host in
            ["", "-oProxyCommand=x", "me@-x", "ssh://-x", "a b", "a;b", "$(x)", "a\n", "me@"]
        {
            assert!(Address::ssh(host, None).is_err(), "{host}");
        }
        for host in ["box", "dev@box.example.com", "ssh://dev@box:2222", "fe80::1%eth0"] {
            let address = Address::ssh(host, None).unwrap();
            assert!(
                address
                    .command_line()
                    .1
                    .ends_with(&["--", host, "tooltrail link"].map(String::from))
            );
        }
    }

    #[test]
    fn the_far_program_is_one_word() {
        assert_eq!(quoted_for_far_shell("~/.cargo/bin/tooltrail"), "~/.cargo/bin/tooltrail");
        assert_eq!(quoted_for_far_shell("~/my bin/it's"), r"~/'my bin/it'\''s'");
        assert_eq!(quoted_for_far_shell("a; b"), "'a; b'");
    }
}
