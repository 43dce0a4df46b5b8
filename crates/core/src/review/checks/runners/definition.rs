//! What describes a runner: how it is invoked, and what the lines of its output mean.

use crate::review::CheckKind;

/// One way to invoke a program as a check.
pub struct Runner {
    /// The one name for all its spellings.
    pub name: &'static str,
    pub kind: CheckKind,
    /// Each is a program, without its folder or `.exe`, and then its first arguments that are not
    /// flags, as in `cargo nextest run`. `python -m x` counts as the program `x`.
    pub commands: &'static [&'static str],
    /// If there are any, one of these flags or arguments must be given. They do not narrow the run.
    pub only_with: &'static str,
    /// If there are any, one of these arguments must be given, and not as a flag's value. Each
    /// narrows the run unless it is among `plain_arguments`.
    pub tasks: &'static str,
    /// With one of these flags or arguments it is no check. `--help` and `--version` always count.
    pub not_with: &'static str,
    /// Flags that take a value, and do not narrow the run.
    pub value_flags: &'static str,
    /// Flags that take a value, and narrow the run.
    pub selecting_flags: &'static str,
    /// Flags that take no value, and narrow the run.
    pub selecting_switches: &'static str,
    /// Arguments that do not narrow the run. Any other argument does.
    pub plain_arguments: &'static str,
    /// With one of these flags the run can fail though its summary is clean, as by a coverage limit.
    pub limit_flags: &'static str,
    pub output: &'static Output,
}

/// What the lines of a runner's output mean.
pub struct Output {
    /// Lines that only a failed run prints. They beat an exit code of 0, and are looked for in any
    /// wrapper's output, so they must not look like a test's own logging.
    pub failures: &'static [&'static str],
    /// Like `failures`, with the `{name}` of a test.
    pub failing_tests: &'static [&'static str],
    /// Lines that mean failure unless an exit code of 0 or a later summary says otherwise.
    pub errors: &'static [&'static str],
    /// Lines that start the account of a failure. They decide nothing. Their names are used if
    /// `failing_tests` gives none.
    pub failure_headings: &'static [&'static str],
    /// Lines that show that the whole run ended, and that match `failures` or count a `{failed}`
    /// test if it failed. One is enough for a pass, however the output was filtered.
    pub whole_summaries: &'static [&'static str],
    /// Lines that are enough for a pass if all that follows them is seen, as after `tail`.
    pub summaries: &'static [&'static str],
    /// Lines that are enough for a pass only if all of the output is seen.
    pub part_summaries: &'static [&'static str],
    /// Lines that come before all the lines of a summary. After one, nothing of it has been cut.
    pub lines_before_summary: &'static [&'static str],
    /// Examples of the lines of which a failed run prints at least one. A `grep` that keeps them
    /// all hides no failure.
    pub telltales: &'static [&'static str],
    /// Lines with numbers of tests. All matches are added up. A `{failed}` above 0 is a failure.
    pub counts: &'static [&'static str],
    /// Like `counts`, but only among the indented lines that follow one of `count_headings`.
    pub indented_counts: &'static [&'static str],
    pub count_headings: &'static [&'static str],
    /// It prints counts for each suite, so those in a part of the output are not the run's.
    pub counts_each_suite: bool,
    /// Lines that show that this is so in one run, for a runner that does it only sometimes.
    pub signs_of_suites: &'static [&'static str],
    /// Lines that say that no test ran, unless counts or `ran_tests` show that some did.
    pub no_tests: &'static [&'static str],
    /// Like `no_tests`, for a runner that then prints `failures` for that reason alone.
    pub no_tests_errors: &'static [&'static str],
    /// Lines that show that a test ran, for a runner that prints no counts.
    pub ran_tests: &'static [&'static str],
    /// Lines for each test that was skipped, and that passed. Skips alone mean that no test ran.
    pub skipped_tests: &'static [&'static str],
    pub passed_tests: &'static [&'static str],
    /// It may print nothing when it passes.
    pub is_quiet: bool,
    /// It is quiet but for warnings and progress, and prints one of `errors` whenever it fails.
    pub may_warn: bool,
}

impl Runner {
    pub const TEST: Self = Self::of_kind(CheckKind::Test);
    pub const BUILD: Self = Self::of_kind(CheckKind::Build);
    pub const LINT: Self = Self::of_kind(CheckKind::Lint);
    pub const TYPES: Self = Self::of_kind(CheckKind::Types);

    const fn of_kind(kind: CheckKind) -> Self {
        Self {
            name: "",
            kind,
            commands: &[],
            only_with: "",
            tasks: "",
            not_with: "",
            value_flags: "",
            selecting_flags: "",
            selecting_switches: "",
            plain_arguments: "",
            limit_flags: "",
            output: &Output::NONE,
        }
    }
}

impl Output {
    pub const NONE: Self = Self {
        failures: &[],
        failing_tests: &[],
        errors: &[],
        failure_headings: &[],
        whole_summaries: &[],
        summaries: &[],
        part_summaries: &[],
        lines_before_summary: &[],
        telltales: &[],
        counts: &[],
        indented_counts: &[],
        count_headings: &[],
        counts_each_suite: false,
        signs_of_suites: &[],
        no_tests: &[],
        no_tests_errors: &[],
        ran_tests: &[],
        skipped_tests: &[],
        passed_tests: &[],
        is_quiet: false,
        may_warn: false,
    };
    pub const QUIET: Self = Self { is_quiet: true, ..Self::NONE };
}
