# The keys, and what they are for, are those of en/asks.ftl.

## Asks and exports.

approval =
    .reject = 拒绝
    .approve = 批准
    .approved = 已{ $x }批准
    .rejected = 已{ $x }拒绝
    .starting = 正在启动…
    .choose = 请选择如何处理此计划。
    .closed = 此请求已不再等待答复。
    .unreachable = 无法连接到代理。
    .unconfirmed = 已发送，但智能体尚未确认。它仍可能生效。
    .undelivered = 回答未能送达：{ $x }
    .answered = 已{ $x }回答
    .sending = 发送中…
    .rejection-sent = 拒绝已发送
    .not-taken = 此智能体目前不接受从这里发送的提示。
queue =
    .with-stop = 已排队。停止会结束本轮，并接着发送。
    .without-stop = 已排队，等待智能体读取。
place =
    .page = 在页面上
    .terminal = 在终端视图中
    .other = 在 { $x } 中
way =
    .always = 始终允许 { $x }
    .for-session = 本次会话中允许 { $x }
    .again = 本次会话中都允许此操作
    .folders = 本次会话中允许在 { $x } 中操作
    .edits = 本次会话中允许所有编辑
    .execute-edits = 执行，并允许所有编辑
