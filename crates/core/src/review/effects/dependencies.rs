//! Finds the packages that a package manager adds to a project.

use super::arguments::{has_option, operands};
use super::steps::Step;
use crate::review::{Findings, FlagKind};

const MAX_PACKAGES_NAMED: usize = 4;
/// The options of package managers that take a value.
const VALUE_OPTIONS: &[&str] = &[
    "-C",
    "-F",
    "-G",
    "-c",
    "-e",
    "-f",
    "-i",
    "-p",
    "-r",
    "-t",
    "-v",
    "--branch",
    "--cache",
    "--cwd",
    "--dir",
    "--editable",
    "--extra",
    "--extra-index-url",
    "--features",
    "--filter",
    "--git",
    "--group",
    "--index-url",
    "--loglevel",
    "--manifest-path",
    "--omit",
    "--optional",
    "--package",
    "--prefix",
    "--python",
    "--registry",
    "--rename",
    "--requirement",
    "--rev",
    "--tag",
    "--target",
    "--version",
    "--workspace",
];
/// With these a command upgrades a package, or installs it somewhere other than the project.
const NOT_ADDING_OPTIONS: &[&str] =
    &["-g", "--global", "-U", "-u", "--upgrade", "--dry-run", "--no-save", "--path", "--help"];
/// `pip install` of these sets up the tools for the work, and adds nothing to the project.
const PYTHON_TOOLS: &[&str] = &[
    "black",
    "build",
    "coverage",
    "flake8",
    "mypy",
    "pip",
    "poetry",
    "pre-commit",
    "pyright",
    "pytest",
    "pytest-cov",
    "ruff",
    "setuptools",
    "tox",
    "twine",
    "uv",
    "wheel",
];
/// What comes before the name of a package that was there before.
const ALREADY_THERE: &[&str] =
    &["Requirement already satisfied: ", "go: upgraded ", "go: downgraded "];
const FAILURES: &[&str] =
    &["npm error", "npm ERR!", "ERROR: No matching distribution", "error: externally-managed"];

pub fn flag(mut packages: Vec<&str>, findings: &mut Findings) {
    // These only describe another package to TypeScript.
    packages.retain(|name| !name.starts_with("@types/"));
    if packages.is_empty() {
        return;
    }
    let mut names = packages[..packages.len().min(MAX_PACKAGES_NAMED)].join(", ");
    if packages.len() > MAX_PACKAGES_NAMED {
        names.push_str(", …");
    }
    let message = if packages.len() == 1 { "new-dependency" } else { "new-dependencies" };
    findings.flag(FlagKind::NewDependency, message, &names);
}

/// True if the output says that the package was there before, or that nothing could be added.
pub fn was_not_added(name: &str, output: &str) -> bool {
    output.lines().any(|line| {
        let old_package = ALREADY_THERE.iter().find_map(|start| line.strip_prefix(start));
        old_package.is_some_and(|spec| package_name(spec).eq_ignore_ascii_case(name))
            || FAILURES.iter().any(|start| line.starts_with(start))
    })
}

/// The packages that a package manager is told to add.
pub fn added_by(step: &Step) -> Vec<&str> {
    let is_adding_word =
        |arg: &String| matches!(arg.as_str(), "add" | "get" | "i" | "install" | "require");
    if !step.args.iter().any(is_adding_word) || has_option(&step.args, NOT_ADDING_OPTIONS) {
        return Vec::new();
    }
    let mut value_options = VALUE_OPTIONS.to_vec();
    if step.program == "npm" {
        value_options.push("-w");
    }
    let words = operands(&step.args, &value_options);
    let (specs, is_pip) = match (step.program.as_str(), words.as_slice()) {
        ("npm" | "pnpm" | "bun", ["add" | "i" | "install", specs @ ..])
        | ("yarn", ["add", specs @ ..] | ["workspace", _, "add", specs @ ..])
        | ("bundle" | "cargo" | "deno" | "pdm" | "poetry" | "uv", ["add", specs @ ..])
        | ("dart" | "flutter", ["pub", "add", specs @ ..])
        | ("dotnet", ["add", "package", specs @ ..] | ["add", _, "package", specs @ ..])
        | ("composer", ["require", specs @ ..])
        | ("go", ["get", specs @ ..]) => (specs, false),
        ("pip" | "pip3" | "pipenv", ["install", specs @ ..])
        | ("python" | "python3" | "uv", ["pip", "install", specs @ ..]) => (specs, true),
        _ => return Vec::new(),
    };
    let mut names = Vec::new();
    for spec in specs {
        // `@latest` is how a package that is there already is upgraded.
        let is_upgrade = spec.ends_with("@latest") || spec.ends_with("@none");
        let is_local = spec.starts_with(['.', '/', '~', '$']) || spec.contains("workspace:");
        // An address may hold a password.
        if is_upgrade || is_local || spec.contains("://") {
            continue;
        }
        let name = package_name(spec);
        if !(name.is_empty() || (is_pip && PYTHON_TOOLS.contains(&name))) {
            names.push(name);
        }
    }
    names
}

/// The name in `left-pad@1`, `@scope/name@1` or `requests[socks]>=2`.
pub fn package_name(spec: &str) -> &str {
    let is_in_name =
        |at: usize, c: char| c.is_alphanumeric() || "-_./".contains(c) || (at, c) == (0, '@');
    let end = spec.char_indices().find(|&(at, c)| !is_in_name(at, c));
    &spec[..end.map_or(spec.len(), |(at, _)| at)]
}
