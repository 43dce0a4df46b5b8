//! What the view is told when it starts. It reads no environment variable itself.

use tooltrail_core::Lang;
use tooltrail_service::Start;

pub struct Config {
    pub lang: Lang,
    pub start: Start,
    /// False if images are to be shown by their labels alone.
    pub images: bool,
    pub terminal: TerminalInfo,
    /// The value of `$PAGER`, which is a shell command.
    pub pager: Option<String>,
}

/// What the environment says about the terminal.
pub struct TerminalInfo {
    /// The value of `$TERM`.
    pub name: String,
    pub is_over_ssh: bool,
    pub no_color: bool,
    pub true_color: bool,
}
