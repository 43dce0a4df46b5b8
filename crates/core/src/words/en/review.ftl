## Whether the work holds up.

work-verdict =
    .passed = Checks passed
    .failed = Checks failed
    .stale = Changed since checks
    .unknown = Checks unclear
    .not_run = Not tested
check-outcome =
    .passed = passed
    .failed = failed
    .no_tests = no tests ran
    .unknown = outcome unknown
# The notes on a summary line.
check-note =
    .counted-passed = { $n ->
        [one] { $n } test passed
       *[other] { $n } tests passed
    }
    .counted-failed = { $n ->
        [one] { $n } test failed
       *[other] { $n } tests failed
    }
    .test-passed = tests passed
    .test-failed = tests failed
    .test-unknown = test outcome unknown
    .build-passed = build passed
    .build-failed = build failed
    .build-unknown = build outcome unknown
    .lint-passed = lint passed
    .lint-failed = lint failed
    .lint-unknown = lint outcome unknown
    .types-passed = type check passed
    .types-failed = type check failed
    .types-unknown = type check outcome unknown
    .no_tests = no tests ran
    .stale = { $x } (stale)
    .committed = committed { $x }
    .commits = { $n ->
        [one] committed
       *[other] { $n } commits
    }
    .pushed = pushed
    .pull-request = opened a pull request
review =
    .checks = Checks
    .changed = Changed
    .git = Git
    .look-at = Look at
    .colon = { ": " }
    .comma = { ", " }
    .in-brackets = { " " }({ $x })
    .in-folder = { " " }in { $x }
    .and-more = { " " }and { $n } more
    .tests = { $n ->
        [one] { $n } test
       *[other] { $n } tests
    }
    .failed-of = { $x } of { $y }
    .skipped = { $n } skipped
    .more-checks = { $n ->
        [one] and { $n } more check
       *[other] and { $n } more checks
    }
    .no-tests-ran = no tests ran
    .only-part-passed = only a part of it has passed since
    .failed-before = it failed before the session changed anything
    .files = { $n ->
        [0] { $x }
        [one] { $x } and { $n } more file
       *[other] { $x } and { $n } more files
    }
    .stale = { $x } changed after the last run
    .stale-check = { $n ->
        [0] { $x } changed after the last run of { $y }
       *[other] { $x } changed after the last run of { $y } and { $n } more
    }
    .stale-unnamed = a command changed files after the last run
    .by-commands = by commands
    .outside = { $n ->
        [one] { $n } file outside the project
       *[other] { $n } files outside the project
    }
    .deleted = deleted
    .at-least = { $n ->
        [one] at least { $n } file: other commands may have written more
       *[other] at least { $n } files: other commands may have written more
    }
    .earlier-commits = { $n ->
        [one] { $n } earlier commit
       *[other] { $n } earlier commits
    }
    .a-commit = a commit
    .pushed = pushed
    .pushed-branch = pushed { $x }
    .not-pushed = not pushed
    .replaced = replaced
    .pull-request = opened { $x }
    .test-changed = tests passed after only { $x } changed
# The follow-up that a failed or stale verdict drafts.
follow-up-draft =
    .failed = The last run of `{ $x }` failed.
    .stale = `{ $x }` has not been run on the code as it is now.
    .sentence = { $x }.
    .fix = Find and fix the cause, without skipping or weakening any test. Then run the checks again and tell me the result.
    .rerun = Run the checks again and tell me the result.
