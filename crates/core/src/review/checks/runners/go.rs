//! Go's runners.

use super::definition::{Output, Runner};

const GO: Runner = Runner {
    value_flags: "-o -C -p -tags -ldflags -gcflags -mod -count -timeout -parallel -coverprofile \
        -covermode -coverpkg -cpu -benchtime --format -f --junitfile",
    selecting_flags: "-run -skip -bench -fuzz",
    selecting_switches: "-short",
    output: &Output { errors: &["*.go:{n}:{n}: *", "go: * not *", "vet: *"], ..Output::QUIET },
    ..Runner::BUILD
};

pub const RUNNERS: &[Runner] = &[
    Runner {
        name: "go test",
        kind: Runner::TEST.kind,
        commands: &["go test", "gotestsum"],
        not_with: "-list -c",
        output: &TESTS,
        ..GO
    },
    Runner { name: "go build", commands: &["go build"], ..GO },
    Runner { name: "go vet", kind: Runner::LINT.kind, commands: &["go vet"], ..GO },
    Runner { name: "staticcheck", kind: Runner::LINT.kind, commands: &["staticcheck"], ..GO },
    Runner {
        name: "golangci-lint",
        commands: &["golangci-lint run"],
        value_flags: "-c --config --timeout --build-tags",
        output: &Output {
            failures: &["{+} issues:"],
            errors: &["*.go:{n}:{n}: *", "*.go:{n}: *", "level=error *"],
            whole_summaries: &["0 issues."],
            ..Output::QUIET
        },
        ..Runner::LINT
    },
];

const TESTS: Output = Output {
    failures: &["FAIL", "FAIL * {n}.{n}s", "FAIL * [* failed]", "panic: test timed out*"],
    failing_tests: &["--- FAIL: {name} (*", "=== FAIL: {name} (*"],
    errors: &["*.go:{n}:{n}: *", "panic: *", "go: * not *"],
    failure_headings: &["--- FAIL: *", "=== FAIL: *", "*.go:{n}:{n}: *"],
    whole_summaries: &["DONE {n} tests* in *"],
    summaries: &["ok * {n}.{n}s*", "ok * (cached)*"],
    telltales: &["FAIL"],
    counts: &[
        "DONE {total} test* in *",
        "DONE {n} test*, {skipped} skipped*",
        "DONE {n} test*, {failed} failure*",
        "DONE {n} test*, {failed} error*",
    ],
    counts_each_suite: true,
    no_tests: &["? * [no test files]", "ok * [no tests to run]"],
    ran_tests: &["ok * {n}.{n}s", "ok * (cached)", "ok * of statements", "ok * of statements in *"],
    skipped_tests: &["--- SKIP: *"],
    passed_tests: &["--- PASS: *"],
    ..Output::NONE
};
