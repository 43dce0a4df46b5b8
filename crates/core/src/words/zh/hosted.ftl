## What the host of an agent says.

hosted =
    .always = { $x }（始终）
    .unsent = 代理没有收到这条提示：{ $x }
    .signing-in = 正在登录代理：{ $x }
    .sign-in-first = 请先用代理自己的命令登录，然后重新运行。
    .choose-sign-in = 请用代理自己的命令登录，或加上 --auth 和以下方式之一重新运行：
    .sign-in-failed = 代理登录失败：{ $x }
