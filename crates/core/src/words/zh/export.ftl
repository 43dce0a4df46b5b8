# The keys, and what they are for, are those of en/export.ftl.

export =
    .secrets = 已遮盖 { $n } 处机密。
    .images = 图片未作遮蔽。
    .home = 已遮盖主目录名称。
