//! The runners for .NET.

use super::definition::{Output, Runner};

const DOTNET: Runner = Runner {
    value_flags: "-c --configuration -f --framework -r --runtime -o --output -v --verbosity -l \
        --logger --collect -s --settings --results-directory -a --arch --os --severity",
    selecting_flags: "--filter --filter-* --project --solution --include --exclude",
    output: &BUILD,
    ..Runner::BUILD
};

pub const RUNNERS: &[Runner] = &[
    Runner {
        name: "dotnet test",
        kind: Runner::TEST.kind,
        commands: &["dotnet test", "dotnet vstest"],
        not_with: "-t --list-tests",
        limit_flags: "-p:Threshold* /p:Threshold*",
        output: &TESTS,
        ..DOTNET
    },
    Runner {
        name: "dotnet build",
        commands: &["dotnet build", "dotnet publish", "dotnet pack", "dotnet msbuild", "msbuild"],
        ..DOTNET
    },
    Runner {
        name: "dotnet format",
        kind: Runner::LINT.kind,
        commands: &["dotnet format"],
        only_with: "--verify-no-changes",
        output: &Output {
            errors: &["*({n},{n}): error *", "*({n},{n}): warning *"],
            ..Output::QUIET
        },
        ..DOTNET
    },
];

const BUILD: Output = Output {
    failures: &[
        "Build FAILED.",
        "{+} Error(s)",
        "Build failed with {+} error(s)*",
        "MSBUILD : error *",
    ],
    errors: &["*: error *{n}: *", "*: error : *"],
    failure_headings: &["*: error *"],
    whole_summaries: &[
        "Build succeeded.",
        "Build succeeded * {n}*s",
        "Build succeeded in *",
        "0 Error(s)",
    ],
    ..Output::NONE
};

/// Each test project prints its own summary, and nothing sums them up. So a summary of the last
/// project says nothing of the others.
const TESTS: Output = Output {
    failures: &[
        "Failed! - Failed: *",
        "Test Run Failed.",
        "Test Run Aborted*",
        "The active test run was aborted*",
        "Testhost process * exited with error*",
        "Test run summary: Failed!*",
        "Build FAILED.",
        "Build failed with {+} error(s)*",
        "*: error CS{n}: *",
        "*: error FS{n}: *",
        "*: error MSB{n}: *",
        "*: error NU{n}: *",
        "*: error NETSDK{n}: *",
        "*: error * [*proj*]",
    ],
    failing_tests: &["Failed {name} [*{n} ms]", "Failed {name} [{n} s]"],
    failure_headings: &["Failed * [*s]", "failed * (*s)", "*: error *"],
    whole_summaries: &["Test summary: total: *", "Test run summary: Passed!"],
    part_summaries: &["Passed! - Failed: *", "Test Run Successful."],
    telltales: &["Failed!  - Failed:     1, Passed:     1", "Cart.cs(1,1): error CS0103: missing"],
    counts: &[
        "*! - Failed: {failed}, Passed: {passed}, Skipped: {skipped}, Total: *",
        "Test summary: total: {n}* failed: {failed}* succeeded: {passed}* skipped: {skipped}*",
    ],
    count_headings: &["Total tests: {n}", "Test run summary: *"],
    indented_counts: &[
        "Passed: {passed}",
        "Failed: {failed}",
        "Skipped: {skipped}",
        "succeeded: {passed}",
        "failed: {failed}",
        "skipped: {skipped}",
    ],
    signs_of_suites: &[
        "*! - Failed: *",
        "Total tests: {n}",
        "No test matches *",
        "No test is available *",
    ],
    no_tests: &[
        "No test matches the given testcase filter*",
        "No test is available in *",
        "Test run summary: Zero tests ran*",
    ],
    ..Output::NONE
};
