//! Reads the options and operands of a program.

/// True if one of `options` is given. A short one may stand among others, as in `-rf`.
pub fn has_option(args: &[String], options: &[&str]) -> bool {
    let mut given = args.iter().take_while(|arg| *arg != "--").filter(|arg| arg.starts_with('-'));
    given.any(|arg| options.iter().any(|option| is_option(arg, option)))
}

fn is_option(arg: &str, option: &str) -> bool {
    if option.starts_with("--") {
        return arg
            .strip_prefix(option)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('='));
    }
    let Some(letters) = arg.strip_prefix('-') else { return false };
    letters.bytes().all(|byte| byte.is_ascii_alphabetic()) && letters.contains(&option[1..])
}

/// The value of the first of `options`, given as `-m text` or `--message=text`.
pub fn value_of<'a>(args: &'a [String], options: &[&str]) -> Option<&'a str> {
    for (at, arg) in args.iter().enumerate() {
        if options.contains(&arg.as_str()) {
            return args.get(at + 1).map(String::as_str);
        }
        if let Some((name, value)) = arg.split_once('=')
            && options.contains(&name)
        {
            return Some(value);
        }
    }
    None
}

/// The words that are not options. Each of `value_options` takes the word after it.
pub fn operands<'a>(args: &'a [String], value_options: &[&str]) -> Vec<&'a str> {
    let mut found = Vec::new();
    let mut rest = args.iter().map(String::as_str);
    while let Some(arg) = rest.next() {
        if arg == "--" {
            found.extend(rest.by_ref());
        } else if value_options.contains(&arg) {
            rest.next();
        } else if !arg.starts_with('-') && !arg.is_empty() {
            found.push(arg);
        }
    }
    found
}
