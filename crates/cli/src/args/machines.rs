//! The flags that choose among machines.

use clap::Args;

#[derive(Args, Clone, Debug, Default)]
pub struct MachineArgs {
    /// Add the sessions of a host that ssh can reach, such as dev@devbox. It may be repeated
    #[arg(long, global = true, value_name = "HOST")]
    pub remote: Vec<String>,

    /// Only the sessions of this machine: a remote's name, or `local`. It may be repeated
    #[arg(long, global = true, value_name = "NAME")]
    pub machine: Vec<String>,
}

impl MachineArgs {
    pub fn is_empty(&self) -> bool {
        self.remote.is_empty() && self.machine.is_empty()
    }
}
