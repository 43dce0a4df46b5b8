//! One run of tests, a build, a linter or a type checker.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Check {
    pub kind: CheckKind,
    /// The command as it was written, without its pipes and redirects, as in `python3 -m unittest`.
    pub command: String,
    pub scope: CheckScope,
    /// The index of its simple command in the command line.
    pub step: usize,
    pub outcome: CheckOutcome,
    pub counts: TestCounts,
    /// The names of the tests that failed, as far as the output gives them. The list is bounded.
    pub failing_tests: Vec<String>,
    /// The index of the line of output at which the account of the first failure starts.
    pub first_failure_line: Option<usize>,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckKind {
    Test,
    Build,
    Lint,
    Types,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckOutcome {
    Passed,
    Failed,
    NoTests,
    Unknown,
}

/// The numbers in a runner's summary. One that it does not print is `None`.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq)]
pub struct TestCounts {
    pub passed: Option<u32>,
    pub failed: Option<u32>,
    pub skipped: Option<u32>,
}

/// What a check looks at. Two runs with the same scope are runs of one check, however they are
/// written and whatever they print.
#[derive(Clone, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckScope {
    /// The folder that it runs in.
    pub folder: String,
    /// One name for the runner or the wrapper's target, such as `pytest` or `npm run lint`.
    pub runner: String,
    /// The files, packages and filters that narrow it, sorted. It is empty for a whole run.
    pub selection: Vec<String>,
    /// The flags and variables that widen it or change its conditions, sorted.
    pub variation: Vec<String>,
}

/// A command that the user has named as a check.
#[derive(Clone, Debug, Hash, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnCheck {
    /// The words that the command starts with.
    pub words: Vec<String>,
    pub kind: CheckKind,
}

impl CheckKind {
    /// Its name in JSON and among the words.
    pub fn key(self) -> &'static str {
        match self {
            Self::Test => "test",
            Self::Build => "build",
            Self::Lint => "lint",
            Self::Types => "types",
        }
    }
}

impl CheckOutcome {
    /// Its name in JSON and among the words.
    pub fn key(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::NoTests => "no_tests",
            Self::Unknown => "unknown",
        }
    }
}
