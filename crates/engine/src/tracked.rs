//! A session kept up to date with its files, or with a pipe.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use rayon::prelude::*;
use tooltrail_core::Lang;
use tooltrail_core::body::Store;
use tooltrail_core::event::{Event, Fact, TitleRank};
use tooltrail_core::model::session::Session;
use tooltrail_core::readers::Agent;
use tooltrail_core::view::Viewer;

use crate::catalog::stem;
use crate::error::Error;
use crate::family::Family;
use crate::source::{Source, Sources};
use crate::wake::{Signal, Waker};

/// Nothing tells whether an agent's process lives, so an open turn is live this long after its last record.
const LIVE_FOR: Duration = Duration::from_secs(15 * 60);
/// Covers network disks, a full watch table, and folders that do not exist yet.
const POLL: Duration = Duration::from_millis(500);
/// A pipe that is quiet this long has given all that it has for now.
const QUIET: Duration = Duration::from_millis(40);
const MAX_BURST: Duration = Duration::from_secs(2);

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
    waker: Waker,
    watched: HashSet<PathBuf>,
    pipe_is_open: bool,
    /// When it was last seen to grow, which counts for more than its records' times.
    grew: Option<SystemTime>,
}

impl Tracked {
    fn new(name: String, source: Source) -> Self {
        let family = source.path.as_deref().map(Family::of);
        let (session, waker, watched) = (Session::default(), Waker::default(), HashSet::new());
        Self {
            name,
            session,
            sources: Sources(vec![source]),
            family,
            waker,
            watched,
            pipe_is_open: false,
            grew: None,
        }
    }

    /// Reads a session's file and those of its sub-agents.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let failed = |cause: io::Error| Error::Io { name: name.clone(), cause };
        let file = path.metadata().map_err(failed)?;
        if file.is_dir() {
            return Err(failed(io::ErrorKind::IsADirectory.into()));
        }
        if !file.is_file() {
            let pipe = File::open(path).map_err(failed)?;
            return Ok(Self::from_pipe(name, pipe));
        }
        let mut tracked = Self::new(name, Source::file(path.to_owned()));
        tracked.session.feeds_mut()[0].log.facts.file_stem = Some(stem(path).to_owned());
        tracked.catch_up()?;
        tracked.read_surroundings();
        Ok(tracked)
    }

    /// A session that arrives on a pipe. Nothing is read until [`wait`](Self::wait).
    pub fn from_pipe(name: String, pipe: impl Read + Send + 'static) -> Self {
        let tracked = Self { pipe_is_open: true, ..Self::new(name, Source::default()) };
        tracked.waker.pipe(pipe);
        tracked
    }

    /// A finished session held in memory: its own transcript, then its sub-agents'.
    pub fn from_memory(name: String, files: &[&[u8]]) -> Self {
        let mut tracked = Self::new(name, Source::default());
        for (index, bytes) in files.iter().enumerate() {
            if index > 0 {
                tracked.session.add_file();
                tracked.sources.0.push(Source::default());
            }
            tracked.sources.0[index].push(bytes, &mut tracked.session.feeds_mut()[index]);
        }
        tracked
    }

    /// Fails unless what has been read is a known agent's transcript.
    pub fn check(&self) -> Result<(), Error> {
        self.session.feeds()[0]
            .agent()
            .map(drop)
            .map_err(|why| Error::Unreadable { name: self.name.clone(), why })
    }

    pub fn viewer(&self, lang: Lang) -> Viewer<'_> {
        Viewer::new(&self.session, lang, self.is_live())
    }

    pub fn store(&self) -> &(dyn Store + Sync) {
        &self.sources
    }

    pub fn is_pipe(&self) -> bool {
        self.family.is_none()
    }

    /// Whether nothing more can come.
    pub fn is_closed(&self) -> bool {
        self.is_pipe() && (!self.pipe_is_open || self.session.feeds()[0].is_hopeless())
    }

    pub fn is_live(&self) -> bool {
        let is_recent = |time: SystemTime| !time.elapsed().is_ok_and(|age| age >= LIVE_FOR);
        // Copying a file makes it new, but not its records.
        let was_written_lately =
            self.sources.0.iter().zip(self.session.logs()).any(|(source, (_, log))| {
                let recorded = log.facts.updated.map(|millis| {
                    SystemTime::UNIX_EPOCH + Duration::from_millis(millis.max(0) as u64)
                });
                source.modified.is_some_and(is_recent) && recorded.is_none_or(is_recent)
            });
        self.pipe_is_open || was_written_lately || self.grew.is_some_and(is_recent)
    }

    /// Takes the file's last change for growth, whatever its records' times say. What a follower has
    /// called interrupted it cannot take back.
    pub fn expect_growth(&mut self) {
        self.grew = self.sources.0[0].modified;
    }

    /// Waits briefly for more, and reads it.
    pub fn wait(&mut self) -> Result<Progress, Error> {
        if self.is_pipe() {
            return self.drain_pipe();
        }
        let paths = self
            .sources
            .0
            .iter()
            .filter_map(|source| std::path::absolute(source.path.as_ref()?).ok());
        let mut patience = POLL;
        for folder in paths.filter_map(|path| path.parent().map(Path::to_owned)) {
            if self.watched.insert(folder.clone()) {
                self.waker.watch(&folder);
                // What was written before the watch began has sent no event.
                patience = Duration::ZERO;
            }
        }
        while self.waker.next(std::mem::take(&mut patience)).is_some() {}
        self.refresh()
    }

    /// Reads whatever the files have gained.
    fn refresh(&mut self) -> Result<Progress, Error> {
        let progress = self.catch_up()?;
        match progress {
            Progress::None => return Ok(progress),
            Progress::Grew => {}
            Progress::Replaced => self.reload()?,
        }
        self.grew = Some(SystemTime::now());
        Ok(progress)
    }

    /// Reads the session afresh, as after a stale handle.
    pub fn reload(&mut self) -> Result<(), Error> {
        if let Some(path) = &self.sources.0[0].path {
            *self = Self::open(path)?;
        }
        Ok(())
    }

    fn drain_pipe(&mut self) -> Result<Progress, Error> {
        let mut began: Option<Instant> = None;
        while !self.is_closed()
            && began.is_none_or(|time| time.elapsed() < MAX_BURST)
            && let Some(signal) = self.waker.next(if began.is_some() { QUIET } else { POLL })
        {
            began.get_or_insert_with(Instant::now);
            let feed = &mut self.session.feeds_mut()[0];
            match signal {
                Signal::Bytes(bytes) => self.sources.0[0].push(&bytes, feed),
                Signal::Closed(end) => {
                    self.pipe_is_open = false;
                    feed.flush();
                    end.map_err(|cause| Error::Io { name: self.name.clone(), cause })?;
                }
                Signal::Touched => {}
            }
        }
        Ok(if began.is_some() { Progress::Grew } else { Progress::None })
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
                self.session.feeds_mut()[file].log.facts.handles = child.handles;
                self.sources.0.push(Source::file(child.path));
            }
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
                match source.catch_up(feed) {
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

    /// Adds what only the files around the session can tell.
    fn read_surroundings(&mut self) {
        let Some(family) = &self.family else { return };
        let feed = &mut self.session.feeds_mut()[0];
        match feed.agent() {
            Ok(Agent::Claude) if feed.log.facts.parent.is_none() => {
                family
                    .claude_ancestors(&feed.log)
                    .iter()
                    .for_each(|earlier| feed.log.inherit_from(earlier));
            }
            Ok(Agent::Codex) => {
                if let Some(title) =
                    feed.log.facts.id.as_deref().and_then(|id| family.codex_title(id))
                {
                    feed.log.apply(Event::Fact(Fact::Title(TitleRank::User, &title)));
                }
            }
            Ok(Agent::Claude | Agent::Pi) | Err(_) => {}
        }
    }
}
