//! The runners, as data: how each is invoked, and what its output means.
//!
//! To add one, describe it in its language's file, and add samples to `fixtures/checks`.
//! Lists of flags are words with spaces between them. A `*` in a word stands for any text.
//! [`super::pattern`] describes the patterns for lines.

mod c;
mod definition;
mod dotnet;
mod go;
mod javascript;
mod jvm;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;
mod swift;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use self::definition::{Output, Runner};

const LANGUAGES: &[&[Runner]] = &[
    python::RUNNERS,
    javascript::RUNNERS,
    rust::RUNNERS,
    go::RUNNERS,
    shell::RUNNERS,
    jvm::RUNNERS,
    dotnet::RUNNERS,
    ruby::RUNNERS,
    php::RUNNERS,
    swift::RUNNERS,
    c::RUNNERS,
];

/// Every runner. The first that fits a command is the one that it runs.
pub fn all() -> impl Iterator<Item = &'static Runner> {
    LANGUAGES.iter().copied().flatten()
}

/// A runner, with the subcommands that follow its program.
type Spelling = (&'static Runner, &'static str);

/// The runners that a program may stand for, in the order of [`all`].
pub fn of_program(program: &str) -> &'static [Spelling] {
    static BY_PROGRAM: LazyLock<FxHashMap<&str, Vec<Spelling>>> = LazyLock::new(|| {
        let mut by_program: FxHashMap<&str, Vec<Spelling>> = FxHashMap::default();
        for runner in all() {
            for &command in runner.commands {
                let (program, subcommands) = command.split_once(' ').unwrap_or((command, ""));
                by_program.entry(program).or_default().push((runner, subcommands));
            }
        }
        by_program
    });
    BY_PROGRAM.get(program).map_or(&[], Vec::as_slice)
}
