//! Tells what a file is for, from its path alone.

use crate::paths;

/// Tools make these, wherever they are.
const GENERATED_FOLDERS: &[&str] = &[
    "node_modules",
    "__pycache__",
    "DerivedData",
    "Pods",
    "htmlcov",
    "playwright-report",
    "test-results",
    "venv",
    ".build",
    ".cache",
    ".dart_tool",
    ".docusaurus",
    ".gradle",
    ".mypy_cache",
    ".next",
    ".nuxt",
    ".nyc_output",
    ".output",
    ".parcel-cache",
    ".pytest_cache",
    ".ruff_cache",
    ".svelte-kit",
    ".terraform",
    ".tmp",
    ".tox",
    ".turbo",
    ".venv",
    ".vite",
];
/// Tools make these too, but among source files they are the names of modules.
const OUTPUT_FOLDERS: &[&str] =
    &["build", "_build", "coverage", "dist", "logs", "out", "scratch", "target", "temp", "tmp"];
const SOURCE_FOLDERS: &[&str] =
    &["app", "cmd", "internal", "lib", "pkg", "scripts", "src", "tools"];
/// The folders in these are the packages of a repository, whatever their names.
pub const PACKAGE_FOLDERS: &[&str] = &["packages", "crates"];
const THROWAWAY_EXTENSIONS: &[&str] = &[
    "bak",
    "class",
    "egg-info",
    "exe",
    "log",
    "o",
    "orig",
    "out",
    "pid",
    "prof",
    "pyc",
    "rej",
    "sock",
    "swp",
    "tmp",
    "tsbuildinfo",
];
const THROWAWAY_NAMES: &[&str] = &[".DS_Store", ".coverage", "index.lock", "NUL", "nul", "$null"];

const TEST_FOLDERS: &[&str] = &["test", "tests", "Tests", "spec", "__tests__", "e2e"];
const TEST_DATA_FOLDERS: &[&str] =
    &["fixtures", "__fixtures__", "testdata", "snapshots", "__snapshots__"];
const TEST_STEM_ENDINGS: &[&str] =
    &["_test", "_tests", "-test", "_spec", ".test", ".spec", ".cy", "Test", "Tests", "Spec"];
const CODE_EXTENSIONS: &[&str] = &[
    "c", "cc", "cjs", "cpp", "cs", "dart", "ex", "exs", "go", "java", "js", "jsx", "kt", "mjs",
    "mts", "php", "py", "rb", "rs", "scala", "sh", "swift", "ts", "tsx",
];
/// A word in a name that marks a file as made for one experiment.
const EXPERIMENT_WORDS: &[&str] =
    &["debug", "probe", "repro", "scratch", "temp", "tmp", "zz", "zzz"];

const SECRET_NAMES: &[&str] = &[
    ".dev.vars",
    ".git-credentials",
    ".netrc",
    ".pgpass",
    ".pypirc",
    ".credentials.json",
    "credentials.json",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    "id_rsa",
    "secrets.json",
    "secrets.toml",
    "secrets.yaml",
    "secrets.yml",
    "service-account.json",
];
/// A folder, and the file in it that holds secrets.
const SECRET_PLACES: &[[&str; 2]] = &[
    [".aws", "credentials"],
    [".codex", "auth.json"],
    [".docker", "config.json"],
    [".kube", "config"],
    ["agent", "auth.json"],
    ["gh", "hosts.yml"],
    ["opencode", "auth.json"],
];
/// A word in the name of an environment file that holds no real values.
const SAMPLE_WORDS: &[&str] =
    &["default", "defaults", "dist", "example", "sample", "schema", "template", "test", "tpl"];

pub fn segments(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|segment| !segment.is_empty())
}

/// What follows the last dot of the name. A dot that starts the name does not count.
pub fn extension(path: &str) -> Option<&str> {
    let (stem, extension) = paths::name(path).rsplit_once('.')?;
    (!stem.is_empty()).then_some(extension)
}

/// True for temporary files, logs, and what a build or a package manager makes.
pub fn is_throwaway(path: &str) -> bool {
    let mut is_among_sources = false;
    let mut parent = "";
    for segment in segments(path) {
        let may_be_output = !is_among_sources && !PACKAGE_FOLDERS.contains(&parent);
        if GENERATED_FOLDERS.contains(&segment)
            || (may_be_output && OUTPUT_FOLDERS.contains(&segment))
        {
            return true;
        }
        is_among_sources |= SOURCE_FOLDERS.contains(&segment) && !PACKAGE_FOLDERS.contains(&parent);
        parent = segment;
    }
    // Tests keep the output that they expect in such files.
    if segments(path).any(|folder| TEST_DATA_FOLDERS.contains(&folder)) {
        return false;
    }
    THROWAWAY_NAMES.contains(&paths::name(path))
        || extension(path).is_some_and(|extension| THROWAWAY_EXTENSIONS.contains(&extension))
}

/// True if the path, which starts at the project's folder, is that of a file of tests, or of what
/// only tests use.
pub fn is_test_file(path: &str) -> bool {
    is_named_as_test(path)
        || paths::name(path) == "conftest.py"
        || segments(path).rev().skip(1).any(|folder| {
            TEST_FOLDERS.contains(&folder)
                || TEST_DATA_FOLDERS.contains(&folder)
                || folder.ends_with("Tests")
        })
}

/// True for a file of test code that is meant to stay. Its helpers and data do not count.
pub fn holds_lasting_tests(path: &str) -> bool {
    let mut folders = segments(path).rev().skip(1);
    let holds_tests = match folders.next() {
        Some("tests") if extension(path) == Some("rs") => true,
        Some("__tests__") => is_code(path),
        _ => is_named_as_test(path),
    };
    holds_tests && !is_experiment(path)
}

pub fn is_test_folder(path: &str) -> bool {
    TEST_FOLDERS.contains(&paths::name(path))
}

pub fn is_experiment(path: &str) -> bool {
    paths::name(path).split(['_', '-', '.']).any(|word| EXPERIMENT_WORDS.contains(&word))
}

pub fn is_code(path: &str) -> bool {
    extension(path).is_some_and(|extension| CODE_EXTENSIONS.contains(&extension))
}

fn is_named_as_test(path: &str) -> bool {
    let Some((stem, _)) = paths::name(path).rsplit_once('.') else { return false };
    let is_test_stem = stem == "tests"
        || stem.starts_with("test_")
        || TEST_STEM_ENDINGS.iter().any(|ending| stem.ends_with(ending));
    is_test_stem && is_code(path)
}

/// True for a file that usually holds keys or passwords. Samples and test data do not count.
pub fn is_secret(path: &str) -> bool {
    has_secret_name(path) && !is_test_file(path)
}

pub fn has_secret_name(path: &str) -> bool {
    let name = paths::name(path);
    let folder = segments(path).nth_back(1).unwrap_or_default();
    let is_secret_name = match extension(name) {
        _ if name == ".env" || name.starts_with(".env.") => !is_code(name),
        Some("env" | "key" | "p12" | "pfx" | "jks") => true,
        // Most other such files are certificates, which are public.
        Some("pem") => name.contains("key") && !name.contains("pub"),
        _ => SECRET_NAMES.contains(&name) || SECRET_PLACES.contains(&[folder, name]),
    };
    is_secret_name && !name.split(['.', '-', '_']).any(|word| SAMPLE_WORDS.contains(&word))
}
