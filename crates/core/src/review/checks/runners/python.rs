//! Python's runners.

use super::definition::{Output, Runner};

pub const RUNNERS: &[Runner] = &[
    Runner {
        name: "pytest",
        commands: &["pytest", "py.test", "hatch test"],
        not_with: "--collect-only --co --fixtures --markers --setup-plan -V",
        value_flags: "-c -n -o -p -r -W --tb --color --maxfail --timeout --durations --cov --cov-* \
            --rootdir --junitxml --junit-xml --log-level --log-cli-level --basetemp --dist \
            --capture --import-mode --reruns --ds",
        selecting_flags: "-k -m --ignore --ignore-glob --deselect",
        selecting_switches: "--lf --last-failed",
        limit_flags: "--cov*",
        output: &PYTEST,
        ..Runner::TEST
    },
    Runner {
        name: "unittest",
        commands: &["unittest"],
        value_flags: "-t --top-level-directory",
        selecting_flags: "-k -p --pattern",
        plain_arguments: "discover",
        output: &UNITTEST,
        ..Runner::TEST
    },
    Runner {
        name: "django test",
        commands: &["manage.py test", "django-admin test", "django test"],
        value_flags: "-v --verbosity --settings --parallel",
        selecting_flags: "-k --tag --exclude-tag --pattern",
        output: &UNITTEST,
        ..Runner::TEST
    },
    Runner {
        name: "ruff check",
        commands: &["ruff check"],
        not_with: "--show-settings --show-files --watch",
        value_flags: "--config --output-format --target-version --line-length",
        selecting_flags: "--select --ignore --exclude",
        output: &Output {
            failures: &["Found {+} error* ({n} fixed, {+} remaining).", "[*] {+} fixable with*"],
            errors: &["Found {+} error.", "Found {+} errors.", "ruff failed", "*.py:{n}:{n}: *"],
            whole_summaries: &["All checks passed!", "Found {n} error* ({n} fixed, 0 remaining)."],
            ..Output::QUIET
        },
        ..Runner::LINT
    },
    Runner {
        name: "ruff format",
        commands: &["ruff format"],
        only_with: "--check --diff",
        value_flags: "--config --line-length",
        output: &FORMATTER,
        ..Runner::LINT
    },
    Runner {
        name: "black",
        commands: &["black"],
        only_with: "--check",
        value_flags: "--config -l --line-length -t",
        output: &FORMATTER,
        ..Runner::LINT
    },
    Runner {
        name: "isort",
        commands: &["isort"],
        only_with: "--check --check-only -c",
        value_flags: "--profile",
        output: &Output { failures: &["ERROR: * Imports are incorrectly*"], ..Output::QUIET },
        ..Runner::LINT
    },
    Runner {
        name: "flake8",
        commands: &["flake8", "pyflakes", "pycodestyle"],
        value_flags: "--config --max-line-length --max-complexity",
        selecting_flags: "--select --ignore --exclude --extend-ignore",
        output: &Output { errors: &["*.py:{n}:{n}: *"], ..Output::QUIET },
        ..Runner::LINT
    },
    Runner {
        name: "pylint",
        commands: &["pylint"],
        value_flags: "--rcfile -j --fail-under",
        selecting_flags: "--disable --enable -d -e",
        output: &Output {
            errors: &["*.py:{n}:{n}: *", "Your code has been rated at *"],
            whole_summaries: &["Your code has been rated at 10.00/10*"],
            ..Output::NONE
        },
        ..Runner::LINT
    },
    Runner {
        name: "pre-commit",
        commands: &["pre-commit run", "prek run"],
        value_flags: "-c --config --hook-stage",
        output: &Output {
            failures: &["*.....Failed"],
            part_summaries: &["*.....Passed"],
            ..Output::NONE
        },
        ..Runner::LINT
    },
    Runner {
        name: "mypy",
        commands: &["mypy", "dmypy run"],
        value_flags: "--config-file --python-version --cache-dir --follow-imports",
        selecting_flags: "-p -m --exclude",
        output: &Output {
            failures: &["Found {+} error* in {n} file* (*", "*.py:{n}: error: *"],
            errors: &["mypy: *"],
            whole_summaries: &["Success: no issues found*"],
            ..Output::NONE
        },
        ..Runner::TYPES
    },
    Runner {
        name: "pyright",
        commands: &["pyright", "basedpyright"],
        value_flags: "--pythonpath --pythonversion --level",
        selecting_flags: "-p --project",
        output: &Output {
            failures: &["{+} error*, {n} warning*, {n} *", "*.py:{n}:{n} - error: *"],
            whole_summaries: &["0 errors, {n} warning*, {n} *"],
            ..Output::NONE
        },
        ..Runner::TYPES
    },
    Runner {
        name: "ty",
        commands: &["ty check"],
        output: &Output {
            errors: &["error[*"],
            whole_summaries: &["All checks passed!"],
            ..Output::NONE
        },
        ..Runner::TYPES
    },
    Runner {
        name: "py_compile",
        commands: &["py_compile", "compileall"],
        output: &Output {
            errors: &["SyntaxError: *", "*IndentationError: *", "*Error compiling *"],
            ..Output::QUIET
        },
        ..Runner::BUILD
    },
    Runner {
        name: "python build",
        commands: &["uv build", "poetry build", "hatch build", "pyproject-build"],
        output: &Output { summaries: &["Successfully built *.whl*"], ..Output::NONE },
        ..Runner::BUILD
    },
];

const PYTEST: Output = Output {
    failures: &[
        "=* FAILURES =*",
        "=* ERRORS =*",
        "FAIL Required test coverage*",
        "ERROR: Coverage failure*",
        "Coverage failure: total*",
        "ERROR: file or directory not found*",
        "ERROR: not found: *",
        "ERROR: usage: *",
        "ImportError while loading conftest*",
        "INTERNALERROR>*",
        "!* Interrupted: {+} error*",
    ],
    failing_tests: &["FAILED {test} - *", "FAILED {test}", "ERROR {test} - *", "ERROR {test}"],
    errors: &["*.py::* FAILED*", "*.py::* ERROR*", "*.py *F* [*%]", "*.F* [*%]", "F* [*%]"],
    failure_headings: &["=* FAILURES =*", "=* ERRORS =*", "___* ___*"],
    whole_summaries: &["{n} passed* in {n}.{n}s*", "=* {n} passed* in {n}.{n}s*"],
    counts: &[
        "{passed} passed* in {n}.{n}s*",
        "{n} failed, {passed} passed* in {n}.{n}s*",
        "=* {passed} passed* in {n}.{n}s*",
        "{failed} failed* in {n}.{n}s*",
        "=* {failed} failed* in {n}.{n}s*",
        "*{failed} error in {n}.{n}s*",
        "*{failed} errors in {n}.{n}s*",
        "{skipped} skipped* in {n}.{n}s*",
        "{n} *, {skipped} skipped* in {n}.{n}s*",
        "=* {skipped} skipped* in {n}.{n}s*",
    ],
    no_tests: &["*no tests ran in {n}.{n}s*", "*{n} deselected* in {n}.{n}s*"],
    ran_tests: &["*{+} xfailed* in {n}.{n}s*", "*{+} xpassed* in {n}.{n}s*"],
    ..Output::NONE
};

const UNITTEST: Output = Output {
    failures: &["FAILED (*=*)"],
    failing_tests: &["FAIL: {name} (*.*)*"],
    errors: &["* ... FAIL", "* ... ERROR", "ERROR: * (*.*)"],
    failure_headings: &["FAIL: {name} (*", "ERROR: {name} (*"],
    summaries: &["Ran {n} test* in {n}.{n}s"],
    telltales: &["FAILED (failures=1)", "FAILED (errors=1)"],
    counts: &[
        "Ran {total} test* in {n}.{n}s",
        "FAILED (failures={failed}*",
        "FAILED (*errors={failed}*",
        "FAILED (*skipped={skipped}*",
        "OK (skipped={skipped}*",
    ],
    no_tests: &["NO TESTS RAN*"],
    ..Output::NONE
};

const FORMATTER: Output = Output {
    failures: &["{+} file* would be reformatted*", "Would reformat: *", "would reformat *"],
    errors: &["*{+} file* would fail to reformat*"],
    summaries: &["{n} file* already formatted", "{n} file* would be left unchanged."],
    ..Output::NONE
};
