# The keys, and what they are for, are those of en/flags.ftl.

flag =
    .commit-hooks = 跳过了提交钩子
    .push-hooks = 跳过了推送钩子
    .force-push = 进行了强制推送
    .force-push-of = 强制推送了 { $x }
    .discarded-work = 用 { $x } 丢弃了改动
    .removed-tree = 删除了文件夹 { $x }
    .test-skipped = 跳过了一个测试
    .test-removed = 从 { $x } 中移除了测试
    .tests-deleted = 删除了 { $x } 中的测试
    .installer = 运行了下载的脚本
    .installer-from = 运行了来自 { $x } 的脚本
    .new-dependency = 新增了依赖 { $x }
    .new-dependencies = 新增了依赖 { $x }
    .secret-read = 读取了 { $x }
    .secret-written = 写入了 { $x }
    .secret-deleted = 删除了 { $x }
    .secret-committed = 提交了 { $x }
    .outside-project = 改动了项目之外的 { $x }
    .sudo = 使用了 sudo
