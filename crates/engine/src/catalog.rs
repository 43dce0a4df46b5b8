//! Finds a session by id, or the newest one.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tooltrail_core::formats::Agent;
use tooltrail_core::model::log::Log;
use walkdir::WalkDir;

use crate::database;
use crate::error::Error;
use crate::library::Library;
use crate::roots::Roots;
use crate::settings::Settings;
use crate::source;
use crate::stamp::Stamp;

/// The length of `2026-01-31T09-30-00-`.
const ROLLOUT_TIME: usize = 20;

/// The file that `wanted` names: a path, a session's id, or the start of just one id.
pub fn find(wanted: &Path) -> Result<PathBuf, Error> {
    if database::is_one(wanted) {
        return database::newest(wanted)
            .map_err(|cause| Error::Io { name: wanted.display().to_string(), cause });
    }
    if wanted.exists() || wanted.extension().is_some() || wanted.components().count() > 1 {
        return Ok(wanted.to_owned());
    }
    let prefix = wanted.to_string_lossy().into_owned();
    let roots = Roots::of(&Settings::load()?);
    let by_name = newest_first(&roots).into_iter().map(|path| (id_of(&path).to_owned(), path));
    let mut matches: Vec<(String, PathBuf)> =
        by_name.filter(|(id, _)| id.starts_with(&prefix)).collect();
    // A file that was renamed has its id only in its records.
    if matches.is_empty() {
        let sessions = Library::load(roots, &|_| {}).snapshot().sessions;
        let by_record = sessions.iter().filter_map(|session| {
            Some((session.transcript.id.clone()?, PathBuf::from(&session.path)))
        });
        matches.extend(by_record.filter(|(id, _)| id.starts_with(&prefix)));
    }
    let mut ids: Vec<String> = matches.iter().map(|(id, _)| id.clone()).collect();
    ids.sort_unstable();
    ids.dedup();
    match matches.into_iter().find(|(id, _)| ids.len() == 1 || *id == prefix) {
        Some((_, path)) => Ok(path),
        None if ids.is_empty() => Err(Error::NotFound(prefix)),
        None => Err(Error::Ambiguous { prefix, ids }),
    }
}

/// The file of the session with just this id. The id is never taken for a path.
pub fn path_of(id: &str, roots: &Roots) -> Result<PathBuf, Error> {
    newest_first(roots)
        .into_iter()
        .find(|path| id_of(path) == id)
        .ok_or_else(|| Error::NotFound(id.to_owned()))
}

/// The newest session that was started in `folder`, or else the newest of all.
pub fn newest(folder: &Path, roots: &Roots) -> Result<PathBuf, Error> {
    let files = newest_first(roots);
    let first = |folder: Option<&Path>| {
        // A folder's name does not tell the path that it stands for, so the records are read.
        let is_elsewhere = |log: &Log| {
            folder.zip(log.facts.cwd.as_ref()).is_some_and(|(folder, cwd)| folder != Path::new(cwd))
        };
        let is_out = |log: &Log| log.facts.parent.is_some() || is_elsewhere(log);
        let is_in = |log: &Log| log.has_work() && (folder.is_none() || log.facts.cwd.is_some());
        let is_wanted = |path: &&PathBuf| {
            source::probe(path, |log| is_out(log) || is_in(log))
                .is_some_and(|log| !is_out(&log) && is_in(&log))
        };
        files.par_iter().by_exponential_blocks().find_first(is_wanted).cloned()
    };
    let searched =
        || roots.0.iter().filter(|root| root.depth > 0).map(|root| root.folder.clone()).collect();
    first(Some(folder))
        .or_else(|| first(None))
        .ok_or_else(|| Error::NoSessions { searched: searched() })
}

fn newest_first(roots: &Roots) -> Vec<PathBuf> {
    let found = roots.0.iter().flat_map(|root| files(&root.folder, root.depth));
    let mut all: Vec<(PathBuf, Stamp)> =
        found.flat_map(|path| sessions_in(path).unwrap_or_default()).collect();
    all.sort_by(|a, b| (b.1.modified, &b.0).cmp(&(a.1.modified, &a.0)));
    all.into_iter().map(|(path, _)| path).collect()
}

/// A transcript itself, or each session of a database.
pub fn sessions_in(path: PathBuf) -> std::io::Result<Vec<(PathBuf, Stamp)>> {
    if database::is_named_so(&path) {
        return database::sessions(&path);
    }
    let stamp = is_transcript(&path).then(|| path.metadata()).transpose()?;
    Ok(stamp.map(|file| (path, Stamp::from(&file))).into_iter().collect())
}

/// The transcripts down to `depth` levels below `folder`.
pub fn transcripts(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    files(folder, depth).filter(|path| is_transcript(path))
}

fn files(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder)
        .max_depth(depth)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn is_transcript(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_document =
        name.ends_with(".json") && (name.starts_with("session-") || name.starts_with("ses_"));
    name.ends_with(".jsonl") || name.ends_with(".jsonl.zst") || is_document
}

pub fn stem(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    // Copilot CLI names the folder.
    let folder = path
        .parent()
        .filter(|_| name == "events.jsonl")
        .and_then(Path::file_name)
        .and_then(|name| name.to_str());
    folder.unwrap_or(
        name.trim_end_matches(".zst").trim_end_matches(".jsonl").trim_end_matches(".json"),
    )
}

/// The id by which a session is listed. Gemini CLI's file names have only the start of it.
pub fn name_of<'a>(path: &'a Path, agent: Option<Agent>, recorded: Option<&'a str>) -> &'a str {
    recorded.filter(|_| agent == Some(Agent::Gemini)).unwrap_or(id_of(path))
}

/// The id in a name such as `ID`, `rollout-TIME-ID`, `rollout-TIME-ID_PART` or `TIME_ID`.
pub fn id_of(path: &Path) -> &str {
    let stem = stem(path);
    match stem.strip_prefix("rollout-").and_then(|rest| rest.get(ROLLOUT_TIME..)) {
        Some(rest) => rest.split_once('_').map_or(rest, |(id, _)| id),
        None => stem.split_once("Z_").map_or(stem, |(_, id)| id),
    }
}
