//! Swift's runners.

use super::definition::{Output, Runner};

pub const RUNNERS: &[Runner] = &[
    Runner {
        name: "swift test",
        kind: Runner::TEST.kind,
        commands: &["swift test"],
        not_with: "list -l --list-tests --show-codecov-path",
        output: &TESTS,
        ..SWIFT
    },
    Runner {
        name: "swift build",
        commands: &["swift build"],
        not_with: "--show-bin-path",
        ..SWIFT
    },
    Runner {
        name: "swiftc",
        commands: &["swiftc"],
        value_flags: "-o -I -L -sdk -target -module-name",
        output: &Output { errors: COMPILER_ERRORS, may_warn: true, ..Output::QUIET },
        ..Runner::BUILD
    },
    Runner {
        name: "xcodebuild test",
        kind: Runner::TEST.kind,
        tasks: "test test-without-building",
        output: &Output {
            whole_summaries: &["** TEST SUCCEEDED *", "** TEST EXECUTE SUCCEEDED *"],
            summaries: &[],
            part_summaries: &[],
            ..TESTS
        },
        ..XCODEBUILD
    },
    Runner { name: "xcodebuild", tasks: "build build-for-testing archive", ..XCODEBUILD },
    Runner {
        name: "xcodebuild",
        not_with: "clean -list -version -show* -resolvePackageDependencies -export* -download* \
            -runFirstLaunch -license -create-xcframework -help -usage",
        ..XCODEBUILD
    },
    Runner {
        name: "swiftlint",
        commands: &["swiftlint"],
        not_with: "--fix --autocorrect autocorrect version rules docs reporters",
        value_flags: "--config --reporter",
        plain_arguments: "lint",
        output: &Output {
            failures: &["Done linting! Found {n} violation*, {+} serious*"],
            errors: COMPILER_ERRORS,
            whole_summaries: &["Done linting! Found {n} violation*, 0 serious*"],
            ..Output::QUIET
        },
        ..Runner::LINT
    },
];

const COMPILER_ERRORS: &[&str] = &["*:{n}:{n}: error: *", "error: *"];

const SWIFT: Runner = Runner {
    value_flags: "-c --configuration -j --jobs -Xswiftc -Xcc -Xlinker --scratch-path \
        --build-path --arch --xunit-output --num-workers",
    selecting_flags: "--filter --skip --target --product --package-path",
    output: &Output {
        errors: COMPILER_ERRORS,
        failure_headings: COMPILER_ERRORS,
        summaries: &["Build complete!*", "Build of * complete!*"],
        telltales: &["error: fatalError"],
        ..Output::NONE
    },
    ..Runner::BUILD
};

const XCODEBUILD: Runner = Runner {
    commands: &["xcodebuild"],
    value_flags: "-project -workspace -destination -configuration -sdk -arch -derivedDataPath \
        -resultBundlePath -archivePath -enableCodeCoverage -parallel-testing-enabled",
    selecting_flags: "-scheme -target -testPlan -only-testing -skip-testing",
    selecting_switches: "-only-testing:* -skip-testing:*",
    plain_arguments: "clean build test CODE_SIGN*",
    output: &Output {
        failures: &[
            "** BUILD FAILED *",
            "** ARCHIVE FAILED *",
            "The following build commands failed:",
            "xcodebuild: error: *",
        ],
        errors: COMPILER_ERRORS,
        failure_headings: COMPILER_ERRORS,
        whole_summaries: &["** BUILD SUCCEEDED *", "** ARCHIVE SUCCEEDED *"],
        ..Output::QUIET
    },
    ..Runner::BUILD
};

/// `swift test` runs XCTest and then Swift Testing. Each prints its own summary, so the last one
/// can say "passed" after the first has failed.
const TESTS: Output = Output {
    failures: &[
        "Test Suite '*' failed at *",
        "Executed {n} test*, with *{+} failure* ({n} unexpected) *",
        "* Test run with {n} test* failed after *",
        "** TEST FAILED *",
        "** TEST EXECUTE FAILED *",
        "The following build commands failed:",
        "xcodebuild: error: *",
        "*.swift:{n}:{n}: error: *",
        "error: fatalError",
        "error: *xited with unexpected signal code *",
    ],
    failing_tests: &[
        "Test Case '{name}' failed (*",
        "Test case '{name}' failed on *",
        "* Test {name}() failed after *",
    ],
    errors: &["error: *", "*Fatal error: *"],
    failure_headings: &["*.swift:{n}: error: *", "* recorded an issue at *", "*:{n}:{n}: error: *"],
    summaries: &["Executed {n} test*, with *0 failures (*"],
    part_summaries: &["* Test run with {n} test* passed after *"],
    telltales: &[
        "Executed 2 tests, with 1 failure (0 unexpected)",
        "✘ Test run with 2 tests failed after 0.1 seconds",
    ],
    // XCTest prints the same line for each class, each bundle and the whole run.
    count_headings: &["Test Suite 'All tests' * at *", "Test Suite 'Selected tests' * at *"],
    indented_counts: &[
        "Executed {total} test*, with *{failed} failure* ({n} unexpected) *",
        "Executed {n} test*, with {skipped} test* skipped *",
    ],
    counts: &["* Test run with {passed} test* passed after *"],
    counts_each_suite: true,
    no_tests: &[
        "Executed 0 tests, *",
        "warning: No matching test cases were run",
        "error: no tests found*",
    ],
    ran_tests: &[
        "Executed {+} test*, with 0 failures*",
        "Test * passed (*",
        "Test case * passed on *",
    ],
    ..Output::NONE
};
