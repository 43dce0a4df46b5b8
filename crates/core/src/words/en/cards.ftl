## Cards: `now` is the title while the call is at work, and `done` once it has succeeded. In any
## other state the title is made from `base`.

card =
    .hides-password = A password is hidden in this, so it can only be approved on the page or in the terminal view.
    .cancelled = Canceled
    .interrupted = { $x } interrupted
    .unrecorded = result not recorded
    .exit = exit { $n }
    .no-output = no output
    .awaiting-output = waiting for output…
    .running = Running { $x }
    .failed-to = Failed to { $x }
    .rejected = rejected
command-card =
    .now = Running command
    .done = Ran command
    .programs = { $x }: { $y }
    .background = in the background
    .base = run command
check-card =
    .failed-of = { $x } of { $y } tests failed
    .more-tests = and { $n } more
output-card =
    .now = Getting output
    .done = Command output
    .base = get output
input-card =
    .now = Sending input
    .done = Sent input
    .base = send input
kill-card =
    .now = Stopping shell
    .done = Shell stopped
    .base = stop shell
cell-card =
    .now = Running cell
    .done = Ran cell
    .failed = Cell failed
    .restarted = kernel restarted
    .lines = ↑ { $x } ↓ { $y } lines
    .base = run cell
script-card =
    .now = Running script
    .done = Ran script
    .failed = Script failed
    .base = run script
diff-card =
    .generating = Generating…
    .replaces = { $x } exists, and this replaces it.
    .loses-unseen = { $x } exists, and its content would be lost. That content cannot be shown.
search-card =
    .now = Searching…
    .found = { $n ->
        [one] Found { $n } result
       *[other] Found { $n } results
    }
    .query = Searched for “{ $x }”
    .base = search
grep-card =
    .now = Grepping
    .found = { $n ->
        [one] Grepped { $n } file
       *[other] Grepped { $n } files
    }
    .none = No matches
    .where = { $x } in { $y }
    .base = grep
glob-card =
    .now = Exploring files
    .found = { $n ->
        [one] Found { $n } file
       *[other] Found { $n } files
    }
    .none = No files found
    .base = find files
web-card =
    .now = Searching web
    .done = Searched web
    .base = search web
thinking-card =
    .now = Thinking
    .done = Thought
    .base = think
todo-card =
    .first = Creating to-do list…
    .now = Updating to-dos…
    .done = Updated todos
    .items = { $n ->
        [one] { $n } item
       *[other] { $n } items
    }
    .base = update to-dos
plan-card =
    .name = Plan
    .now = Creating plan
    .ready = Plan ready for review
    .done = Plan approved
    .progress = { $x }/{ $y } complete
    .awaiting = Awaiting review
    .approved = Approved
    .empty = No plan summary provided.
    .not-approved = Plan not approved
question-card =
    .title = Question
    .position = { $x } of { $y }
    .skipped = Skipped
task-card =
    .running = Running task
    .success = Task completed
    .error = Task failed
    .interrupted = Task interrupted
    .started = Task started
    .base = run task
agent-card =
    .running = Running agent
    .success = Agent completed
    .error = Agent failed
    .interrupted = Agent interrupted
    .started = Agent started
    .base = run agent
work =
    .files = { $n ->
        [one] { $n } file
       *[other] { $n } files
    }
    .searches = { $n ->
        [one] { $n } search
       *[other] { $n } searches
    }
    .commands = { $n ->
        [one] { $n } command
       *[other] { $n } commands
    }
    .two = { $x } and { $y }
    .three = { $x }, { $y }, and { $z }
read-card =
    .now = Reading
    .done = Read
    .base = read file
list-card =
    .now = Listing
    .done = Listed
    .base = list folder
fetch-card =
    .now = Fetching
    .done = Fetched
    .base = fetch page
skill-card =
    .now = Skill
    .done = Skill
    .base = use skill

## An MCP tool whose name starts with one of these verbs. `$x` is the rest of its name.

mcp =
    .preparing = Preparing { $x }
verb-list =
    .now = Listing { $x }
    .done = Listed { $x }
verb-get =
    .now = Getting { $x }
    .done = Got { $x }
verb-create =
    .now = Creating { $x }
    .done = Created { $x }
verb-update =
    .now = Updating { $x }
    .done = Updated { $x }
verb-delete =
    .now = Deleting { $x }
    .done = Deleted { $x }
verb-search =
    .now = Searching { $x }
    .done = Searched { $x }
verb-fetch =
    .now = Fetching { $x }
    .done = Fetched { $x }
verb-retrieve =
    .now = Retrieving { $x }
    .done = Retrieved { $x }
verb-send =
    .now = Sending { $x }
    .done = Sent { $x }
verb-generate =
    .now = Generating { $x }
    .done = Generated { $x }
verb-add =
    .now = Adding { $x }
    .done = Added { $x }
verb-remove =
    .now = Removing { $x }
    .done = Removed { $x }
verb-modify =
    .now = Modifying { $x }
    .done = Modified { $x }
verb-draft =
    .now = Drafting { $x }
    .done = Drafted { $x }
verb-manage =
    .now = Managing { $x }
    .done = Managed { $x }
verb-query =
    .now = Querying { $x }
    .done = Queried { $x }
verb-start =
    .now = Starting { $x }
    .done = Started { $x }
verb-set =
    .now = Setting { $x }
    .done = Set { $x }
verb-check =
    .now = Checking { $x }
    .done = Checked { $x }
verb-find =
    .now = Finding { $x }
    .done = Found { $x }
