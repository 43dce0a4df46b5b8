//! `tooltrail doctor`.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use tooltrail_core::Lang;
use tooltrail_core::formats::Agent;
use tooltrail_engine::{Cache, ChoiceFile, Library, Problem, Root, Roots, Settings, Snapshot};
use tooltrail_telegram::Pairing;
use tooltrail_terminal::Line;
use tooltrail_terminal::theme::{BAD, BOLD, DIM, GOOD, PLAIN, WARN};

use crate::output;

pub enum Finding {
    Good(String),
    Absent(String),
    Doubt(String),
    Bad(String),
}

/// A mistake in the settings does not stop the report, but is the command's error.
pub fn run(lang: Lang) -> Result<()> {
    let settings = Settings::load();
    let roots = Roots::of(settings.as_ref().unwrap_or(&Settings::default()));
    let library = output::with_progress(lang, |progress| Library::load(roots.clone(), progress));
    let (snapshot, problems, cache) = (library.snapshot(), library.problems(), Cache::default());

    let mut lines = vec![Line::new("Folders", BOLD)];
    lines.extend(
        roots
            .0
            .iter()
            .filter(|root| root.depth > 0)
            .map(|root| line(&root.folder, &folder(root, &snapshot))),
    );
    lines.extend([Line::default(), Line::new("Transcripts", BOLD)]);
    lines.extend(problems.iter().map(|(path, problem)| line(path, &transcript(problem))));
    if problems.is_empty() {
        lines.push(Line::new("✓ ", GOOD).with("Every file was read.", PLAIN));
    }
    lines.extend([Line::default(), Line::new("tooltrail's own files", BOLD)]);
    lines.push(own_file(&Settings::path(), "settings", settings.as_ref().err()));
    lines.push(own_file(
        &ChoiceFile::path(),
        "names, order and read marks",
        ChoiceFile::default().get().as_ref().err(),
    ));
    lines.push(own_file(
        &Pairing::path(),
        "Telegram's token and chat",
        Pairing::load().as_ref().err(),
    ));
    lines.push(line(
        &cache.path,
        &match cache.check() {
            Ok(files) => Finding::Good(format!("cache of {}", counted(files, "file"))),
            Err(why) => Finding::Doubt(format!(
                "cannot be written, so each start reads what it lacks: {why}"
            )),
        },
    ));
    lines.extend([Line::default(), Line::new("Hooks", BOLD)]);
    lines.extend(crate::hooks::status());
    lines.extend([Line::default(), Line::new("Programs", BOLD), program("git", "branches")]);
    lines.extend(
        settings
            .as_ref()
            .is_ok_and(|settings| settings.gh)
            .then(|| program("gh", "pull requests from GitHub")),
    );
    output::print(&lines)?;
    Ok(settings.map(drop)?)
}

pub fn line(subject: &Path, finding: &Finding) -> Line {
    let (mark, style, text) = match finding {
        Finding::Good(text) => ("✓ ", GOOD, &**text),
        Finding::Absent(text) => ("- ", DIM, &**text),
        Finding::Doubt(text) => ("! ", WARN, &**text),
        Finding::Bad(text) => ("✗ ", BAD, &**text),
    };
    Line::new(mark, style).with(&subject.to_string_lossy(), PLAIN).with(&format!("  {text}"), DIM)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn folder(root: &Root, snapshot: &Snapshot) -> Finding {
    let count = snapshot
        .sessions
        .iter()
        .filter(|session| Path::new(&session.path).starts_with(&root.folder))
        .count();
    match (root.folder.read_dir(), root.agent) {
        (Ok(_), agent) => Finding::Good(format!(
            "{}, {}",
            agent.map_or("from the settings", Agent::name),
            counted(count, "session")
        )),
        (Err(why), Some(_)) if why.kind() == std::io::ErrorKind::NotFound => {
            Finding::Absent("not there".to_owned())
        }
        (Err(why), _) => Finding::Bad(why.to_string()),
    }
}

fn transcript(problem: &Problem) -> Finding {
    match problem {
        Problem::Unreadable(why) => Finding::Bad(why.clone()),
        Problem::BadLines(count) => {
            Finding::Doubt(format!("skipped {} that could not be read", counted(*count, "line")))
        }
        Problem::Orphan => {
            Finding::Doubt("is a sub-agent's, and its session is not there".to_owned())
        }
    }
}

pub fn mistake(path: &Path, error: &tooltrail_engine::Error) -> Finding {
    Finding::Bad(error.to_string().replace(&format!("{}, ", path.display()), ""))
}

fn own_file(path: &Path, holds: &str, error: Option<&tooltrail_engine::Error>) -> Line {
    line(
        path,
        &match error {
            Some(error) => mistake(path, error),
            None if path.exists() => Finding::Good(holds.to_owned()),
            None => Finding::Absent("not there, and not needed".to_owned()),
        },
    )
}

fn program(name: &str, gives: &str) -> Line {
    line(
        Path::new(name),
        &match Command::new(name).arg("--version").output() {
            Ok(output) => Finding::Good(
                String::from_utf8_lossy(&output.stdout)
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .to_owned(),
            ),
            Err(why) => Finding::Doubt(format!("cannot be run, so there are no {gives}: {why}")),
        },
    )
}
