//! Ruby's runners.

use super::definition::{Output, Runner};

pub const RUNNERS: &[Runner] = &[
    Runner {
        name: "rspec",
        commands: &["rspec", "rake spec", "rails spec"],
        not_with: "--init --dry-run -v",
        value_flags: "-f --format -o --out -r --require -I --seed --order",
        selecting_flags: "-e --example -E -t --tag -P --pattern --exclude-pattern",
        selecting_switches: "--only-failures -n --next-failure",
        output: &RSPEC,
        ..Runner::TEST
    },
    Runner { name: "rails test", commands: &["rails test", "rails t", "rake test"], ..MINITEST },
    Runner {
        name: "rails test",
        commands: &["rails", "rake"],
        tasks: "test:*",
        not_with: "test:prepare -T",
        ..MINITEST
    },
    Runner {
        name: "minitest",
        commands: &["ruby"],
        tasks: "*_test.rb test_*.rb */test_*.rb",
        not_with: "-c",
        ..MINITEST
    },
    Runner {
        name: "ruby -c",
        commands: &["ruby"],
        only_with: "-c -wc -cw",
        output: &Output {
            errors: &["*.rb:{n}: syntax error*"],
            summaries: &["Syntax OK"],
            ..Output::NONE
        },
        ..Runner::LINT
    },
    Runner { name: "rubocop", commands: &["rubocop", "rake rubocop"], ..RUBOCOP },
    Runner {
        name: "standardrb",
        commands: &["standardrb"],
        output: &Output { errors: &["*.rb:{n}:{n}: *"], ..Output::QUIET },
        ..RUBOCOP
    },
    Runner {
        name: "sorbet",
        commands: &["srb tc", "srb typecheck"],
        output: &Output {
            errors: &["Errors: {+}"],
            whole_summaries: &["No errors! Great job."],
            ..Output::NONE
        },
        ..Runner::TYPES
    },
];

const RSPEC: Output = Output {
    failures: &[
        "Failed examples:",
        "{n} example*, {+} error* occurred outside of examples",
        "An error occurred while loading *.rb.",
        "SimpleCov failed with exit {n}*",
    ],
    failing_tests: &["rspec ./* # {name}", "rspec './* # {name}"],
    errors: &["* (FAILED - {n})"],
    failure_headings: &["Failures:", "An error occurred *"],
    whole_summaries: &["{n} example*, {n} failure*"],
    counts: &[
        "{total} example*, {failed} failure*",
        "{n} example*, {n} failure*, {skipped} pending*",
    ],
    ..Output::NONE
};

/// Test::Unit is started in the same ways, so its summary is here too.
const MINITEST: Runner = Runner {
    value_flags: "-I -r -s --seed",
    selecting_flags: "-n --name -e --exclude -i --include",
    output: &Output {
        failures: &["SimpleCov failed with exit {n}*"],
        errors: &[
            "*rails aborted!",
            "Command failed with status (*",
            "* (SyntaxError)",
            "* (LoadError)",
            "Tasks: TOP => *",
            "(See full trace by running task with --trace)",
        ],
        // Skipped tests are listed in the same way, so a name decides nothing.
        failure_headings: &[
            "{n}) Failure:",
            "{n}) Error:",
            "Failure:*",
            "Error:",
            "*Test#{name} [*.rb:{n}]:",
        ],
        whole_summaries: &["{n} runs, {n} assertions, *", "{n} tests, {n} assertions, *"],
        counts: &[
            "{total} *, {n} assertions, {failed} failures, {n} errors, {skipped} skips",
            "{total} tests, {n} assertions, {failed} failures, *, {skipped} omissions, *",
            "{n} *, {n} assertions, {n} failures, {failed} errors, *",
        ],
        ..Output::NONE
    },
    ..Runner::TEST
};

const RUBOCOP: Runner = Runner {
    not_with: "--auto-gen-config --show-cops --init -L --list-target-files -v -V",
    value_flags: "-c --config -f --format -o --out -r --require --fail-level",
    selecting_flags: "--only --except",
    output: &Output {
        // Where offenses were corrected, only the exit code tells whether all of them were.
        errors: &[
            "{n} file* inspected, {+} offense* detected",
            "{n} file* inspected, * autocorrectable",
            "{n} file* inspected, * can be corrected*",
        ],
        failure_headings: &["Offenses:"],
        whole_summaries: &["{n} file* inspected, no offenses detected"],
        ..Output::NONE
    },
    ..Runner::LINT
};
