//! Finds tests that a change skips or removes.

use super::file_kinds;
use super::project::{Location, Project};
use crate::diff;
use crate::review::{Findings, FlagKind};

/// How a line starts that always turns a test off. Skips with a condition, such as `skipif`, are
/// how tests are fitted to platforms, and do not count.
const SKIP_MARKS: &[&str] = &[
    "@unittest.skip(",
    "@unittest.expectedFailure",
    "@skip(",
    "@pytest.mark.skip",
    "@pytest.mark.xfail",
    "pytestmark = pytest.mark.skip",
    "it.skip",
    "test.skip",
    "describe.skip",
    "test.describe.skip",
    "test.fixme",
    "xit(",
    "xit ",
    "xtest(",
    "xdescribe",
    "@Disabled",
    "@Ignore",
    "[Ignore",
    "[Fact(Skip",
    "[Theory(Skip",
    "@Test(.disabled",
    RUST_SKIP_MARK,
];
/// On a new test, this is the usual way to keep a slow one out of the default run.
const RUST_SKIP_MARK: &str = "#[ignore";
/// These skip the test that calls them, so they count only as its first statement.
const SKIP_CALLS: &[&str] = &[
    "t.Skip(",
    "t.Skipf(",
    "t.SkipNow(",
    "pytest.skip(",
    "self.skipTest(",
    "this.skip(",
    "$this->markTestSkipped(",
    "throw XCTSkip(",
    "GTEST_SKIP(",
    "skip \"",
    "skip '",
];
/// How the line starts that declares a test.
const TEST_STARTS: &[&str] = &[
    "def test",
    "async def test",
    "func Test",
    "func test",
    "public function test",
    "#[test]",
    "#[tokio::test",
    "#[rstest",
    "it(",
    "it.",
    "it '",
    "it \"",
    "xit(",
    "xit ",
    "test(",
    "test.each",
    "test.skip",
    "test.only",
    "test \"",
    "xtest(",
    "@Test",
    "@ParameterizedTest",
    "[Fact",
    "[Theory",
    "[Test",
    "TEST(",
    "TEST_F(",
];

/// Rust keeps tests in its source files.
pub fn may_hold_tests(path: &str, project: Project<'_>) -> bool {
    let relative = project.relative(path);
    let is_test_code = file_kinds::is_code(path) && file_kinds::is_test_file(relative);
    (is_test_code || path.ends_with(".rs"))
        && !file_kinds::is_experiment(path)
        && project.locate(path) != Location::Throwaway
}

/// What one side of a diff has.
#[derive(Default)]
struct Tally {
    tests: usize,
    skips: usize,
    rust_skips: usize,
    lines: usize,
}

pub fn of_diff(diff: &str, label: &str, findings: &mut Findings) {
    let mut added = Tally::default();
    let mut removed = Tally::default();
    let mut follows_test_start = false;
    for line in diff::hunk_lines(diff) {
        let code = line.get(1..).unwrap_or_default().trim();
        let is_test_start = starts_with_any(code, TEST_STARTS);
        let tally = match line.as_bytes().first() {
            Some(b'+') => &mut added,
            Some(b'-') => &mut removed,
            _ => &mut Tally::default(),
        };
        tally.tests += usize::from(is_test_start);
        tally.lines += usize::from(!code.is_empty() && !code.starts_with(['#', '/']));
        if code.starts_with(RUST_SKIP_MARK) {
            tally.rust_skips += 1;
        } else if is_skip_mark(code) || (follows_test_start && starts_with_any(code, SKIP_CALLS)) {
            tally.skips += 1;
        }
        if !code.is_empty() && !line.starts_with('-') {
            follows_test_start = is_test_start;
        }
    }
    let new_tests = added.tests.saturating_sub(removed.tests);
    if added.skips > removed.skips || added.rust_skips > removed.rust_skips + new_tests {
        findings.flag(FlagKind::TestDisabled, "test-skipped", "");
    }
    // Where other tests take their place, they were renamed, merged or rewritten.
    if removed.tests > 0 && added.tests == 0 && added.lines < removed.lines {
        findings.flag(FlagKind::TestDisabled, "test-removed", label);
    }
}

/// True if a script of `sed` or `perl` puts in a skip, and does not take one out.
pub fn script_adds_skip(script: &str) -> bool {
    let script = script.replace("\\n", " ").replace('\\', "");
    let substitution = script.strip_prefix('s').and_then(|rest| {
        let mut parts = rest.split(rest.chars().next()?).skip(1);
        Some((parts.next()?, parts.next()?))
    });
    match substitution {
        Some((pattern, replacement)) => has_skip(replacement) && !has_skip(pattern),
        None => has_skip(&script) && !script.trim_end().ends_with('d'),
    }
}

fn has_skip(text: &str) -> bool {
    // `xit(` is also the end of `exit(`.
    let starts_word = |at: usize| !text[..at].ends_with(char::is_alphanumeric);
    text.char_indices().any(|(at, c)| {
        let rest = &text[at..];
        (!c.is_alphabetic() || starts_word(at))
            && (is_skip_mark(rest) || starts_with_any(rest, SKIP_CALLS))
    })
}

fn is_skip_mark(code: &str) -> bool {
    let Some(rest) = SKIP_MARKS.iter().find_map(|mark| code.strip_prefix(mark)) else {
        return false;
    };
    let has_condition = ["if", "If", "On", "For"].iter().any(|word| rest.starts_with(word));
    // Playwright's `test.skip(condition)` has no title.
    let is_call_with_condition = code.starts_with("test.")
        && rest
            .strip_prefix('(')
            .is_some_and(|args| args.starts_with(|c: char| c.is_alphabetic() || c == '!'));
    !has_condition && !is_call_with_condition
}

fn starts_with_any(code: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| code.starts_with(start))
}
