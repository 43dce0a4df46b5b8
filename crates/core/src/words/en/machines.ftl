# Other machines.
machine =
    .offline = { $x } is offline
    .connecting = Connecting to { $x }…
    .left-out = { $x } is offline, so its sessions are left out.
    .awaited = { $x } has not answered yet, so its sessions are left out.
    .loading = Loading from { $x }…
    .on = On { $x }: { $y }
    .ask-withdrawn = { $x } is offline. If this still waits when it is back, it is asked again.
