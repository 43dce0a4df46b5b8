## Asks, on every surface.

approval =
    .reject = Reject
    .approve = Approve
    .approved = Approved { $x }
    .rejected = Rejected { $x }
    .starting = Starting…
    .choose = Choose what to do with this plan.
    .may-be-declined = { $x } does not say if you have declined this in its terminal. Execute sends it a new prompt either way.
    .not-stopped = The turn could not be stopped, or a command that it started may still be running.
    .closed = This is no longer waiting for an answer.
    .unreachable = The agent could not be reached.
    .unconfirmed = This was sent, but the agent has not confirmed it. It may still take effect.
    .undelivered = The answer was not delivered: { $x }
    .answered = Answered { $x }
    .sending = Sending…
    .rejection-sent = Rejection sent
    .not-taken = This agent takes no prompt from here just now.
queue =
    .with-stop = { $n ->
        [one] Queued. Stop ends this turn and sends it next.
       *[other] Queued. Stop ends this turn and sends them next.
    }
    .without-stop = { $n ->
        [one] Queued until the agent reads it.
       *[other] Queued until the agent reads them.
    }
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
