//! Whatever happens to the cache, the answers are those of a clean run.

use std::fs;
use std::os::unix::fs::{MetadataExt as _, PermissionsExt as _};
use std::os::unix::process::CommandExt as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::harness::{Home, succeeded};

const QUESTIONS: [&[&str]; 3] =
    [&["search", "needle-7", "--json"], &["list", "--json"], &["search", "-e", r"needle-\d+9\b"]];

struct Library {
    home: Home,
    cache: PathBuf,
    clean: [String; 3],
}

impl Library {
    fn new() -> Self {
        let home = Home::new();
        for n in 0..60_u64 {
            let noise: String = (0..9000)
                .map(|word: u64| format!("{:x} ", (word + n).wrapping_mul(0x9E37_79B9_7F4A_7C15)))
                .collect();
            home.session(
                &format!("s{n}"),
                Path::new("/shop"),
                &format!("Task {n}\n{noise}needle-{n}"),
                1 + n as u32 % 28,
            );
        }
        let clean = QUESTIONS.map(|question| succeeded(home.run(question)));
        assert_eq!(clean[2].matches("needle-").count(), 5);
        let mut cache_files = fs::read_dir(home.path().join(".cache/tooltrail")).unwrap();
        Self { cache: cache_files.next().unwrap().unwrap().path(), home, clean }
    }

    #[track_caller]
    fn check(&self, harm: impl Fn()) {
        for (question, clean) in QUESTIONS.iter().zip(&self.clean) {
            harm();
            assert_eq!(succeeded(self.home.run(question)), *clean);
        }
    }

    fn doctor(&self) -> String {
        succeeded(self.home.run(&["doctor"]))
    }
}

#[test]
fn it_is_private_is_used_and_forgets_a_deleted_transcript() {
    let library = Library::new();
    let before = library.cache.metadata().unwrap();
    assert_eq!(before.mode() & 0o777, 0o600);
    library.check(|| {});
    assert_eq!(library.cache.metadata().unwrap().modified().unwrap(), before.modified().unwrap());
    fs::remove_file(library.home.path().join(".claude/projects/p/s7.jsonl")).unwrap();
    assert_eq!(library.home.run(QUESTIONS[0]).status.code(), Some(1));
    assert!(library.doctor().contains("cache of 59 files"));
    assert!(library.cache.metadata().unwrap().len() < before.len());
}

#[test]
fn one_that_is_deleted_cut_short_or_scribbled_on_is_rebuilt() {
    let library = Library::new();
    let whole = fs::read(&library.cache).unwrap();
    let scribbled = |step: usize| {
        let mut bytes = whole.clone();
        bytes.iter_mut().skip(40_000).step_by(step).for_each(|byte| *byte ^= 0x55);
        bytes
    };
    let mut other_build = whole.clone();
    other_build[63] ^= 1;
    library.check(|| fs::remove_dir_all(library.cache.parent().unwrap()).unwrap());
    for bytes in [
        &[][..],
        &whole[..50],
        &whole[..whole.len() / 2],
        &whole[..whole.len() - 9],
        b"no database",
        &scribbled(100_003),
        &scribbled(701),
        &other_build,
    ] {
        library.check(|| fs::write(&library.cache, bytes).unwrap());
        assert!(library.doctor().contains("cache of 60 files"));
    }
}

#[test]
fn one_that_is_read_only_is_done_without() {
    let library = Library::new();
    // Permissions do not bind root, so then the program runs as another user.
    let program = library.home.write("tooltrail", "");
    assert!(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_tooltrail"))
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    let set = |path: &Path, mode: u32| {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap()
    };
    let (folder, secret) = (
        library.cache.parent().unwrap(),
        library.home.session("secret", Path::new("/shop"), "needle-7", 1),
    );
    let run = |args: &[&str]| {
        let mut command = Command::new(&program);
        if program.metadata().unwrap().uid() == 0 {
            command.uid(65534);
        }
        succeeded(command.args(args).env_clear().env("HOME", library.home.path()).output().unwrap())
    };
    // This changes the file's stamp, so that the cache lacks it.
    set(&library.home.path().join(".claude/projects/p/s7.jsonl"), 0o444);
    for (path, mode) in [
        (&*program, 0o755),
        (&library.home.path(), 0o755),
        (folder.parent().unwrap(), 0o755),
        (&library.cache, 0o444),
        (folder, 0o555),
        (&secret, 0),
    ] {
        set(path, mode);
    }
    assert_eq!(QUESTIONS.map(run), library.clean);
    let report = run(&["doctor"]);
    assert!(
        report.contains(".sqlite  cannot be written")
            && report.contains("secret.jsonl  Permission denied"),
        "{report}"
    );
    set(folder, 0o755);
}

#[test]
fn one_on_a_full_disk_is_done_without() {
    let library = Library::new();
    for blocks in [0, 40, 3000] {
        _ = fs::remove_file(&library.cache);
        for (question, clean) in QUESTIONS.iter().zip(&library.clean) {
            let mut command = Command::new("/bin/sh");
            command.args([
                "-c",
                &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\""),
                env!("CARGO_BIN_EXE_tooltrail"),
            ]);
            assert_eq!(
                succeeded(
                    command
                        .args(*question)
                        .env_clear()
                        .env("HOME", library.home.path())
                        .output()
                        .unwrap()
                ),
                *clean
            );
        }
    }
    library.check(|| {});
}

#[test]
fn a_kill_while_it_is_written_loses_nothing() {
    let library = Library::new();
    for size in [1, 100_000, 3_000_000] {
        library.check(|| {
            fs::remove_dir_all(library.cache.parent().unwrap()).unwrap();
            let mut child = library.home.command(&["list"]).stdout(Stdio::null()).spawn().unwrap();
            while child.try_wait().unwrap().is_none()
                && !library.cache.metadata().is_ok_and(|file| file.len() >= size)
            {
                std::thread::sleep(Duration::from_micros(200));
            }
            _ = child.kill();
            child.wait().unwrap();
        });
    }
}

#[test]
fn several_processes_build_it_together() {
    let library = Library::new();
    fs::remove_file(&library.cache).unwrap();
    let children = QUESTIONS.map(|question| {
        library
            .home
            .command(question)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    });
    assert_eq!(children.map(|child| succeeded(child.wait_with_output().unwrap())), library.clean);
    assert!(library.doctor().contains("cache of 60 files"));
}
