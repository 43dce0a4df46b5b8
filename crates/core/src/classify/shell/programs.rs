//! What the common read-only programs do with their arguments.

use super::lex::SimpleCommand;

#[derive(Debug, PartialEq, Eq)]
pub enum Effect<'a> {
    /// Reads these files, or its input if there are none.
    Reads(Vec<&'a str>),
    Lists(Option<&'a str>),
    Searches {
        pattern: Option<&'a str>,
        /// It exits with 1 when it finds nothing.
        exits_one: bool,
    },
    /// Changes to this folder.
    Enters(&'a str),
    /// Touches no file.
    Nothing,
    /// A program that is not listed here.
    Unknown,
    /// A program, or a flag, that is known to be able to write.
    MayWrite,
}

// A "value flag" takes the next word as its value, so that word is not an operand.
const GREP_VALUE_FLAGS: &[&str] = &[
    "-A",
    "-B",
    "-C",
    "-m",
    "-f",
    "--include",
    "--exclude",
    "--exclude-dir",
    "--max-count",
    "--context",
    "--after-context",
    "--before-context",
];
const RG_VALUE_FLAGS: &[&str] = &[
    "-A",
    "-B",
    "-C",
    "-m",
    "-f",
    "-g",
    "-t",
    "-T",
    "-j",
    "-M",
    "-r",
    "-d",
    "-E",
    "--glob",
    "--iglob",
    "--type",
    "--type-not",
    "--type-add",
    "--max-count",
    "--max-depth",
    "--max-columns",
    "--max-filesize",
    "--context",
    "--after-context",
    "--before-context",
    "--color",
    "--sort",
    "--sortr",
    "--replace",
];
const FD_VALUE_FLAGS: &[&str] = &["-e", "-t", "-d", "-E", "--extension", "--type", "--max-depth"];
const FIND_WRITING_FLAGS: &[&str] = &["-delete", "-exec", "-ok", "-fprint", "-fls"];
const FIND_NAME_FLAGS: &[&str] = &["-name", "-iname", "-path", "-ipath", "-regex", "-iregex"];
/// Programs that run or write whatever they are given, even if an agent says that they only read.
const RUNS_ANYTHING: &[&str] = &[
    "awk", "gawk", "perl", "python", "python3", "ruby", "node", "tee", "xargs", "sh", "bash",
    "zsh", "env", "sudo",
];

pub fn effect(command: &SimpleCommand) -> Effect<'_> {
    let Some((program, args)) = command.words.split_first() else { return Effect::Nothing };
    let program = program.strip_prefix("/usr").unwrap_or(program);
    let program = program.strip_prefix("/bin/").unwrap_or(program);
    // A variable could stand for any flag, so it counts as the one that writes.
    let may_have = |flags: &[&str]| {
        command.has_variable || args.iter().any(|arg| flags.iter().any(|flag| is_flag(arg, flag)))
    };
    let first_operand = |value_flags: &[&str]| operands(args, value_flags).first().copied();
    match program {
        "cd" => first_operand(&[]).map_or(Effect::Unknown, Effect::Enters),
        "pwd" | "echo" | "printf" | "true" | ":" | "tr" | "column" => Effect::Nothing,
        "cat" | "wc" => Effect::Reads(operands(args, &[])),
        "head" | "tail" => Effect::Reads(operands(args, &["-n", "-c"])),
        "nl" => Effect::Reads(operands(args, &["-b", "-w", "-s", "-v", "-n", "-i"])),
        "cut" => Effect::Reads(operands(args, &["-d", "-f", "-c", "-b"])),
        "sort" if may_have(&["-o", "--o", "--com"]) => Effect::MayWrite,
        "sort" => Effect::Reads(operands(args, &["-k", "-t"])),
        "uniq" if command.has_variable || args.iter().any(|arg| !arg.starts_with('-')) => {
            Effect::MayWrite
        }
        "uniq" => Effect::Nothing,
        "sed" if command.has_variable => Effect::MayWrite,
        "sed" => sed(args),
        "Get-Content" => {
            Effect::Reads(operands(args, &["-TotalCount", "-Tail", "-Head", "-Encoding"]))
        }
        "Select-Object" if !args.iter().any(|arg| arg.contains('{')) => Effect::Nothing,
        "ls" | "Get-ChildItem" => Effect::Lists(first_operand(&["-I", "-Filter", "-Depth"])),
        "tree" if may_have(&["-o", "-R"]) => Effect::MayWrite,
        "tree" => Effect::Lists(first_operand(&["-L", "-I", "-P"])),
        "grep" | "egrep" | "fgrep" => search(args, GREP_VALUE_FLAGS),
        "rg" if may_have(&["--pre", "--hostname-bin"]) => Effect::MayWrite,
        "rg" if args.iter().any(|arg| arg == "--files") => {
            Effect::Lists(first_operand(RG_VALUE_FLAGS))
        }
        "rg" => search(args, RG_VALUE_FLAGS),
        "fd" if may_have(&["-x", "-X", "--exec"]) => Effect::MayWrite,
        "fd" => search_or_list(first_operand(FD_VALUE_FLAGS), None),
        "find" if may_have(FIND_WRITING_FLAGS) => Effect::MayWrite,
        "find" => {
            let folder = args.first().filter(|arg| !arg.starts_with('-'));
            search_or_list(sought_name(args), folder.map(String::as_str))
        }
        "git" if may_have(&["-O", "--op"]) => Effect::MayWrite,
        "git" => match args.first().map(String::as_str) {
            Some("grep") => search(&args[1..], GREP_VALUE_FLAGS),
            Some("ls-files") => Effect::Lists(None),
            _ => Effect::MayWrite,
        },
        _ if RUNS_ANYTHING.contains(&program) => Effect::MayWrite,
        // It sets a variable such as `PATH`, or runs a file that could hold anything.
        _ if program.contains(['=', '/']) => Effect::MayWrite,
        _ => Effect::Unknown,
    }
}

/// Whether `arg` starts with the long `flag`, or holds the short one among others.
fn is_flag(arg: &str, flag: &str) -> bool {
    let is_short = flag.len() == 2 && arg.starts_with('-') && !arg.starts_with("--");
    arg.starts_with(flag) || (is_short && arg.contains(&flag[1..]))
}

/// The arguments that are neither flags nor the value after one of `value_flags`.
fn operands<'a>(args: &'a [String], value_flags: &[&str]) -> Vec<&'a str> {
    let mut args = args.iter().map(String::as_str);
    let mut found = Vec::new();
    while let Some(arg) = args.next() {
        if arg == "--" {
            found.extend(args.by_ref());
        } else if value_flags.contains(&arg) {
            args.next();
        } else if !arg.starts_with('-') {
            found.push(arg);
        }
    }
    found
}

/// The word after the first of `flags` in `args`.
pub fn flag_value<'a>(args: &'a [String], flags: &[&str]) -> Option<&'a str> {
    let pair = args.windows(2).find(|pair| flags.contains(&pair[0].as_str()))?;
    Some(&pair[1])
}

/// The first name that `find` looks for, as opposed to one that it leaves out.
fn sought_name(args: &[String]) -> Option<&str> {
    for (at, arg) in args.iter().enumerate() {
        if !FIND_NAME_FLAGS.contains(&arg.as_str()) {
            continue;
        }
        let is_negated = at > 0 && matches!(args[at - 1].as_str(), "-not" | "!");
        let is_pruned = args.get(at + 2).is_some_and(|after| after == "-prune");
        if !is_negated && !is_pruned {
            return args.get(at + 1).map(String::as_str);
        }
    }
    None
}

/// The effect of `grep`, or of a program like it.
fn search<'a>(args: &'a [String], value_flags: &[&str]) -> Effect<'a> {
    let pattern =
        flag_value(args, &["-e", "--regexp"]).or(operands(args, value_flags).first().copied());
    Effect::Searches { pattern, exits_one: true }
}

/// `find` and `fd` search if they are given a name, and otherwise list.
fn search_or_list<'a>(pattern: Option<&'a str>, folder: Option<&'a str>) -> Effect<'a> {
    match pattern {
        Some(_) => Effect::Searches { pattern, exits_one: false },
        None => Effect::Lists(folder),
    }
}

/// `sed` can write and run programs from its script, so only one that prints lines is a read.
fn sed(args: &[String]) -> Effect<'_> {
    let is_harmless =
        |arg: &String| !arg.starts_with('-') || matches!(arg.as_str(), "-n" | "-E" | "--quiet");
    match operands(args, &[]).split_first() {
        Some((script, files)) if args.iter().all(is_harmless) && only_prints(script) => {
            Effect::Reads(files.to_vec())
        }
        _ => Effect::MayWrite,
    }
}

/// Whether all that lies outside `/patterns/` is line numbers and `p`, `q` or `=`.
fn only_prints(script: &str) -> bool {
    let mut outside = script.split('/').step_by(2).flat_map(str::chars);
    // An escaped or bracketed slash would not end its pattern.
    let hides_slash = script.contains('/') && (script.contains("\\/") || script.contains('['));
    !hides_slash && outside.all(|c| c.is_ascii_digit() || ",$+~; pq=".contains(c))
}
