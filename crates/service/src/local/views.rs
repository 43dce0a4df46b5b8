//! The views of a session that is in this process's memory.

use std::sync::Arc;

use tooltrail_core::blame::{BlameQuery, BlameView};
use tooltrail_core::body::Stale;
use tooltrail_core::digest::Asked;
use tooltrail_core::other_machine::MachineLink;
use tooltrail_core::view::usage::SessionUsageView;
use tooltrail_core::view::{Location, Viewer};
use tooltrail_core::words::Words;
use tooltrail_core::{Lang, form};
use tooltrail_page::wire::{CommitFile, Found, Loaded, Ref, Update};
use tooltrail_page::{Key, Outline, Page};
use tooltrail_protocol::Reply;
use tooltrail_runtime::{Logged as _, Waker};

use crate::backend::Backend;
use crate::error::Error;
use crate::feed::{Feed, SessionFeed};
use crate::session::{LoadedSession, SharedSession};
use crate::usage::local_time;
use crate::views::{MaskInput, SessionViews};

/// The most rows of each table of a session's usage.
const MAX_USAGE_ROWS: usize = 200;
const MAX_EDITS_OF_FILE: usize = 500;

pub struct LoadedViews {
    pub session: Arc<SharedSession>,
    pub reader: Reader,
    /// The backend that is asked about commits and files.
    pub backend: Arc<dyn Backend>,
}

/// Whom the views are for.
#[derive(Clone)]
pub struct Reader {
    pub lang: Lang,
    /// It is `None` unless the views are sent to another machine.
    pub link: Option<MachineLink>,
}

impl Reader {
    fn viewer<'s>(&'s self, session: &'s LoadedSession) -> Viewer<'s> {
        match &self.link {
            Some(link) => session.viewer(self.lang).with_link(Some(link)),
            None => session.viewer(self.lang),
        }
    }

    fn page<'s>(&'s self, session: &'s LoadedSession) -> Page<'s> {
        Page::new(self.viewer(session), session.bodies())
    }

    fn asked(&self, session: &LoadedSession, mask: MaskInput<'_>) -> Result<Vec<Asked>, Stale> {
        let mask_input = mask.unwrap_or(&str::to_owned);
        Asked::all(&self.viewer(session), session.bodies(), mask_input, Words::of(self.lang))
    }
}

impl LoadedViews {
    fn with_page<T>(&self, build: impl FnOnce(Page<'_>) -> T) -> T {
        self.session.read(|session| build(self.reader.page(session)))
    }

    fn with_viewer<T>(&self, build: impl FnOnce(Viewer<'_>) -> T) -> T {
        self.session.read(|session| build(self.reader.viewer(session)))
    }
}

impl SessionViews for LoadedViews {
    fn follow_outline(&self, on_change: Waker) -> Box<dyn Feed<Update>> {
        let reader = self.reader.clone();
        let mut outline = Outline::default();
        SessionFeed::boxed(&self.session, on_change, move |session, earliest| {
            outline.update(&reader.page(session), earliest)
        })
    }

    fn follow_newest(&self, on_change: Waker) -> Box<dyn Feed<Option<Ref>>> {
        let reader = self.reader.clone();
        SessionFeed::boxed(&self.session, on_change, move |session, _| {
            reader.page(session).newest()
        })
    }

    fn follow_asked(&self, on_change: Waker) -> Box<dyn Feed<Vec<Asked>>> {
        let reader = self.reader.clone();
        SessionFeed::boxed(&self.session, on_change, move |session, _| {
            reader.asked(session, None).or_debug("read what a session asks").unwrap_or_default()
        })
    }

    fn asked(&self, mask_input: MaskInput<'_>) -> Result<Vec<Asked>, Error> {
        self.session.read_bodies(|session| self.reader.asked(session, mask_input))
    }

    fn parts(&self, keys: &[String]) -> Result<Vec<Loaded>, Error> {
        self.session.read_bodies(|session| self.reader.page(session).load(keys))
    }

    fn find(&self, text: &str) -> Result<Found, Error> {
        Ok(self.with_page(|page| page.find(text)))
    }

    fn locate(&self, location: &Location) -> Result<Option<Vec<String>>, Error> {
        Ok(self.with_page(|page| page.locate(location)))
    }

    fn entry_numbers(&self, locations: &[Option<Location>]) -> Result<Vec<Option<usize>>, Error> {
        Ok(self.with_viewer(|viewer| viewer.entry_numbers(locations)))
    }

    fn first_unseen(&self, seen: usize) -> Result<Option<String>, Error> {
        let entry = self.with_viewer(|viewer| viewer.first_unseen(seen));
        Ok(entry.map(|entry| Key::Entry(entry).to_string()))
    }

    fn markable_blocks(&self) -> Result<Option<usize>, Error> {
        Ok(self.session.read(LoadedSession::markable_blocks))
    }

    fn usage(&self, zone: &str) -> Result<SessionUsageView, Error> {
        let local = local_time(zone)?;
        Ok(self.session.read(|session| {
            let viewer = self.reader.viewer(session);
            let usage = viewer.session_usage(session.bodies());
            viewer.session_usage_view(&usage, &local, MAX_USAGE_ROWS)
        }))
    }

    fn commit_files(&self, id: &str) -> Result<Option<Vec<CommitFile>>, Error> {
        let commits = self.with_viewer(|viewer| viewer.review().commits);
        let commit = commits.into_iter().find(|commit| commit.id.as_deref() == Some(id));
        let patch = commit.and_then(|commit| self.backend.commit_patch(&commit.folder, id));
        Ok(patch.map(|patch| self.with_page(|page| page.commit_files(&patch))))
    }

    fn file_history(&self, path: &str) -> Result<Option<BlameView>, Error> {
        let (is_named, folder) = self.with_viewer(|viewer| {
            (viewer.names_file(path), viewer.session().log(0).facts.cwd.clone())
        });
        if !is_named {
            return Ok(None);
        }
        let limit = Some(MAX_EDITS_OF_FILE);
        let query = BlameQuery { path: path.to_owned(), limit, ..BlameQuery::default() };
        let blame = self.backend.blame(&query)?;
        Ok(Some(BlameView::new(&blame, &folder.unwrap_or_default(), Words::of(self.reader.lang))))
    }

    fn misfit(&self, ask: &str, replies: &[Reply]) -> Result<Option<String>, Error> {
        Ok(self.with_viewer(|viewer| {
            let placed = viewer.session().asks.waiting().find(|placed| placed.ask.id == ask)?;
            Some(form::check_replies(placed.ask.questions(), replies)?.text(viewer.words))
        }))
    }
}
