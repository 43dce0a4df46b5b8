//! The help of `tooltrail` itself, in which the commands are grouped by what they are for.

use clap::Command;

/// Each heading, with the names of its commands.
pub(super) const GROUPS: [(&str, &[&str]); 5] = [
    ("Watch and answer", &["serve", "tui", "status", "digest", "resume", "run", "demo"]),
    ("Read one session", &["show", "review", "export"]),
    ("Ask the history", &["list", "search", "calls", "blame", "usage"]),
    ("Set up", &["hooks", "telegram", "hub", "autostart", "archive", "prices", "doctor"]),
    ("For other programs", &["mcp", "schema", "completions"]),
];

const EXAMPLES: &str = "\
Examples:
  tooltrail                              Open your sessions in the browser
  tooltrail status                       See who needs you
  tooltrail show --last                  Read the last turn of this folder's newest session
  tooltrail review                       See whether its work holds up
  tooltrail search roundTo               Find a word in any session
  tooltrail calls --failed --since 1d    List what went wrong since yesterday
  tooltrail usage --by project           See what it all cost

`tooltrail help COMMAND` gives a command's flags.";

/// The parser cannot group commands, so it draws each group as the commands of a parser of its own.
pub(super) fn grouped(parser: Command) -> Command {
    let heading = parser.get_styles().get_header();
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n\n".to_owned();
    for (title, names) in GROUPS {
        let mut group = Command::new(title).disable_help_subcommand(true);
        for &name in names {
            if let Some(about) = parser.find_subcommand(name).and_then(Command::get_about) {
                group = group.subcommand(Command::new(name).about(about.clone()));
            }
        }
        let rows = group.help_template("{subcommands}").render_help();
        template += &format!("{heading}{title}:{heading:#}\n{}\n", rows.ansi());
    }
    template += &format!("{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    parser.help_template(template).after_help(EXAMPLES)
}
