//! What the common read-only programs do with their arguments.

use super::lex::Stage;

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
    Enters(&'a str),
    /// Touches no file.
    Nothing,
    Unknown,
    MayWrite,
}

const GREP_VALUES: &[&str] = &[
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
const RG_VALUES: &[&str] = &[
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
const FIND_ACTIONS: &[&str] = &["-delete", "-exec", "-ok", "-fprint", "-fls"];
const FIND_NAMES: &[&str] = &["-name", "-iname", "-path", "-ipath", "-regex", "-iregex"];
/// Programs that run or write whatever they are told to, whatever an agent makes of them.
const RUNNERS: &[&str] = &[
    "awk", "gawk", "perl", "python", "python3", "ruby", "node", "tee", "xargs", "sh", "bash",
    "zsh", "env", "sudo",
];

pub fn effect(stage: &Stage) -> Effect<'_> {
    let Some((program, args)) = stage.words.split_first() else { return Effect::Nothing };
    let program = program.strip_prefix("/usr").unwrap_or(program);
    let program = program.strip_prefix("/bin/").unwrap_or(program);
    // A variable could stand for any flag, so it counts as the one that writes.
    let has = |flags: &[&str]| {
        stage.expands || args.iter().any(|arg| flags.iter().any(|flag| is_flag(arg, flag)))
    };
    let first = |values: &[&str]| operands(args, values).first().copied();
    match program {
        "cd" => first(&[]).map_or(Effect::Unknown, Effect::Enters),
        "pwd" | "echo" | "printf" | "true" | ":" | "tr" | "column" => Effect::Nothing,
        "cat" | "wc" => Effect::Reads(operands(args, &[])),
        "head" | "tail" => Effect::Reads(operands(args, &["-n", "-c"])),
        "nl" => Effect::Reads(operands(args, &["-b", "-w", "-s", "-v", "-n", "-i"])),
        "cut" => Effect::Reads(operands(args, &["-d", "-f", "-c", "-b"])),
        "sort" if has(&["-o", "--o", "--com"]) => Effect::MayWrite,
        "sort" => Effect::Reads(operands(args, &["-k", "-t"])),
        "uniq" if stage.expands || args.iter().any(|arg| !arg.starts_with('-')) => Effect::MayWrite,
        "uniq" => Effect::Nothing,
        "sed" if stage.expands => Effect::MayWrite,
        "sed" => sed(args),
        "Get-Content" => {
            Effect::Reads(operands(args, &["-TotalCount", "-Tail", "-Head", "-Encoding"]))
        }
        "Select-Object" if !args.iter().any(|arg| arg.contains('{')) => Effect::Nothing,
        "ls" | "Get-ChildItem" => Effect::Lists(first(&["-I", "-Filter", "-Depth"])),
        "tree" if has(&["-o", "-R"]) => Effect::MayWrite,
        "tree" => Effect::Lists(first(&["-L", "-I", "-P"])),
        "grep" | "egrep" | "fgrep" => search(args, GREP_VALUES),
        "rg" if has(&["--pre", "--hostname-bin"]) => Effect::MayWrite,
        "rg" if args.iter().any(|arg| arg == "--files") => Effect::Lists(first(RG_VALUES)),
        "rg" => search(args, RG_VALUES),
        "fd" if has(&["-x", "-X", "--exec"]) => Effect::MayWrite,
        "fd" => {
            by_name(first(&["-e", "-t", "-d", "-E", "--extension", "--type", "--max-depth"]), None)
        }
        "find" if has(FIND_ACTIONS) => Effect::MayWrite,
        "find" => by_name(sought_name(args), args.first().filter(|arg| !arg.starts_with('-'))),
        "git" if has(&["-O", "--op"]) => Effect::MayWrite,
        "git" => match args.first().map(String::as_str) {
            Some("grep") => search(&args[1..], GREP_VALUES),
            Some("ls-files") => Effect::Lists(None),
            _ => Effect::MayWrite,
        },
        _ if RUNNERS.contains(&program) || program.contains(['=', '/']) => Effect::MayWrite,
        _ => Effect::Unknown,
    }
}

/// Whether `arg` starts with the long `flag`, or holds the short one among others.
fn is_flag(arg: &str, flag: &str) -> bool {
    let is_short = flag.len() == 2 && arg.starts_with('-') && !arg.starts_with("--");
    arg.starts_with(flag) || (is_short && arg.contains(&flag[1..]))
}

/// The arguments that are neither flags nor the value after one of the flags in `values`.
fn operands<'a>(args: &'a [String], values: &[&str]) -> Vec<&'a str> {
    let mut args = args.iter().map(String::as_str);
    let mut found = Vec::new();
    while let Some(arg) = args.next() {
        match arg {
            "--" => found.extend(args.by_ref()),
            _ if values.contains(&arg) => _ = args.next(),
            _ if arg.starts_with('-') => {}
            _ => found.push(arg),
        }
    }
    found
}

fn value_of<'a>(args: &'a [String], flags: &[&str]) -> Option<&'a str> {
    args.windows(2).find(|pair| flags.contains(&&*pair[0])).map(|pair| &*pair[1])
}

/// The first name that `find` looks for, as opposed to one that it leaves out.
fn sought_name(args: &[String]) -> Option<&str> {
    let word = |index: usize| args.get(index).map(String::as_str);
    let is_left_out = |at: usize| {
        matches!(word(at.wrapping_sub(1)), Some("-not" | "!")) || word(at + 2) == Some("-prune")
    };
    word((0..args.len()).find(|&at| FIND_NAMES.contains(&&*args[at]) && !is_left_out(at))? + 1)
}

fn search<'a>(args: &'a [String], values: &[&str]) -> Effect<'a> {
    let pattern = value_of(args, &["-e", "--regexp"]).or(operands(args, values).first().copied());
    Effect::Searches { pattern, exits_one: true }
}

fn by_name<'a>(pattern: Option<&'a str>, folder: Option<&'a String>) -> Effect<'a> {
    match pattern {
        Some(_) => Effect::Searches { pattern, exits_one: false },
        None => Effect::Lists(folder.map(String::as_str)),
    }
}

/// `sed` can write and run programs from its script, so only one that prints lines is a read.
fn sed(args: &[String]) -> Effect<'_> {
    let plain_flags =
        args.iter().all(|arg| !arg.starts_with('-') || matches!(&**arg, "-n" | "-E" | "--quiet"));
    match operands(args, &[]).split_first() {
        Some((script, files)) if plain_flags && only_prints(script) => {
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
