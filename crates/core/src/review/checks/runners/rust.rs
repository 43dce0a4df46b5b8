//! Rust's runners.

use super::definition::{Output, Runner};

const CARGO: Runner = Runner {
    value_flags: "-j --jobs -F --features --target --target-dir --profile --color --config -Z \
        --message-format --test-threads -D -W -A -P --retries --status-level",
    selecting_flags: "-p --package --test --bin --example --bench --exclude --skip -E \
        --manifest-path",
    selecting_switches: "--lib --bins --doc --examples --ignored",
    output: &COMPILER,
    ..Runner::BUILD
};

pub const RUNNERS: &[Runner] = &[
    Runner {
        name: "cargo test --no-run",
        commands: &["cargo test"],
        only_with: "--no-run",
        ..CARGO
    },
    Runner {
        name: "cargo test",
        kind: Runner::TEST.kind,
        commands: &["cargo test", "cargo t", "cross test"],
        not_with: "--list",
        output: &TESTS,
        ..CARGO
    },
    Runner {
        name: "cargo nextest",
        kind: Runner::TEST.kind,
        commands: &["cargo nextest run", "cargo nextest r"],
        output: &NEXTEST,
        ..CARGO
    },
    Runner { name: "cargo build", commands: &["cargo build", "cargo b", "cross build"], ..CARGO },
    Runner { name: "cargo check", commands: &["cargo check", "cargo c"], ..CARGO },
    Runner { name: "cargo doc", commands: &["cargo doc"], not_with: "--open", ..CARGO },
    Runner { name: "cargo clippy", kind: Runner::LINT.kind, commands: &["cargo clippy"], ..CARGO },
    Runner {
        name: "cargo fmt",
        commands: &["cargo fmt", "rustfmt"],
        only_with: "--check",
        value_flags: "--edition --config",
        selecting_flags: "-p --package --manifest-path",
        output: &Output { failures: &["Diff in *.rs*:"], ..Output::QUIET },
        ..Runner::LINT
    },
];

const COMPILER: Output = Output {
    failures: &["error: could not compile *", "error: failed to run custom build command*"],
    errors: &["error[E{n}]*", "error: *"],
    failure_headings: &["error[E{n}]*", "error: *"],
    whole_summaries: &["Finished * target(s) in *"],
    ..Output::QUIET
};

const TESTS: Output = Output {
    failures: &[
        "test result: FAILED*",
        "error: test failed*",
        "error: doctest failed*",
        "error: {+} target* failed*",
        "error: could not compile *",
    ],
    failing_tests: &["test {name} ... FAILED"],
    errors: &["error[E{n}]*", "error: *"],
    failure_headings: &["---- {name} stdout ----", "error[E{n}]*"],
    summaries: &["test result: ok. *"],
    telltales: &["test result: FAILED. 1 passed; 1 failed", "error: test failed, to rerun pass"],
    counts: &["test result: * {passed} passed; {failed} failed; {skipped} ignored*"],
    counts_each_suite: true,
    ..Output::NONE
};

const NEXTEST: Output = Output {
    failures: &["error: test run failed", "error: could not compile *"],
    failing_tests: &["FAIL [*s] ({n}/{n}) {name}", "FAIL [*s] {name}"],
    errors: &["error[E{n}]*"],
    whole_summaries: &["Summary [*] {n} test* run: *"],
    counts: &[
        "Summary [*] * run: {passed} passed*",
        "Summary [*] * run: * {failed} failed*",
        "Summary [*] * run: * {failed} timed out*",
        "Summary [*] * run: * {skipped} skipped*",
    ],
    no_tests: &["error: no tests to run"],
    ..Output::NONE
};
