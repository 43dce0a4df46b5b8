use tooltrail_core::body::Body;
use tooltrail_core::classify::change::{Change, Op};
use tooltrail_core::classify::{Act, ActKind};
use tooltrail_core::review::effects::{flags_of_act, is_test_file};

use super::{PROJECT, outline};

fn change(path: &str, op: Op) -> Act {
    Act::Change(Change::reported(Some(path.to_owned()), op, None, Body::default()))
}

#[track_caller]
fn check(act: &Act, hunk: &str, expected: &str) {
    let flags = flags_of_act(act, PROJECT, &|| format!("@@ -1 +1 @@\n{hunk}\n"));
    assert_eq!(outline(&flags), expected, "{hunk}");
}

#[track_caller]
fn check_edit(path: &str, hunk: &str, expected: &str) {
    check(&change(path, Op::Edit), hunk, expected);
}

#[test]
fn a_skip_is_flagged_unless_it_has_a_condition() {
    check_edit("test_a.py", "+@pytest.mark.skip\r\n def test_a():", "test-skipped");
    check_edit("a.spec.ts", "-it('a', () => {\n+it.skip('a', () => {", "test-skipped");
    check_edit("a_test.go", " func TestA(t *testing.T) {\n+\tt.Skip(\"flaky\")", "test-skipped");
    check_edit("src/a.rs", " #[test]\n+#[ignore]", "test-skipped");
    check_edit("test_a.py", "+@pytest.mark.skipif(WINDOWS)\n def test_a():", "");
    check_edit("a_test.go", "+\tif testing.Short() {\n+\t\tt.Skip()", "");
    check_edit("a.spec.ts", "+test.skip(isMobile, 'no hover');", "");
    check_edit("src/a.rs", "+#[test]\n+#[ignore = \"slow\"]", "");
    check_edit("a.spec.ts", "-it.skip('a', () => {\n+it.skip('b', () => {", "");
}

#[test]
fn a_removed_test_is_flagged_but_a_renamed_one_is_not() {
    check_edit("test_a.py", "-def test_a():\n-    assert a()", "test-removed test_a.py");
    check_edit("a.test.js", "-it('a', a);\n+// it('a', a);", "test-removed a.test.js");
    check(&change("a_test.go", Op::Delete), "", "tests-deleted a_test.go");
    check_edit("test_a.py", "-def test_a():\n+def test_b():", "");
}

#[test]
fn a_package_added_to_a_manifest_is_flagged() {
    for (path, hunk) in [
        ("package.json", "-\"a\": \"^1.0.0\"\n+\"a\": \"^1.0.0\",\n+\"new\": \"^2.0.0\""),
        ("Cargo.toml", "+new = { version = \"1\", features = [\"a\"] }"),
        ("pyproject.toml", "-dependencies = [\"a\"]\n+dependencies = [\"a\", \"new\"]"),
        ("pyproject.toml", "+  \"new>=2\","),
        ("Gemfile", "+gem 'new', '~> 1'"),
        ("build.gradle.kts", "+implementation(\"org.a:new:1\")"),
        ("A.csproj", "+<PackageReference Include=\"new\" Version=\"1\" />"),
    ] {
        check_edit(path, hunk, "new-dependency new");
    }
    check_edit(
        "go.mod",
        "+\ta.io/new v1.0.0\n+\ta.io/b v1.0.0 // indirect",
        "new-dependency a.io/new",
    );
}

#[test]
fn other_changes_of_a_manifest_are_not_flagged() {
    check_edit("package.json", "-\"a\": \"^1.0.0\"\n+\"a\": \"^2.0.0\"", "");
    check_edit("package.json", "+\"version\": \"1.0.0\",\n+\"test\": \"vitest\"", "");
    check_edit("Cargo.toml", "+edition = \"2024\"\n+own = { path = \"../own\" }", "");
    check_edit("pyproject.toml", "+requires-python = \">=3.11\"\n+  \"E501\",", "");
}

#[test]
fn secrets_and_files_outside_the_project_are_flagged() {
    let read = |path: &str| Act::Use(ActKind::Read, Some(path.to_owned()));
    check(&read("/home/dev/shop/.env"), "", "secret-read .env");
    check(&read("/etc/hosts"), "", "");
    check_edit(".env.production", "", "secret-written .env.production");
    check_edit("/home/dev/.claude/settings.json", "", "outside-project ~/.claude/settings.json");
    check_edit("/home/dev/.claude/projects/shop/memory/MEMORY.md", "", "");
    check_edit("/home/dev/.codex/worktrees/1/shop/a.py", "", "");
}

#[test]
fn a_windows_path_is_in_the_project_however_it_is_spelled() {
    let flags = |path: &str| flags_of_act(&change(path, Op::Edit), r"C:\dev\shop", &String::new);
    assert_eq!(flags("c:/dev/shop/cart.py"), []);
    assert_eq!(flags(r"c:\Dev\Shop\cart.py"), []);
    assert_eq!(flags("c:/dev/other/cart.py")[0].message, "outside-project");
}

#[test]
fn the_diff_of_an_ordinary_file_is_not_made() {
    let flags = flags_of_act(&change("src/cart.py", Op::Edit), PROJECT, &|| panic!("it is slow"));
    assert_eq!(flags, []);
}

#[test]
fn a_test_file_is_known_by_its_name_or_folder() {
    for path in ["test_a.py", "a_test.go", "src/a.spec.ts", "tests/data.json", "src/CartTest.java"]
    {
        assert!(is_test_file(path), "{path}");
    }
    for path in ["latest.py", "src/contest/a.py", "attestation.go", "docs/test_plan.md"] {
        assert!(!is_test_file(path), "{path}");
    }
}
