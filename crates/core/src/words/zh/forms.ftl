## Forms: what became of one, and what each field demands.

form =
    .approved = 已批准
    .rejected = 已拒绝
    .yes = 是
    .no = 否
    .misfit = 第 { $n } 个问题（{ $x }）：{ $y }
    .required = 此项必须回答。
    .no-text = 请从选项中选择。
    .min-choices = 请至少选择 { $n } 项。
    .max-choices = 最多选择 { $n } 项。
    .integer = 请输入整数。
    .number = 请输入数字。
    .email = 请输入电子邮件地址。
    .uri = 请输入完整的地址，例如 https://example.com。
    .date = 请输入日期，例如 2030-01-31。
    .date-time = 请输入日期和时间，例如 2030-01-31T09:00:00Z。
    .list = 请用逗号分隔各项。
    .at-least = 不能小于 { $x }。
    .at-most = 不能大于 { $x }。
    .above = 必须大于 { $x }。
    .below = 必须小于 { $x }。
    .min-chars = 至少需要 { $n } 个字符。
    .max-chars = 最多 { $n } 个字符。
    .min-items = 请至少填写 { $n } 项。
    .max-items = 最多填写 { $n } 项。
    .pattern = 必须匹配模式 { $x }
