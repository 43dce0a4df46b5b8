//! PHP's runners.

use super::definition::{Output, Runner};

pub const RUNNERS: &[Runner] = &[
    Runner {
        name: "phpunit",
        commands: &["phpunit", "phpunit.phar", "simple-phpunit", "paratest"],
        ..PHPUNIT
    },
    Runner { name: "pest", commands: &["pest"], ..PHPUNIT },
    Runner {
        name: "artisan test",
        commands: &["artisan test", "sail test", "sail artisan test"],
        ..PHPUNIT
    },
    Runner {
        name: "phpstan",
        commands: &["phpstan", "phpstan.phar"],
        not_with: "clear-result-cache dump-parameters diagnose -b --generate-baseline -V",
        value_flags: "-c --configuration -l --level --memory-limit --error-format",
        plain_arguments: "analyse analyze",
        output: &Output {
            failures: &["[ERROR] Found {+} error*"],
            whole_summaries: &["[OK] No errors"],
            ..Output::NONE
        },
        ..Runner::TYPES
    },
    Runner {
        name: "psalm",
        commands: &["psalm"],
        not_with: "--init --alter --clear-cache --set-baseline",
        value_flags: "-c",
        output: &Output {
            errors: &["{+} errors found", "ERROR: * - *.php:{n}:{n}*"],
            whole_summaries: &["No errors found!"],
            ..Output::NONE
        },
        ..Runner::TYPES
    },
    Runner {
        name: "phpcs",
        commands: &["phpcs"],
        not_with: "-i -e --config-set --config-show",
        output: &Output {
            errors: &[
                "FOUND {n} ERROR* AFFECTING *",
                "A TOTAL OF {n} ERROR*",
                "{n} | ERROR | *",
                "PHPCBF CAN FIX *",
            ],
            ..Output::QUIET
        },
        ..Runner::LINT
    },
    Runner {
        name: "pint",
        commands: &["pint"],
        only_with: "--test",
        value_flags: "--config --preset",
        selecting_switches: "--dirty",
        output: &Output {
            failures: &["FAIL .* {n} file*, {+} *"],
            whole_summaries: &["PASS .* {n} file*"],
            ..Output::NONE
        },
        ..Runner::LINT
    },
    Runner {
        name: "php-cs-fixer",
        commands: &["php-cs-fixer"],
        only_with: "check --dry-run",
        value_flags: "--config",
        plain_arguments: "fix",
        output: &Output {
            failures: &["Found {+} of {n} files that can be fixed*"],
            summaries: &["Found 0 of {n} files that can be fixed*"],
            ..Output::NONE
        },
        ..Runner::LINT
    },
    Runner {
        name: "php -l",
        commands: &["php"],
        only_with: "-l --syntax-check",
        output: &Output {
            failures: &["Errors parsing *.php"],
            errors: &["*Parse error: *", "Could not open input file: *"],
            part_summaries: &["No syntax errors detected in *"],
            ..Output::NONE
        },
        ..Runner::LINT
    },
];

/// Pest and Laravel run PHPUnit, and may print its summary or their own.
const PHPUNIT: Runner = Runner {
    not_with: "--list-* --generate-configuration --migrate-configuration --init",
    value_flags: "-c --configuration --bootstrap -d --log-junit --coverage-clover --coverage-html \
        --order-by --processes --env",
    selecting_flags: "--filter --testsuite --group --exclude-group",
    selecting_switches: "--dirty",
    limit_flags: "--min --exactly --fail-on-*",
    output: &Output {
        failures: &["FAILURES!", "ERRORS!", "* Code coverage below expected*"],
        errors: &[
            "Could not open input file: *",
            "*Parse error: *",
            "*Fatal error: *",
            "An error occurred inside PHPUnit.",
            "Cannot open file *",
            "Test file * not found",
        ],
        // Risky and skipped tests are listed in the same way, so a name decides nothing.
        failure_headings: &["{n}) *Test::{name}", "FAILED * > {name}"],
        summaries: &[
            "OK ({n} test*)",
            "Tests: {n}, Assertions: *",
            "Tests: *{n} passed (*)",
            "Tests: *{n} passed",
        ],
        telltales: &["FAILURES!", "ERRORS!"],
        counts: &[
            "OK ({passed} test*)",
            "Tests: {total}, Assertions: *",
            "Tests: {n}, Assertions: *, Errors: {failed}*",
            "Tests: {n}, Assertions: *, Failures: {failed}*",
            "Tests: {n}, Assertions: *, Skipped: {skipped}*",
            "Tests: *{passed} passed (*)",
            "Tests: *{passed} passed",
            "Tests: *{failed} failed* ({n} assertion*)",
            "Tests: *{failed} failed, * passed",
            "Tests: *{skipped} skipped* ({n} assertion*)",
        ],
        no_tests: &["No tests executed!", "INFO No tests found."],
        ..Output::NONE
    },
    ..Runner::TEST
};
