## What the host of an agent says.

hosted =
    .always = { $x } (always)
    .unsent = The agent did not get this prompt: { $x }
    .signing-in = Signing in to the agent: { $x }
    .sign-in-first = Sign in with the agent's own command, and then run it again.
    .choose-sign-in = Sign in with the agent's own command, or run it again with --auth and one of these:
    .sign-in-failed = The agent could not sign in: { $x }
