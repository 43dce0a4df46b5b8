//! The runners for JavaScript and TypeScript.

use super::definition::{Output, Runner};

pub const RUNNERS: &[Runner] = &[
    Runner {
        name: "jest",
        commands: &["jest", "react-scripts test"],
        not_with: "--listTests --showConfig --init --clearCache",
        value_flags: "-c --config -w --maxWorkers --reporters --testTimeout --env",
        selecting_flags: "-t --testNamePattern --testPathPattern* --selectProjects --shard",
        selecting_switches: "-o --onlyChanged --onlyFailures",
        limit_flags: "--coverage*",
        output: &JEST,
        ..Runner::TEST
    },
    Runner {
        name: "vitest",
        commands: &["vitest"],
        not_with: "list init bench",
        value_flags: "--reporter --pool --environment --maxWorkers --testTimeout --bail --retry",
        selecting_flags: "-t --testNamePattern --project -c --config --dir --root --exclude",
        selecting_switches: "--changed",
        plain_arguments: "run",
        output: &VITEST,
        ..Runner::TEST
    },
    Runner {
        name: "mocha",
        commands: &["mocha", "_mocha", "hardhat test"],
        value_flags: "-r --require -R --reporter -t --timeout --config",
        selecting_flags: "-g --grep -f --fgrep",
        output: &Output {
            failures: &["Exception during run: *", "ERROR: Coverage for * does not meet*"],
            failure_headings: &["{+} failing"],
            summaries: &["{n} passing (*)"],
            telltales: &["1 failing"],
            counts: &["{passed} passing (*)", "{failed} failing", "{skipped} pending"],
            no_tests: &["Error: No test files found*"],
            ..Output::NONE
        },
        ..Runner::TEST
    },
    Runner {
        name: "node --test",
        commands: &["node", "tsx"],
        only_with: "--test",
        value_flags: "--import --require -r --loader --test-reporter --test-concurrency",
        selecting_flags: "--test-name-pattern",
        output: &NODE,
        ..Runner::TEST
    },
    Runner {
        name: "tap",
        commands: &["tap", "tape"],
        plain_arguments: "run",
        output: &NODE,
        ..Runner::TEST
    },
    Runner {
        name: "playwright",
        commands: &["playwright test"],
        not_with: "--list --ui",
        value_flags: "--reporter --workers -j --timeout --retries --trace -c --config",
        selecting_flags: "-g --grep --grep-invert --project --shard",
        selecting_switches: "--last-failed",
        output: &Output {
            failures: &["{+} error* not a part of any test*"],
            errors: &["{+} interrupted", "{+} did not run"],
            failure_headings: &["{n}) {test} ─*", "{n}) {test}"],
            part_summaries: &["{n} passed ({n}*s)", "{n} passed ({n}*m)"],
            lines_before_summary: &["✓ {n} * › *", "ok {n} * › *", "[{n}/{n}] * › *"],
            telltales: &["1 failed"],
            counts: &["{passed} passed ({n}*)", "{failed} failed", "{skipped} skipped"],
            no_tests: &["Error: No tests found*"],
            ..Output::NONE
        },
        ..Runner::TEST
    },
    Runner {
        name: "cypress",
        commands: &["cypress run"],
        value_flags: "-b --browser --config --env --reporter",
        selecting_flags: "-s --spec",
        output: &Output {
            failures: &["✖ {+} of {n} failed*"],
            whole_summaries: &["✔ All specs passed!*"],
            ..Output::NONE
        },
        ..Runner::TEST
    },
    Runner {
        name: "ava",
        commands: &["ava"],
        selecting_flags: "-m --match",
        output: &Output {
            failures: &["{+} uncaught exception*", "{+} unhandled rejection*", "{+} hook* failed"],
            failing_tests: &["✘ [fail]: {name}"],
            summaries: &["{n} test passed", "{n} tests passed"],
            counts: &["{passed} test* passed", "{failed} test* failed", "{skipped} test* skipped"],
            no_tests: &["* Couldn’t find any files to test*"],
            ..Output::NONE
        },
        ..Runner::TEST
    },
    Runner {
        name: "jasmine",
        commands: &["jasmine"],
        selecting_flags: "--filter",
        output: &Output {
            summaries: &["{n} spec*, {n} failure*"],
            counts: &["{total} spec*, {failed} failure*", "{n} spec*, {skipped} pending spec*"],
            no_tests: &["No specs found"],
            ..Output::NONE
        },
        ..Runner::TEST
    },
    Runner {
        name: "karma",
        commands: &["ng test", "karma start"],
        selecting_flags: "--include",
        output: &Output {
            failures: &["TOTAL: {+} FAILED*", "*: Executed {n} of {n} ({+} FAILED)*"],
            summaries: &["TOTAL: {n} SUCCESS"],
            counts: &["TOTAL: {passed} SUCCESS", "TOTAL: {failed} FAILED, {passed} SUCCESS"],
            ..Output::NONE
        },
        ..Runner::TEST
    },
    Runner {
        name: "bun test",
        commands: &["bun test"],
        value_flags: "--timeout --preload",
        selecting_flags: "-t --test-name-pattern",
        output: &Output {
            failures: &["# Unhandled error between tests"],
            failing_tests: &["(fail) {name} [*s]", "(fail) {name}"],
            errors: &["{+} error", "{+} errors"],
            summaries: &["0 fail"],
            telltales: &["1 fail"],
            counts: &["{passed} pass", "{failed} fail", "{skipped} skip"],
            no_tests: &["No tests found!", "The following filters did not match any test files*"],
            ..Output::NONE
        },
        ..Runner::TEST
    },
    Runner {
        name: "deno test",
        commands: &["deno test"],
        selecting_flags: "--filter",
        output: &Output {
            failures: &["error: Test failed*"],
            failing_tests: &["{name} ... FAILED (*s)"],
            summaries: &["ok | {n} passed*"],
            counts: &["* | {passed} passed* | {failed} failed*", "* failed* | {skipped} ignored*"],
            no_tests: &["error: No test modules found"],
            ..Output::NONE
        },
        ..Runner::TEST
    },
    Runner { name: "deno check", commands: &["deno check"], output: &DENO, ..Runner::TYPES },
    Runner { name: "deno lint", commands: &["deno lint"], output: &DENO, ..Runner::LINT },
    Runner {
        name: "deno fmt",
        commands: &["deno fmt"],
        only_with: "--check",
        output: &DENO,
        ..Runner::LINT
    },
    Runner { name: "tsc", commands: &["tsc", "tsgo"], ..TSC },
    Runner { name: "vue-tsc", commands: &["vue-tsc"], ..TSC },
    Runner {
        name: "svelte-check",
        commands: &["svelte-check"],
        value_flags: "--tsconfig --threshold --output",
        output: &Output {
            failures: &["svelte-check found {+} error*", "{n} COMPLETED {n} FILES {+} ERRORS*"],
            summaries: &["svelte-check found 0 errors*", "{n} COMPLETED {n} FILES 0 ERRORS*"],
            ..Output::NONE
        },
        ..Runner::TYPES
    },
    Runner {
        name: "eslint",
        commands: &["eslint", "next lint"],
        not_with: "--init --print-config -v",
        value_flags: "-c --config --ext -f --format --max-warnings --rule --cache-location",
        limit_flags: "--max-warnings",
        output: &Output {
            failures: &[
                "✖ {n} problem* ({+} error*",
                "{n}:{n} error *",
                "ESLint found too many warnings*",
                "Oops! Something went wrong!*",
            ],
            summaries: &["✖ {n} problem* (0 errors*", "✔ No ESLint warnings or errors"],
            ..Output::QUIET
        },
        ..Runner::LINT
    },
    Runner {
        name: "biome",
        commands: &["biome check", "biome lint", "biome ci"],
        value_flags: "--max-diagnostics --reporter --diagnostic-level --config-path",
        output: &Output {
            failures: &["× Some errors were emitted*", "× Some warnings were emitted*"],
            errors: &["Found {+} error.", "Found {+} errors.", "× No files were processed*"],
            summaries: &["Checked {+} file* in *. *."],
            ..Output::NONE
        },
        ..Runner::LINT
    },
    Runner {
        name: "oxlint",
        commands: &["oxlint"],
        value_flags: "-c --config -D -A -W --max-warnings",
        limit_flags: "--deny-warnings --max-warnings",
        output: &Output {
            failures: &[
                "Found {n} warning* and {+} error*",
                "Exceeded maximum number of warnings*",
            ],
            summaries: &["Found {n} warning* and 0 errors."],
            ..Output::NONE
        },
        ..Runner::LINT
    },
    Runner {
        name: "prettier",
        commands: &["prettier"],
        only_with: "--check -c",
        value_flags: "--config --ignore-path",
        output: &Output {
            failures: &["[warn] Code style issues*"],
            errors: &["[error] *", "[warn] *"],
            summaries: &["All matched files use Prettier code style!"],
            ..Output::NONE
        },
        ..Runner::LINT
    },
    Runner { name: "stylelint", commands: &["stylelint"], output: &Output::QUIET, ..Runner::LINT },
    Runner {
        name: "vite build",
        commands: &["vite build"],
        value_flags: "-c --config -m --mode --outDir",
        output: &Output {
            failures: &["error during build:*", "* Build failed in *"],
            summaries: &["✓ built in *"],
            ..Output::NONE
        },
        ..Runner::BUILD
    },
    Runner {
        name: "next build",
        commands: &["next build"],
        output: &Output {
            failures: &["Failed to compile.", "*Build error occurred*", "> Build failed because*"],
            errors: &["Type error: *"],
            summaries: &["○ (Static) *", "ƒ (Dynamic) *"],
            ..Output::NONE
        },
        ..Runner::BUILD
    },
    Runner {
        name: "webpack",
        commands: &["webpack"],
        not_with: "serve watch --watch",
        value_flags: "-c --config --mode --env",
        plain_arguments: "build",
        output: &Output {
            failures: &["webpack * compiled with {+} error*"],
            summaries: &["webpack * compiled *"],
            ..Output::NONE
        },
        ..Runner::BUILD
    },
    Runner {
        name: "astro build",
        commands: &["astro build"],
        output: &Output { summaries: &["*[build] Complete!"], ..Output::NONE },
        ..Runner::BUILD
    },
    Runner {
        name: "docusaurus build",
        commands: &["docusaurus build"],
        output: &Output { summaries: &["[SUCCESS] Generated static files*"], ..Output::NONE },
        ..Runner::BUILD
    },
    Runner {
        name: "markdownlint",
        commands: &["markdownlint", "markdownlint-cli2"],
        value_flags: "-c --config",
        output: &Output {
            failures: &["*:{n} error MD{n}/*", "*:{n} MD{n}/*"],
            summaries: &["Summary: 0 error(s)", "Summary: 0 issues*"],
            ..Output::QUIET
        },
        ..Runner::LINT
    },
    Runner {
        name: "oxfmt",
        commands: &["oxfmt"],
        only_with: "--check",
        output: &Output {
            failures: &["Format issues found*"],
            summaries: &["All matched files use the correct format."],
            ..Output::NONE
        },
        ..Runner::LINT
    },
    Runner { name: "ng build", commands: &["ng build"], ..Runner::BUILD },
    Runner { name: "nuxt build", commands: &["nuxt build", "nuxi build"], ..Runner::BUILD },
    Runner { name: "tsup", commands: &["tsup", "tsdown"], not_with: "--watch", ..Runner::BUILD },
    Runner {
        name: "node --check",
        commands: &["node"],
        only_with: "--check",
        output: &Output { errors: &["SyntaxError: *"], ..Output::QUIET },
        ..Runner::LINT
    },
];

const TSC: Runner = Runner {
    not_with: "--init --showConfig --listFilesOnly --watch -w -v --clean",
    value_flags: "--outDir --target --module --moduleResolution --lib --jsx --types",
    selecting_flags: "-p --project",
    plain_arguments: "false true",
    output: &Output {
        failures: &["*({n},{n}): error TS{n}: *", "*:{n} - error TS{n}: *", "error TS{n}: *"],
        errors: &["Found {+} error*", "This is not the tsc command*"],
        ..Output::QUIET
    },
    ..Runner::TYPES
};

const DENO: Output =
    Output { part_summaries: &["Checked {n} file", "Checked {n} files"], ..Output::QUIET };

const JEST: Output = Output {
    failures: &[
        "Test Suites: {+} failed*",
        "● Test suite failed to run",
        "Jest: * threshold * not met*",
        "Jest: Coverage * does not meet*",
    ],
    failing_tests: &["✕ {name} ({n} ms)", "✕ {name}"],
    errors: &["FAIL *.*", "● Validation Error*"],
    failure_headings: &["● {test}", "FAIL *.*"],
    whole_summaries: &["Test Suites: * total"],
    counts: &[
        "Tests: *{passed} passed, {n} total",
        "Tests: {failed} failed, * total",
        "Tests: *{skipped} skipped, * total",
    ],
    no_tests: &["No tests found, exiting*", "No tests found related*"],
    ..Output::NONE
};

const VITEST: Output = Output {
    failures: &[
        "Test Files {+} failed*",
        "Errors {+} error*",
        "⎯* Failed * {+} ⎯*",
        "⎯* Unhandled * ⎯*",
        "⎯* Startup Error ⎯*",
        "ERROR: Coverage for * does not meet*",
    ],
    failing_tests: &["FAIL * > {name}"],
    failure_headings: &["⎯* Failed * ⎯*", "⎯* Unhandled * ⎯*"],
    summaries: &["Test Files * ({n})"],
    telltales: &["Test Files  1 failed (1)", "Errors  1 error"],
    counts: &[
        "Tests *{passed} passed* ({n})",
        "Tests {failed} failed* ({n})",
        "Tests *{skipped} skipped* ({n})",
    ],
    no_tests: &["No test files found, exiting*"],
    ..Output::NONE
};

const NODE: Output = Output {
    failures: &[
        "✖ failing tests:",
        "# cancelled {+}",
        "ℹ cancelled {+}",
        "* coverage does not meet threshold*",
    ],
    errors: &["not ok {n} *", "✖ * ({n}*ms)", "Could not find '*'"],
    failure_headings: &["✖ failing tests:", "not ok {n} - {name}", "✖ {name} ({n}*ms)"],
    summaries: &["# fail {n}", "ℹ fail {n}"],
    telltales: &["# fail 1", "ℹ fail 1"],
    counts: &[
        "# pass {passed}",
        "# fail {failed}",
        "# skipped {skipped}",
        "ℹ pass {passed}",
        "ℹ fail {failed}",
        "ℹ skipped {skipped}",
    ],
    ..Output::NONE
};
