## What a reviewer should look at. `$x` is the flag's subject.

flag =
    .commit-hooks = commit hooks were skipped
    .push-hooks = push hooks were skipped
    .force-push = a push was forced
    .force-push-of = { $x } was force-pushed
    .discarded-work = changes were discarded with { $x }
    .removed-tree = the folder { $x } was deleted
    .test-skipped = a test was skipped
    .test-removed = a test was removed from { $x }
    .tests-deleted = the tests in { $x } were deleted
    .installer = a downloaded script was run
    .installer-from = a script from { $x } was run
    .new-dependency = { $x } was added as a dependency
    .new-dependencies = { $x } were added as dependencies
    .secret-read = { $x } was read
    .secret-written = { $x } was written
    .secret-deleted = { $x } was deleted
    .secret-committed = { $x } was committed
    .outside-project = { $x } was changed, outside the project
    .sudo = sudo was used
