## Asks, on every surface.

approval =
    .reject = Reject
    .approve = Approve
    .approved = Approved { $x }
    .rejected = Rejected { $x }
    .starting = Starting…
    .choose = Choose what to do with this plan.
    .closed = This is no longer waiting for an answer.
    .unreachable = The agent could not be reached.
    .undelivered = The answer was not delivered: { $x }
    .answered = Answered { $x }
    .sending = Sending…
    .not-taken = This agent takes no prompt from here just now.
place =
    .page = on the page
    .terminal = in the terminal view
    .other = in { $x }
way =
    .always = Always allow { $x }
    .for-session = Allow { $x } for this session
    .again = Allow this for the whole session
    .folders = Allow work in { $x } for this session
    .edits = Allow all edits for this session
    .execute-edits = Execute, and allow all edits
