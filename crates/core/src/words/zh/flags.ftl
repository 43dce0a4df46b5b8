# The keys, and what they are for, are those of en/flags.ftl.

flag =
    .sudo = 使用了 sudo
