//! Finds the packages that a change adds to a manifest, such as `package.json`.

use super::dependencies::{self, package_name};
use crate::review::Findings;
use crate::{diff, paths};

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
    dependencies::flag(added, findings);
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
