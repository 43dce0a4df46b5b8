# The changed files, their net diffs, and comments on diffs.

changed-file =
    .at-least = { $n ->
        [one] At least { $n } file changed
       *[other] At least { $n } files changed
    }
    .may-be-more = Commands ran that may have changed more than the transcript shows.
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
    .go-to-command = Go to the command
    .no-commit = This commit is not in a repository on this computer, or it is too large to show.
    .comment-on = Comment on line { $x }
    .comment-on-line = Comment on this line
    .comment-on-removed = Comment on removed line { $x }
    .comment-hint = To comment on a line, click or tap its number.
    .comment = Comment
    .comment-done = Done
    .comment-edit = Edit
    .comment-remove = Remove
    .comments = Comments
    .one-comment = 1 comment
    .comment-count = { $x } comments
    .comments-send = Send to the agent
    .comments-copy = Copy as a follow-up
    .comments-sent = The comments were sent.
    .comments-discard = Discard all
    .comments-opening = Please address these comments on your changes.
    .comment-place = { $x }, line { $y }
    .comment-place-removed = { $x }, removed line { $y }
