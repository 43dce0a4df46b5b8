//! Finds the packages that a command or a change of a manifest adds to a project.

use super::arguments::{has_option, operands};
use super::steps::Step;
use crate::review::{Findings, FlagKind};
use crate::{diff, paths};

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
/// Keys of manifests whose values are versions, and which are not packages.
const VERSION_KEYS: &[&str] = &[
    "bun",
    "edition",
    "minversion",
    "node",
    "npm",
    "php",
    "pnpm",
    "python",
    "python_version",
    "pythonVersion",
    "required-version",
    "requires-python",
    "resolver",
    "rust-version",
    "version",
    "vscode",
    "yarn",
];
const GRADLE_SCOPES: &[&str] =
    &["api", "compileOnly", "implementation", "runtimeOnly", "testImplementation"];

pub fn flag(packages: &[&str], findings: &mut Findings) {
    let mut names = packages[..packages.len().min(MAX_PACKAGES_NAMED)].join(", ");
    if packages.len() > MAX_PACKAGES_NAMED {
        names.push_str(", …");
    }
    let message = if packages.len() == 1 { "new-dependency" } else { "new-dependencies" };
    findings.flag(FlagKind::NewDependency, message, &names);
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
fn package_name(spec: &str) -> &str {
    let is_in_name =
        |at: usize, c: char| c.is_alphanumeric() || "-_./".contains(c) || (at, c) == (0, '@');
    let end = spec.char_indices().find(|&(at, c)| !is_in_name(at, c));
    &spec[..end.map_or(spec.len(), |(at, _)| at)]
}

/// Gives the packages that one line of a manifest names.
type LineReader = fn(&str) -> Vec<&str>;

fn reader_for(path: &str) -> Option<LineReader> {
    Some(match paths::name(path) {
        "package.json" | "composer.json" => |line| Vec::from_iter(in_json(line)),
        "Cargo.toml" | "Pipfile" => |line| Vec::from_iter(in_toml(line)),
        "pyproject.toml" => in_pyproject,
        "go.mod" => |line| Vec::from_iter(in_go_mod(line)),
        "Gemfile" => |line| Vec::from_iter(line.strip_prefix("gem ").and_then(first_quoted)),
        "pom.xml" => |line| Vec::from_iter(between(line, "<artifactId>", "<")),
        "build.gradle" | "build.gradle.kts" => |line| Vec::from_iter(in_gradle(line)),
        "Package.swift" => |line| Vec::from_iter(between(line, "url: \"", "\"").map(paths::name)),
        name if name.ends_with(".csproj") => {
            |line| Vec::from_iter(between(line, "<PackageReference Include=\"", "\""))
        }
        name if name.starts_with("requirements") && name.ends_with(".txt") => {
            |line| Vec::from_iter(in_requirement(line))
        }
        _ => return None,
    })
}

/// Flags the packages that are only in added lines, so that a new version is not one.
pub fn of_diff(path: &str, diff: &dyn Fn() -> String, findings: &mut Findings) {
    let Some(read) = reader_for(path) else { return };
    let diff = diff();
    let mut added = Vec::new();
    let mut known = Vec::new();
    for line in diff::hunk_lines(&diff) {
        let names = read(line.get(1..).unwrap_or_default().trim());
        if line.starts_with('+') { added.extend(names) } else { known.extend(names) }
    }
    added.retain(|name| !known.contains(name));
    added.dedup();
    if !added.is_empty() {
        flag(&added, findings);
    }
}

fn between<'a>(line: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(line.split_once(start)?.1.split_once(end)?.0)
}

fn first_quoted(text: &str) -> Option<&str> {
    text.split(['"', '\'']).nth(1)
}

fn is_version(value: &str) -> bool {
    let number = value.trim_start_matches(['^', '~', '>', '<', '=', ' ']);
    matches!(value, "*" | "latest") || number.starts_with(|c: char| c.is_ascii_digit())
}

fn in_json(line: &str) -> Option<&str> {
    let (key, value) = line.split_once("\":")?;
    let name = key.strip_prefix('"')?;
    let is_package = value.trim_start().starts_with('"') && is_version(first_quoted(value)?);
    (is_package && !VERSION_KEYS.contains(&name)).then_some(name)
}

fn in_toml(line: &str) -> Option<&str> {
    if line.starts_with('[') {
        return between(line, "dependencies.", "]");
    }
    let (name, value) = line.split_once('=')?;
    let (name, value) = (name.trim(), value.trim());
    let is_package = if value.starts_with('{') {
        (value.contains("version") || value.contains("git =")) && !value.contains("path =")
    } else {
        value.starts_with('"') && is_version(first_quoted(value)?)
    };
    (is_package && package_name(name) == name && !VERSION_KEYS.contains(&name)).then_some(name)
}

fn in_pyproject(line: &str) -> Vec<&str> {
    let is_whole_list = line.starts_with("dependencies");
    if !is_whole_list && !line.starts_with('"') && !line.contains("= [") {
        return Vec::from_iter(in_toml(line));
    }
    // A name with no version could be an item of any list.
    let has_version = |spec: &&str| [">=", "==", "~="].iter().any(|sign| spec.contains(sign));
    let specs = line.split('"').skip(1).step_by(2);
    specs.filter(|spec| is_whole_list || has_version(spec)).filter_map(in_requirement).collect()
}

fn in_requirement(line: &str) -> Option<&str> {
    let is_package = line.starts_with(char::is_alphanumeric) && !line.contains("://");
    is_package.then(|| package_name(line))
}

fn in_go_mod(line: &str) -> Option<&str> {
    let (name, version) = line.trim_start_matches("require ").split_once(' ')?;
    let is_needed_by_others = version.contains("// indirect");
    (name.contains('.') && version.starts_with('v') && !is_needed_by_others).then_some(name)
}

fn in_gradle(line: &str) -> Option<&str> {
    let (scope, rest) = line.split_once(['(', ' '])?;
    if !GRADLE_SCOPES.contains(&scope) || rest.contains("project(") {
        return None;
    }
    first_quoted(rest)?.split(':').nth(1)
}
