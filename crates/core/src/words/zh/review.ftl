# The keys, and what they are for, are those of en/review.ftl.

work-verdict =
    .passed = 检查通过
    .failed = 检查失败
    .stale = 检查后有改动
    .unknown = 检查结果不明
    .not_run = 未测试
check-outcome =
    .passed = 通过
    .failed = 失败
    .no_tests = 没有运行测试
    .unknown = 结果不明
check-note =
    .counted-passed = { $n } 个测试通过
    .counted-failed = { $n } 个测试失败
    .test-passed = 测试通过
    .test-failed = 测试失败
    .test-unknown = 测试结果不明
    .build-passed = 构建通过
    .build-failed = 构建失败
    .build-unknown = 构建结果不明
    .lint-passed = 代码检查通过
    .lint-failed = 代码检查失败
    .lint-unknown = 代码检查结果不明
    .types-passed = 类型检查通过
    .types-failed = 类型检查失败
    .types-unknown = 类型检查结果不明
    .no_tests = 没有运行测试
    .stale = { $x }（已过时）
    .committed = 已提交 { $x }
    .commits = { $n } 次提交
    .pushed = 已推送
    .pull-request = 已创建拉取请求
review =
    .checks = 检查
    .changed = 改动
    .git = Git
    .look-at = 留意
    .colon = ：
    .comma = ，
    .in-brackets = （{ $x }）
    .in-folder = （在 { $x } 中）
    .and-more = ，另有 { $n } 项
    .tests = { $n } 个测试
    .failed-of = { $y } 个中的 { $x } 个
    .skipped = 跳过 { $n } 个
    .more-checks = 另有 { $n } 项检查
    .no-tests-ran = 没有运行测试
    .only-part-passed = 此后只有其中一部分通过
    .failed-before = 在本会话做出任何改动之前它就已失败
    .files = { $n ->
        [0] { $x }
       *[other] { $x } 及另外 { $n } 个文件
    }
    .stale = { $x } 在最后一次运行之后有改动
    .stale-check = { $n ->
        [0] { $x } 在最后一次运行 { $y } 之后有改动
       *[other] { $x } 在最后一次运行 { $y } 及另外 { $n } 项检查之后有改动
    }
    .stale-unnamed = 最后一次运行之后有命令改动了文件
    .by-commands = 由命令改动
    .outside = 项目之外的 { $n } 个文件
    .deleted = 已删除
    .at-least = 至少 { $n } 个文件：其他命令可能还写入了别的文件
    .earlier-commits = 更早的 { $n } 次提交
    .a-commit = 一次提交
    .pushed = 已推送
    .pushed-branch = 已推送 { $x }
    .not-pushed = 未推送
    .replaced = 已被替换
    .pull-request = 已创建 { $x }
    .test-changed = 仅改动 { $x } 之后测试即通过
follow-up-draft =
    .failed = `{ $x }` 最后一次运行失败。
    .stale = `{ $x }` 还没有在当前代码上运行过。
    .sentence = { $x }。
    .fix = 请找出并修复原因，不要跳过或削弱任何测试。然后重新运行这些检查，并告诉我结果。
    .rerun = 请重新运行这些检查，并告诉我结果。
