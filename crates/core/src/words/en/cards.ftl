## Cards: `now` is the title until the call succeeds, and `done` after.

card =
    .cancelled = Canceled
    .interrupted = { $x } interrupted
    .exit = exit { $n }
    .no-output = no output
    .awaiting-output = waiting for output…
    .running = Running { $x }
command-card =
    .now = Running command: { $x }
    .done = Ran command: { $x }
    .now-any = Running command
    .done-any = Ran command
    .background = in the background
output-card =
    .now = Getting output
    .done = Command output
input-card =
    .now = Sending input
    .done = Sent input
kill-card =
    .now = Stopping shell
    .done = Shell stopped
cell-card =
    .now = Running cell
    .done = Ran cell
    .failed = Cell failed
    .restarted = kernel restarted
    .lines = ↑ { $x } ↓ { $y } lines
script-card =
    .now = Running script
    .done = Ran script
    .failed = Script failed
diff-card =
    .generating = Generating…
search-card =
    .now = Searching…
    .found = { $n ->
        [one] Found { $n } result
       *[other] Found { $n } results
    }
    .query = Searched for “{ $x }”
grep-card =
    .now = Grepping
    .found = { $n ->
        [one] Grepped { $n } file
       *[other] Grepped { $n } files
    }
    .none = No matches
    .where = { $x } in { $y }
glob-card =
    .now = Exploring files
    .found = { $n ->
        [one] Found { $n } file
       *[other] Found { $n } files
    }
    .none = No files found
web-card =
    .now = Searching web
    .done = Searched web
thinking-card =
    .now = Thinking
    .done = Thought
todo-card =
    .first = Creating to-do list…
    .now = Updating to-dos…
    .done = Updated todos
    .items = { $n ->
        [one] { $n } item
       *[other] { $n } items
    }
plan-card =
    .now = Creating plan
    .ready = Plan ready for review
    .done = Plan approved
    .progress = { $x }/{ $y } complete
    .awaiting = Awaiting review
    .approved = Approved
    .empty = No plan summary provided.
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
agent-card =
    .running = Running agent
    .success = Agent completed
    .error = Agent failed
    .interrupted = Agent interrupted
    .started = Agent started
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
list-card =
    .now = Listing
    .done = Listed
fetch-card =
    .now = Fetching
    .done = Fetched
skill-card =
    .now = Skill
    .done = Skill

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
