//! The runners for Java, Kotlin and Scala.
//!
//! One call of a build tool can name several goals, and is one check. The entries for tests come
//! first, so a call that runs any tests counts as a test run.

use super::definition::{Output, Runner};

pub const RUNNERS: &[Runner] = &[
    // Told to ignore failures, Maven reports success after them.
    Runner {
        name: "mvn test",
        only_with: "-Dmaven.test.failure.ignore -DtestFailureIgnore",
        tasks: "test package verify install",
        output: &Output {
            whole_summaries: &[],
            part_summaries: MAVEN_GOAL.whole_summaries,
            ..MAVEN_TESTS
        },
        ..MAVEN
    },
    Runner { name: "mvn test", tasks: "test surefire:test", ..MAVEN },
    Runner {
        name: "mvn verify",
        tasks: "package verify install integration-test",
        not_with: "-DskipTests -Dmaven.test.skip",
        ..MAVEN
    },
    Runner {
        name: "mvn compile",
        kind: Runner::BUILD.kind,
        tasks: "compile test-compile package verify install",
        output: &MAVEN_GOAL,
        ..MAVEN
    },
    Runner {
        name: "mvn lint",
        kind: Runner::LINT.kind,
        tasks: "checkstyle:check spotless:check spotbugs:check pmd:check ktlint:check",
        plain_arguments: "clean",
        output: &MAVEN_GOAL,
        ..MAVEN
    },
    Runner {
        name: "gradle test",
        tasks: "test* *:test* *Test *Tests",
        not_with: "-m --dry-run help *testClasses *assemble*Test *Fixtures*",
        ..GRADLE
    },
    Runner {
        name: "gradle check",
        tasks: "check build *:check *:build",
        not_with: "-m --dry-run -x --exclude-task help",
        ..GRADLE
    },
    Runner {
        name: "gradle assemble",
        kind: Runner::BUILD.kind,
        tasks: "build *:build assemble* *:assemble* compile* *:compile* classes *Classes jar \
            *:jar *Jar",
        output: &GRADLE_TASK,
        ..GRADLE
    },
    Runner {
        name: "gradle lint",
        kind: Runner::LINT.kind,
        tasks: "check *:check *Check lint* *:lint* detekt* *:detekt* checkstyle* spotbugs*",
        output: &GRADLE_TASK,
        ..GRADLE
    },
    Runner { name: "sbt test", tasks: "test testOnly* testQuick* +test */test */testOnly*", ..SBT },
    Runner {
        name: "sbt compile",
        kind: Runner::BUILD.kind,
        tasks: "compile */compile *:compile package assembly",
        output: &SBT_TASK,
        ..SBT
    },
    Runner {
        name: "javac",
        commands: &["javac", "kotlinc", "scalac"],
        not_with: "-version -help",
        value_flags: "-d -cp -classpath --class-path -sourcepath -source -target --release \
            -encoding --module-path",
        output: &Output {
            failures: &["*.java:{n}: error: *", "*.kt:{n}:{n}: error: *"],
            errors: &["{+} error", "{+} errors", "error: *"],
            telltales: &["Cart.java:1: error: cannot find symbol"],
            may_warn: true,
            ..Output::QUIET
        },
        ..Runner::BUILD
    },
];

const MAVEN: Runner = Runner {
    commands: &["mvn", "mvnw", "mvnw.cmd", "mvnd"],
    value_flags: "-s --settings -T --threads -P --activate-profiles -l --log-file",
    selecting_flags: "-Dtest -Dit.test -Dgroups -pl --projects -f --file -rf --resume-from",
    plain_arguments: "clean compile test package verify install",
    output: &MAVEN_TESTS,
    ..Runner::TEST
};

const MAVEN_TESTS: Output = Output {
    failing_tests: &[
        "[ERROR] {name} -- Time elapsed: * <<< *!",
        "[ERROR] {name}(*) Time elapsed: * <<< *!",
    ],
    failure_headings: &["[ERROR] Failures:", "[ERROR] Errors:", "[ERROR] COMPILATION ERROR*"],
    // The line for one class goes on with its time, so only a module's sum matches.
    counts: &[
        "*Tests run: {total}, Failures: {failed}, Errors: {n}, Skipped: {skipped}",
        "*Tests run: {total}, Failures: {failed}, Errors: {n}, Skipped: {skipped}, Flakes: {n}",
        "*Tests run: {n}, Failures: {n}, Errors: {failed}, Skipped: {n}",
    ],
    signs_of_suites: &["[INFO] Reactor Summary*", "[INFO] Reactor Build Order:"],
    no_tests_errors: &["[ERROR] Failed to execute goal *: No tests *were executed!*"],
    no_tests: &["[INFO] Tests are skipped.", "[INFO] No tests to run."],
    ..MAVEN_GOAL
};

const MAVEN_GOAL: Output = Output {
    failures: &[
        "[INFO] BUILD FAILURE",
        "[ERROR] Failed to execute goal *",
        "[ERROR] COMPILATION ERROR*",
        "[ERROR] Tests run: {n}, *",
        "[ERROR] Re-run Maven using *",
        "[ERROR] [Help {n}] *",
    ],
    errors: &["[ERROR] *.*:[{n},{n}] *", "[ERROR] mvn <args> -rf *", "[FATAL] *"],
    whole_summaries: &["[INFO] BUILD SUCCESS"],
    ..Output::QUIET
};

const GRADLE: Runner = Runner {
    commands: &["gradle", "gradlew", "gradlew.bat"],
    not_with: "-m --dry-run help",
    value_flags: "--configuration --console --warning-mode --max-workers -g -I --init-script",
    selecting_flags: "--tests -x --exclude-task -p --project-dir",
    plain_arguments: "clean cleanTest test build check assemble",
    output: &Output {
        failing_tests: &["* > {name} FAILED"],
        failure_headings: &["* > * FAILED", "* What went wrong:"],
        counts: &[
            "{total} test* completed, {failed} failed*",
            "{n} test* completed, {n} failed, {skipped} skipped",
        ],
        counts_each_suite: true,
        no_tests_errors: &["> No tests found for given includes: *"],
        no_tests: &["> Task *:test NO-SOURCE", "> Task *:test SKIPPED"],
        ran_tests: &[
            "> Task *:test",
            "> Task *:test UP-TO-DATE",
            "> Task *:test FROM-CACHE",
            "> Task *Test",
            "> Task *Test UP-TO-DATE",
            "> Task *Test FROM-CACHE",
        ],
        ..GRADLE_TASK
    },
    ..Runner::TEST
};

const GRADLE_TASK: Output = Output {
    failures: &["BUILD FAILED in *", "FAILURE: Build *", "> Task :* FAILED"],
    errors: &["*.java:{n}: error: *", "e: *.kt*"],
    failure_headings: &["*.java:{n}: error: *", "e: *.kt*", "* What went wrong:"],
    whole_summaries: &["BUILD SUCCESSFUL in *"],
    ..Output::QUIET
};

const SBT: Runner = Runner {
    commands: &["sbt", "sbtn"],
    value_flags: "-mem --mem",
    plain_arguments: "clean compile test",
    output: &Output {
        failure_headings: &["[info] - * FAILED *", "==> X *", "[error] *"],
        counts: &[
            "[*] *: Total {n}, Failed {failed}, Errors {n}, Passed {passed}*",
            "[*] *: Total {n}, Failed {n}, Errors {failed}, *",
            "[*] *: Total {n}, *, Skipped {skipped}*",
            "[info] Tests: succeeded {passed}, failed {failed}, canceled {n}, ignored {skipped}*",
        ],
        counts_each_suite: true,
        no_tests: &["[info] No tests to run for *", "[info] No tests were executed."],
        ..SBT_TASK
    },
    ..Runner::TEST
};

/// Each task prints its own `[success]`, so only the last one tells.
const SBT_TASK: Output = Output {
    failures: &[
        "[error] Total time: *",
        "[error] Failed tests:",
        "[error] * sbt.TestsFailedException*",
        "[error] (*) Compilation failed",
    ],
    errors: &["[error] *"],
    summaries: &["[success] Total time: *", "[success] elapsed time: *"],
    telltales: &["[error] Total time: 1 s"],
    ..Output::NONE
};
