//! What the commands of build tools count as, and which failing tests their output names.

use tooltrail_core::review::CheckKind::{self, Build, Lint, Test};

use crate::check_samples::read;

#[track_caller]
fn assert_kind(command: &str, expected: Option<CheckKind>) {
    let kinds: Vec<CheckKind> = read(command, "", 0).iter().map(|check| check.kind).collect();
    assert_eq!(kinds, Vec::from_iter(expected), "{command}");
}

fn selection(command: &str) -> Vec<String> {
    read(command, "", 0).remove(0).scope.selection
}

#[test]
fn a_build_is_a_test_run_unless_its_tests_are_left_out() {
    assert_kind("./gradlew build", Some(Test));
    assert_kind("./gradlew build -x test", Some(Build));
    assert_kind("./gradlew :app:testDebugUnitTest", Some(Test));
    assert_kind("./gradlew testClasses", Some(Build));
    assert_kind("./gradlew assembleDebugAndroidTest", Some(Build));
    assert_kind("./gradlew spotlessCheck", Some(Lint));
    assert_kind("mvn clean install", Some(Test));
    assert_kind("mvn clean install -DskipTests", Some(Build));
    assert_kind("cmake --build test", Some(Build));
    assert_kind("cmake --build build --target test", Some(Test));
    assert_kind("xcodebuild -scheme test build", Some(Build));
}

#[test]
fn other_work_of_a_build_tool_is_no_check() {
    for command in [
        "./gradlew bootRun",
        "./gradlew dependencies --configuration testRuntimeClasspath",
        "mvn spring-boot:run -P test",
        "mvn spotless:apply",
        "sbt run",
        "dotnet run --project test",
        "dotnet add test package xunit",
        "composer install",
        "composer require --dev phpunit/phpunit",
        "php artisan make:test CartTest",
        "php -S localhost:8000 test.php",
        "rails db:migrate RAILS_ENV=test",
        "swift run test",
        "cmake -S test -B build",
        "ninja -C build install",
    ] {
        assert_kind(command, None);
    }
}

#[test]
fn a_run_of_one_module_or_class_is_narrower_than_the_whole() {
    for whole in ["./gradlew clean test", "mvn -B clean test", "sbt test", "ctest -j 4"] {
        assert_eq!(selection(whole), Vec::<String>::new(), "{whole}");
    }
    assert_eq!(selection("./gradlew :cart:test"), [":cart:test"]);
    assert_eq!(selection("./gradlew test --tests CartTest"), ["--tests CartTest"]);
    assert_eq!(selection("mvn test -Dtest=CartTest"), ["-Dtest CartTest"]);
    assert_eq!(selection("sbt 'testOnly CartSuite'"), ["testOnly CartSuite"]);
    assert_eq!(selection("rails test:system"), ["test:system"]);
    assert_eq!(selection("ruby -Itest test/cart_test.rb"), ["test/cart_test.rb"]);
    assert_eq!(selection("./cart_test --gtest_filter=Tax.*"), ["--gtest_filter Tax.*"]);
}

#[test]
fn failing_tests_are_named() {
    for (command, line, name) in [
        ("rspec", "rspec ./spec/cart_spec.rb:3 # Cart totals", "Cart totals"),
        (
            "rake test",
            "CartTest#test_totals [test/cart_test.rb:4]:\n1 runs, 1 assertions, 1 failures, 0 errors, 0 skips",
            "test_totals",
        ),
        ("phpunit", "1) CartTest::testTotals", "testTotals"),
        ("./gradlew test", "CartTest > totals FAILED", "totals"),
        ("mvn test", "[ERROR] totals(CartTest)  Time elapsed: 0.01 s  <<< FAILURE!", "totals"),
        ("dotnet test", "  Failed CartTests.Totals [3 ms]", "CartTests.Totals"),
        ("ctest", "3/5 Test #3: totals ........***Failed    0.01 sec", "totals"),
        ("./cart_test", "[  FAILED  ] Cart.Totals (0 ms)", "Cart.Totals"),
        ("swift test", "✘ Test totals() failed after 0.001 seconds with 1 issue.", "totals"),
    ] {
        assert_eq!(read(command, line, 1)[0].failing_tests, [name], "{command}");
    }
}
