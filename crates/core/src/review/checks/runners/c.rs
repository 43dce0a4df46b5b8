//! The runners for C and C++.

use super::definition::{Output, Runner};

pub const RUNNERS: &[Runner] = &[
    Runner {
        name: "ctest",
        commands: &["ctest"],
        not_with: "-N --show-only --print-labels",
        value_flags: "--test-dir -j --parallel -C --build-config --timeout --preset --repeat",
        selecting_flags: "-R --tests-regex -E --exclude-regex -L --label-regex -LE -I",
        selecting_switches: "--rerun-failed",
        output: &CTEST,
        ..Runner::TEST
    },
    Runner {
        name: "meson test",
        commands: &["meson test"],
        not_with: "--list",
        value_flags: "-C -j --num-processes -t --timeout-multiplier --setup --wrapper",
        selecting_flags: "--suite --no-suite",
        output: &MESON,
        ..Runner::TEST
    },
    // A project names its own test program, which is then read as any wrapper is.
    Runner { name: "googletest", output: &GOOGLETEST, ..Runner::TEST },
    Runner {
        name: "cmake test",
        commands: &["cmake"],
        only_with: "--build",
        tasks: "test RUN_TESTS",
        value_flags: "--build -j --parallel --config --preset",
        plain_arguments: "test RUN_TESTS",
        output: &CTEST,
        ..Runner::TEST
    },
    Runner {
        name: "cmake --build",
        commands: &["cmake"],
        only_with: "--build",
        not_with: "clean help",
        value_flags: "-j --parallel --config --preset",
        selecting_flags: "-t --target",
        output: &BUILD,
        ..Runner::BUILD
    },
    Runner {
        name: "ninja",
        commands: &["ninja", "meson compile"],
        not_with: "-t -n clean --clean install test check",
        value_flags: "-C -j -k -l -f",
        plain_arguments: "all",
        output: &BUILD,
        ..Runner::BUILD
    },
    Runner {
        name: "cc",
        commands: &["cc", "c++", "gcc", "g++", "clang", "clang++"],
        not_with: "-E -M -MM -v -dump* -print-* --print-*",
        value_flags: "-o -I -L -l -D -x -include -isystem -framework -arch -target",
        output: &COMPILER,
        ..Runner::BUILD
    },
    Runner {
        name: "clang-tidy",
        commands: &["clang-tidy"],
        not_with: "--list-checks --dump-config",
        value_flags: "-p",
        output: &Output { errors: &["*:{n}:{n}: error: *"], ..Output::QUIET },
        ..Runner::LINT
    },
    Runner {
        name: "clang-format",
        commands: &["clang-format"],
        only_with: "--dry-run -n",
        output: &Output { errors: &["*:{n}:{n}: error: *"], ..Output::QUIET },
        ..Runner::LINT
    },
];

const COMPILER: Output = Output {
    failures: &[
        "collect2: error: *",
        "*: error: linker command failed *",
        "cc1*: * warnings being treated as errors",
        "compilation terminated.",
        "*{+} error* generated.",
    ],
    errors: &["*: error: *", "*: fatal error: *", "*: undefined reference to *"],
    failure_headings: &["*: error: *", "*: fatal error: *", "*: undefined reference to *"],
    telltales: &["cart.c:1:1: error: expected expression"],
    may_warn: true,
    ..Output::QUIET
};

const BUILD: Output = Output {
    failures: &["ninja: build stopped: *", "ninja: error: *"],
    errors: &[
        "*: error: *",
        "*: fatal error: *",
        "FAILED: *",
        "CMake Error*",
        "*make*: * [*] Error {n}",
        "Error: *",
    ],
    summaries: &["[100%] Built target *", "[{n}/{n}] Linking *", "ninja: no work to do."],
    telltales: &[],
    // A build that is stopped may have finished one target of many.
    counts_each_suite: true,
    ..COMPILER
};

const CTEST: Output = Output {
    failures: &["The following tests FAILED:", "Errors while running CTest"],
    failing_tests: &[
        "{n}/{n} Test #{n}: {name} ..*Failed *",
        "{n}/{n} Test #{n}: {name} ..*Exception: *",
        "{n}/{n} Test #{n}: {name} ..*Timeout *",
    ],
    errors: &["*--rerun-failed --output-on-failure*", "Failed to change working directory*"],
    whole_summaries: &["{n}% tests passed*"],
    counts: &[
        "{n}% tests passed, {failed} tests failed out of {total}",
        "100% tests passed out of {total}",
        "{n} - {skip} (Skipped)*",
    ],
    no_tests: &["No tests were found!!!", "No test configuration file found!"],
    ..Output::NONE
};

const MESON: Output = Output {
    failures: &["Summary of Failures:", "Could not rebuild *", "ninja: build stopped: *"],
    failing_tests: &["{n}/{n} {name} FAIL {n}.{n}s*", "{n}/{n} {name} TIMEOUT {n}.{n}s*"],
    summaries: &["Fail: 0"],
    errors: &["Unexpected Pass: {+}", "Timeout: {+}"],
    counts: &["Ok: {passed}", "Fail: {failed}", "Skipped: {skipped}"],
    no_tests: &["No tests defined.", "No suitable tests defined."],
    ..Output::NONE
};

const GOOGLETEST: Output = Output {
    failures: &["{+} FAILED TEST*", "*ERROR: *Sanitizer: *", "SUMMARY: *Sanitizer: *"],
    failing_tests: &["[ FAILED ] {name} ({n} ms)"],
    failure_headings: &["*:{n}: Failure"],
    summaries: &["[ PASSED ] {n} test*."],
    telltales: &["[  FAILED  ] 1 test, listed below:"],
    counts: &[
        "[ PASSED ] {passed} test*.",
        "[ FAILED ] {failed} test*, listed below:",
        "[ SKIPPED ] {skipped} test*, listed below:",
    ],
    ..Output::NONE
};
