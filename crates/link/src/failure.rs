//! Why a link could not be made or has ended, and what the user can do about it.

use std::io;

use crate::address::Address;

const MAX_QUOTED_CHARS: usize = 200;
/// The exit code of a shell that has not found a program.
const NOT_FOUND: i32 = 127;
/// The exit code of ssh when the fault is not the far command's.
const SSH_FAILED: i32 = 255;

/// Each message is about one machine, which it calls "it". It ends with the next step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("`{program}` cannot be run here: {cause}. Install it, or add its folder to the PATH.")]
    CannotStart { program: String, cause: String },
    #[error("There is no such host. Check the name, and that `{0}` works.")]
    NoSuchHost(Address),
    #[error("It cannot be reached ({said}). Check that it is on, and that `{address}` works.")]
    Unreachable { address: Address, said: String },
    #[error("Its host key is not known yet. Run `{0}` once, and check and accept the key.")]
    UnknownHostKey(Address),
    #[error("Its host key has changed. Run `{0}`, which says more.")]
    ChangedHostKey(Address),
    #[error(
        "It accepted no key, and tooltrail cannot ask for a passphrase or a password. If your key \
         has a passphrase, load it with `ssh-add`. Otherwise install a key there with `ssh-copy-id`."
    )]
    NoKey,
    #[error(
        "tooltrail is not installed there, or is not on the PATH that ssh gives a command, which is \
         shorter than that of a login. Install it, or give its path in the remote's settings, as in \
         `program = \"~/.cargo/bin/tooltrail\"`."
    )]
    NotOnPath,
    #[error(
        "`{program}` is not there, or cannot be run. Install tooltrail there, or correct that path."
    )]
    NoSuchProgram { program: String },
    #[error("Its tooltrail is too old for this one. Upgrade tooltrail there.")]
    FarTooOld,
    #[error("Its tooltrail, version {0}, is too new for this one. Upgrade tooltrail here.")]
    NearTooOld(String),
    #[error(
        "The command gives tooltrail a terminal, which changes its bytes. Remove `-t` from the command."
    )]
    Terminal,
    #[error(
        "It printed {said:?}, and tooltrail did not start. Make its shell's start-up files do nothing \
         unless the shell is interactive, and check that `{address}` works."
    )]
    Banner { address: Address, said: String },
    #[error(
        "It did not answer. Check that it is on, and that `{0}` works without asking anything."
    )]
    NoAnswer(Address),
    #[error("It has stopped answering.")]
    Silent,
    #[error(
        "It sent {0}. Check that nothing else writes to the connection, such as a background job \
         of its shell's start-up files, and that both sides have the same tooltrail."
    )]
    Garbage(String),
    /// The far side keeps to the protocol, but cannot do what every link needs.
    #[error("The connection cannot be used: {0}.")]
    Unusable(String),
    #[error(
        "Its tooltrail ended as soon as it had started. The command must keep stdin open, as `docker exec -i` does."
    )]
    NoInput,
    #[error("The connection was closed.")]
    Closed,
    #[error("The connection ended with: {said}. Check that `{address}` works.")]
    Ended { address: Address, said: String },
}

/// What the program that carried a link has left behind.
pub(crate) struct Remains {
    /// It is `None` if the program had to be stopped.
    pub exit_code: Option<i32>,
    pub stderr: String,
}

impl Failure {
    pub(crate) fn of_read_error(error: &io::Error) -> Self {
        if error.kind() == io::ErrorKind::InvalidData {
            Self::Garbage(error.to_string())
        } else {
            Self::Closed
        }
    }

    /// Why the program ended before the far side had greeted. `banner` is what it printed instead.
    pub(crate) fn before_greeting(address: &Address, remains: &Remains, banner: &str) -> Self {
        let stderr = remains.stderr.to_lowercase();
        let says = |texts: &[&str]| texts.iter().any(|text| stderr.contains(text));
        // A shell's start-up files may print errors of their own, so ssh's are told by its exit code.
        let has_ssh_failed = remains.exit_code == Some(SSH_FAILED);
        let said = last_line(&remains.stderr);
        let address = address.clone();
        if has_ssh_failed && says(&["could not resolve hostname"]) {
            Self::NoSuchHost(address)
        } else if has_ssh_failed && says(&["host identification has changed"]) {
            Self::ChangedHostKey(address)
        } else if has_ssh_failed && says(&["host key verification failed"]) {
            Self::UnknownHostKey(address)
        } else if has_ssh_failed && says(&["permission denied (", "too many authentication"]) {
            Self::NoKey
        } else if has_ssh_failed
            && says(&["connect to host", "connection closed", "connection reset"])
        {
            Self::Unreachable { address, said }
        } else if says(&["unrecognized subcommand"]) {
            Self::FarTooOld
        } else if remains.exit_code == Some(NOT_FOUND) || says(&["executable file not found"]) {
            Self::of_missing_program(address)
        } else if says(&["not a tty"]) {
            Self::Terminal
        } else if !said.is_empty() {
            Self::Ended { address, said }
        } else {
            Self::without_greeting(&address, banner)
        }
    }

    pub(crate) fn without_greeting(address: &Address, banner: &str) -> Self {
        match last_line(banner) {
            said if said.is_empty() => Self::NoAnswer(address.clone()),
            said => Self::Banner { address: address.clone(), said },
        }
    }

    fn of_missing_program(address: Address) -> Self {
        match address {
            Address::Ssh { program, .. } if !program.contains('/') => Self::NotOnPath,
            Address::Ssh { program, .. } => Self::NoSuchProgram { program },
            Address::Command { program, mut arguments } => {
                Self::NoSuchProgram { program: arguments.pop().unwrap_or(program) }
            }
        }
    }

    /// True if trying again soon is of no use, since only the user can mend it. Some servers also
    /// lock out an address that fails to sign in again and again.
    pub fn needs_user(&self) -> bool {
        match self {
            Self::CannotStart { .. }
            | Self::UnknownHostKey(_)
            | Self::ChangedHostKey(_)
            | Self::NoKey
            | Self::NotOnPath
            | Self::NoSuchProgram { .. }
            | Self::FarTooOld
            | Self::NearTooOld(_)
            | Self::Terminal => true,
            Self::NoSuchHost(_)
            | Self::Unreachable { .. }
            | Self::Banner { .. }
            | Self::NoAnswer(_)
            | Self::Silent
            | Self::Garbage(_)
            | Self::Unusable(_)
            | Self::NoInput
            | Self::Closed
            | Self::Ended { .. } => false,
        }
    }
}

/// The last line that has any text, in short and without control codes.
pub(crate) fn last_line(text: &str) -> String {
    let line = text.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    let line = line.trim().trim_end_matches('.');
    line.chars().filter(|c| !c.is_control()).take(MAX_QUOTED_CHARS).collect()
}
