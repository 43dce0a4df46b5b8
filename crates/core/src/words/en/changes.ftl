# The changed files, their net diffs, and comments on diffs.

changed-file =
    .at-least = { $n ->
        [one] At least { $n } file changed
       *[other] At least { $n } files changed
    }
    .by-command = by a command
    .deleted-by-command = deleted by a command
    .created = new
    .deleted = deleted
    .unchanged = no net change

# Why a file has no net diff.
no-net-diff =
    .command = No exact net diff: a command changed this file, and the transcript does not show how.
    .unknown-start = No exact net diff: the transcript does not show what this file held before.
    .unknown-place = No exact net diff: the transcript does not show where in the file an edit was made.
    .mismatch = No exact net diff: an edit does not fit what came before it, so something else may have changed this file.
    .too-large = No exact net diff: the change is too large to compare.

# The page's own words. Their arguments are `$x` and `$y`.
changes-page =
    .net = Net change
    .edits = Edits in order
    .commits = Commits
    .shown-as = Show
    .go-to-command = Go to the command
    .no-commit = This commit is not in a repository on this computer, or it is too large to show.
    .comment-on = Comment on line { $x }
    .comment-on-line = Comment on this line
    .comment-keys = Diff. Choose a line with the arrow keys, and press Enter to comment on it.
    .comment = Comment
    .comment-done = Done
    .comment-edit = Edit
    .comment-remove = Remove
    .comment-count = Comments: { $x }
    .comments-send = Send to the agent
    .comments-copy = Copy as a follow-up
    .comments-sent = The comments were sent.
    .comments-discard = Discard all
    .comments-opening = Please address these comments on your changes.
    .comment-place = { $x }, line { $y }:
    .comment-place-removed = { $x }, removed line { $y }:
    .comment-place-unnumbered = { $x }:
