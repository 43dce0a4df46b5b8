# The changed files, their net diffs, and comments on diffs.

changed-file =
    .at-least = 至少 { $n } 个文件已更改
    .may-be-more = 运行过的命令可能还有记录中看不到的更改。
    .by-command = 由命令更改
    .deleted-by-command = 由命令删除
    .created = 新文件
    .deleted = 已删除
    .unchanged = 没有净更改

no-net-diff =
    .command = 无法得出准确的净差异：有命令更改了此文件，而记录中看不出改了什么。
    .unknown-start = 无法得出准确的净差异：记录中没有此文件原来的内容。
    .unknown-place = 无法得出准确的净差异：记录中看不出某次编辑在文件中的位置。
    .mismatch = 无法得出准确的净差异：某次编辑与之前的内容对不上，此文件可能另有改动。
    .too-large = 无法得出准确的净差异：更改太大，无法比较。

changes-page =
    .net = 净更改
    .edits = 逐次编辑
    .commits = 提交
    .go-to-command = 转到命令
    .no-commit = 此提交不在本机的仓库中，或者太大而无法显示。
    .comment-on = 评论第 { $x } 行
    .comment-on-line = 评论此行
    .comment-on-removed = 评论已删除的第 { $x } 行
    .comment-hint = 点按行号即可评论该行。
    .comment = 评论
    .comment-done = 完成
    .comment-edit = 编辑
    .comment-remove = 删除
    .comments = 评论
    .one-comment = 1 条评论
    .comment-count = { $x } 条评论
    .comments-send = 发送给智能体
    .comments-copy = 复制为后续消息
    .comments-sent = 评论已发送。
    .comments-discard = 全部丢弃
    .comments-opening = 请处理以下对你的更改的评论。
    .comment-place = { $x }，第 { $y } 行
    .comment-place-removed = { $x }，已删除的第 { $y } 行
