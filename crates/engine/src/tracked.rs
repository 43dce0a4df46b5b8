//! A session kept up to date with its files, or with a pipe.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use tooltrail_core::Lang;
use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::event::{Event, Fact, TitleRank};
use tooltrail_core::formats::Agent;
use tooltrail_core::model::session::Session;
use tooltrail_core::view::Viewer;

use crate::catalog::{id_of, name_of};
use crate::database;
use crate::error::Error;
use crate::family::Family;
use crate::follower::{Follower, Signal};
use crate::names::ThreadNames;
use crate::process::Processes;
use crate::source::{self, Source, Sources};
use crate::vitals::Vitals;
use tooltrail_redact::Mask;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    None,
    Grew,
    /// A file was cut short or rewritten, and the session has been read afresh.
    Replaced,
}

pub struct Tracked {
    name: String,
    session: Session,
    sources: Sources,
    family: Option<Family>,
    pipe_is_open: bool,
    vitals: Vitals,
    names: ThreadNames,
}

impl Tracked {
    fn new(name: String, source: Source) -> Self {
        let family = source.path.as_deref().map(Family::of);
        let (session, sources) = (Session::default(), Sources(vec![source]));
        Self {
            name,
            session,
            sources,
            family,
            pipe_is_open: false,
            vitals: Vitals::default(),
            names: ThreadNames::default(),
        }
    }

    /// Reads a session's file and those of its sub-agents.
    pub fn open(path: &Path) -> Result<(Self, Follower), Error> {
        let name = path.display().to_string();
        let failed = |cause: io::Error| Error::Io { name: name.clone(), cause };
        match path.metadata() {
            Ok(file) if file.is_dir() => return Err(failed(io::ErrorKind::IsADirectory.into())),
            Ok(file) if !file.is_file() => {
                let pipe = File::open(path).map_err(failed)?;
                return Ok(Self::from_pipe(name, pipe));
            }
            Err(cause) if database::locate(path).is_none() => return Err(failed(cause)),
            Ok(_) | Err(_) => {}
        }
        let mut tracked = Self::new(name, Source::file(path.to_owned()));
        source::introduce(path, &mut tracked.session.feeds_mut()[0].log);
        tracked.catch_up()?;
        Family::of(path).mark_inherited(&mut tracked.session.feeds_mut()[0]);
        tracked.read_title();
        tracked.look_for_process();
        if tracked.is_live() {
            tracked.vitals.find_writers(&tracked.session.feeds()[0]);
        }
        Ok((tracked, Follower::default()))
    }

    /// A session that arrives on a pipe. Nothing is read until the follower waits.
    pub fn from_pipe(name: String, pipe: impl Read + Send + 'static) -> (Self, Follower) {
        let follower = Follower::default();
        follower.pipe(pipe);
        (Self::in_memory(name), follower)
    }

    /// A live session whose bytes the caller will [`push`](Self::push).
    pub fn in_memory(name: String) -> Self {
        Self { pipe_is_open: true, ..Self::new(name, Source::default()) }
    }

    /// Adds bytes to a file held in memory. File 0 is the session's own, and the rest are sub-agents'.
    pub fn push(&mut self, file: usize, bytes: &[u8]) {
        while self.sources.0.len() <= file {
            self.session.add_file();
            self.sources.0.push(Source::default());
        }
        self.sources.0[file].push(bytes, &mut self.session.feeds_mut()[file]);
    }

    pub fn close(&mut self) {
        self.pipe_is_open = false;
        self.session.feeds_mut()[0].flush();
    }

    /// A copy in memory that is read from masked text.
    pub fn masked(&self, mask: &Mask) -> Result<Self, Stale> {
        let mut copy = Self { pipe_is_open: self.is_live(), ..Self::in_memory(self.name.clone()) };
        copy.session.set_report(self.vitals.report());
        copy.push(self.sources.0.len() - 1, &[]);
        let json = |json: &str| String::from_utf8_lossy(&mask.apply(json.as_bytes())).into_owned();
        let text = |text: &str| mask.text(text);
        let files =
            copy.sources.0.par_iter_mut().zip(copy.session.feeds_mut()).zip(&self.sources.0);
        files.enumerate().try_for_each(|(file, ((into, feed), from))| {
            let pieces = from.pieces()?;
            let rewritten: Vec<Vec<u8>> =
                pieces.into_par_iter().map(|piece| mask.apply(&piece)).collect();
            rewritten.into_iter().for_each(|piece| into.push(&piece, feed));
            feed.flush();
            feed.log.rewrite_assembled(&json, &text);
            let original = self.session.log(file);
            feed.log.adopt(original);
            feed.log.facts.handles.iter_mut().for_each(|handle| *handle = text(handle));
            feed.log.facts.title =
                original.facts.title.as_ref().map(|(rank, title)| (*rank, text(title)));
            Ok(())
        })?;
        copy.session.share_secrets();
        Ok(copy)
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Fails unless what has been read is a known agent's transcript.
    pub fn check(&self) -> Result<(), Error> {
        self.session.feeds()[0]
            .agent()
            .map(drop)
            .map_err(|why| Error::Unreadable { name: self.name.clone(), why })
    }

    pub fn viewer(&self, lang: Lang) -> Viewer<'_> {
        Viewer::new(&self.session, lang, self.is_live()).grouping_pages(true)
    }

    pub fn store(&self) -> &(dyn BodyStore + Sync) {
        &self.sources
    }

    pub fn is_pipe(&self) -> bool {
        self.family.is_none()
    }

    /// Whether nothing more can come.
    pub fn is_closed(&self) -> bool {
        self.is_pipe() && (!self.pipe_is_open || self.session.feeds()[0].is_hopeless())
    }

    /// The id by which it is listed.
    pub fn id(&self) -> Option<&str> {
        let (feed, path) = (&self.session.feeds()[0], self.sources.0[0].path.as_deref()?);
        Some(name_of(path, feed.agent().ok(), feed.log.facts.id.as_deref()))
            .filter(|id| !id.is_empty())
    }

    /// The ids by which an owner of asks may know it.
    pub(crate) fn ids(&self) -> Vec<&str> {
        let path = self.sources.0[0].path.as_deref();
        self.session.log(0).facts.id.as_deref().into_iter().chain(path.map(id_of)).collect()
    }

    pub fn is_live(&self) -> bool {
        self.pipe_is_open
            || self.session.asks.waiting().next().is_some()
            || self.vitals.is_live(&self.session, &self.sources)
    }

    pub(crate) fn vitals(&self) -> &Vitals {
        &self.vitals
    }

    /// Takes the file's last change for growth, whatever its records' times say. What a follower has
    /// called interrupted it cannot take back.
    pub fn expect_growth(&mut self) {
        self.vitals.grew = self.sources.0[0].modified;
    }

    /// Takes what an earlier look at the session learnt of its agent.
    pub(crate) fn remember(&mut self, earlier: &Vitals) {
        self.vitals.clone_from(earlier);
        self.look_for_process();
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.sources.0.iter().filter_map(|source| source.path.as_deref())
    }

    /// Whether a refresh would find anything, short of a new sub-agent's file.
    pub(crate) fn has_news(&self, processes: &Processes) -> bool {
        let process = self.vitals.clone().look(processes, self.session.log(0));
        process || self.sources.0.iter().any(Source::has_changed)
    }

    /// The files in which it changes.
    pub fn files(&self) -> Vec<PathBuf> {
        self.sources.0.iter().filter_map(Source::holder).collect()
    }

    /// Reads what a follower has waited for.
    pub fn take(&mut self, signals: Vec<Signal>) -> Result<Progress, Error> {
        if !self.is_pipe() {
            return self.refresh();
        }
        let progress = if signals.is_empty() { Progress::None } else { Progress::Grew };
        for signal in signals {
            match signal {
                Signal::Bytes(bytes) => self.push(0, &bytes),
                Signal::Closed(end) => {
                    self.close();
                    end.map_err(|cause| Error::Io { name: self.name.clone(), cause })?;
                }
                Signal::Touched => {}
            }
        }
        Ok(progress)
    }

    /// Reads whatever the files have gained.
    pub(crate) fn refresh(&mut self) -> Result<Progress, Error> {
        // The process comes first: one that has ended has then written all that is read next.
        let has_news = self.look_for_process() | self.read_title();
        let progress = self.catch_up()?;
        match progress {
            Progress::None => return Ok(if has_news { Progress::Grew } else { Progress::None }),
            Progress::Grew => {}
            Progress::Replaced => self.reload()?,
        }
        self.vitals.grew = Some(SystemTime::now());
        self.vitals.find_writers(&self.session.feeds()[0]);
        Ok(progress)
    }

    /// Reads the session afresh, as after a stale handle.
    pub fn reload(&mut self) -> Result<(), Error> {
        if let Some(path) = &self.sources.0[0].path {
            let fresh = Self::open(path)?.0;
            // A document is empty or cut short for a moment each time that it is written.
            let is_document = path.extension().is_some_and(|end| end == "json");
            if !is_document || fresh.check().is_ok() || self.check().is_err() {
                *self = fresh;
            }
        }
        Ok(())
    }

    fn catch_up(&mut self) -> Result<Progress, Error> {
        let mut progress = Progress::None;
        let mut first = 0;
        // A sub-agent's file can name further sub-agents.
        while first < self.sources.0.len() && progress != Progress::Replaced {
            progress = progress.max(self.read_from(first)?);
            first = self.sources.0.len();
            for child in self
                .family
                .as_mut()
                .map(|family| family.new_children(&self.session))
                .unwrap_or_default()
            {
                let file = self.session.add_file();
                let log = &mut self.session.feeds_mut()[file].log;
                log.facts.handles = child.handles;
                source::introduce(&child.path, log);
                self.sources.0.push(Source::file(child.path));
            }
        }
        if progress != Progress::None {
            self.session.share_secrets();
        }
        Ok(progress)
    }

    fn read_from(&mut self, first: usize) -> Result<Progress, Error> {
        if !self.sources.0[first..].iter().any(Source::has_changed) {
            return Ok(Progress::None);
        }
        let files =
            self.sources.0.par_iter_mut().zip(self.session.feeds_mut()).enumerate().skip(first);
        let each =
            files.filter(|(_, (source, _))| source.has_changed()).map(|(index, (source, feed))| {
                let was_read = source.modified.is_some();
                match source.catch_up(feed) {
                    // A session whose own file has gone stays as it was, for whoever is reading it.
                    Err(cause) if was_read && cause.kind() == io::ErrorKind::NotFound => {
                        Ok(if index == 0 { Progress::None } else { Progress::Replaced })
                    }
                    Err(cause) if index == 0 => Err(Error::Io { name: self.name.clone(), cause }),
                    // A sub-agent's file that cannot be read must not hide the session. It counts as a bad line.
                    Err(_) => {
                        feed.log.bad_lines = feed.log.bad_lines.max(1);
                        Ok(Progress::None)
                    }
                    Ok(progress) => Ok(progress),
                }
            });
        each.try_reduce(|| Progress::None, |a, b| Ok(a.max(b)))
    }

    /// Returns whether the agent's process is in another state than before.
    fn look_for_process(&mut self) -> bool {
        let processes = Processes::read(self.family.as_ref().and_then(Family::home));
        let has_changed = self.vitals.look(&processes, self.session.log(0));
        self.session.set_report(self.vitals.report());
        has_changed
    }

    /// Codex keeps a thread's name outside its transcript. Returns whether there is a new one.
    fn read_title(&mut self) -> bool {
        let home = self.family.as_ref().and_then(Family::home);
        let (feed, names) = (&self.session.feeds()[0], &mut self.names);
        let is_new =
            home.is_some_and(|home| feed.agent() == Ok(Agent::Codex) && names.update(home));
        let Some(name) = feed.log.facts.id.as_ref().filter(|_| is_new).and_then(|id| names.of(id))
        else {
            return false;
        };
        self.session.feeds_mut()[0].log.apply(Event::Fact(Fact::Title(TitleRank::User, name)));
        true
    }
}
