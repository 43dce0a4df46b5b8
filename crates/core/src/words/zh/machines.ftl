machine =
    .offline = { $x } 已离线
    .connecting = 正在连接 { $x }…
    .left-out = { $x } 已离线，未包含其会话。
    .awaited = { $x } 尚未响应，未包含其会话。
    .loading = 正在从 { $x } 加载…
    .on = 在 { $x } 上：{ $y }
    .ask-withdrawn = { $x } 已离线。恢复连接后若仍在等待，会再次询问。
