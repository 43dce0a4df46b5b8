//! The runners for shell scripts, and for the files that set a project up.

use super::definition::{Output, Runner};

pub const RUNNERS: &[Runner] = &[
    Runner {
        name: "bats",
        commands: &["bats"],
        not_with: "-c --count",
        value_flags: "-j --jobs -F --formatter",
        selecting_flags: "-f --filter --filter-tags",
        output: &Output {
            failing_tests: &["not ok {n} - {name}", "not ok {n} {name}"],
            summaries: &["1..{n}", "{n} test*, {n} failure*"],
            counts: &[
                "{total} test*, {failed} failure*",
                "{n} test*, {n} failure*, {skipped} skipped",
            ],
            no_tests: &["1..0"],
            skipped_tests: &["ok {n} * # skip*"],
            passed_tests: &["ok {n} *"],
            ..Output::NONE
        },
        ..Runner::TEST
    },
    Runner {
        name: "shellcheck",
        commands: &["shellcheck"],
        value_flags: "-s -S -f -e --shell --severity --format --exclude",
        output: &Output { failures: &["*^* SC{n}*: *", "*: * [SC{n}]"], ..Output::QUIET },
        ..Runner::LINT
    },
    Runner {
        name: "actionlint",
        commands: &["actionlint"],
        output: &Output::QUIET,
        ..Runner::LINT
    },
    Runner { name: "hadolint", commands: &["hadolint"], output: &Output::QUIET, ..Runner::LINT },
    Runner {
        name: "yamllint",
        commands: &["yamllint"],
        value_flags: "-c -d -f",
        output: &Output::QUIET,
        ..Runner::LINT
    },
];
