//! Things that are made from a session, and made again when it changes.

use std::collections::HashMap;
use std::sync::Arc;

use tooltrail_protocol::SessionKey;
use tooltrail_runtime::{Logged as _, Waker};

use crate::error::Error;
use crate::session::{LoadedSession, SessionWatch, SharedSession};

/// The waker that it was made with is called when it has something new.
pub trait Feed<T>: Send {
    /// Returns `None` if there is nothing new. It never waits for another machine.
    fn next(&mut self) -> Option<T>;
}

type Build<T> = dyn FnMut(&LoadedSession, usize) -> T + Send;

/// A feed from a session in this process's memory.
pub struct SessionFeed<T> {
    watch: SessionWatch,
    build: Box<Build<T>>,
    is_first: bool,
}

impl<T: 'static> SessionFeed<T> {
    /// `build` is also given the earliest block whose view may have changed.
    pub fn boxed(
        session: &Arc<SharedSession>,
        on_change: Waker,
        build: impl FnMut(&LoadedSession, usize) -> T + Send + 'static,
    ) -> Box<dyn Feed<T>> {
        Box::new(Self { watch: session.watch(on_change), build: Box::new(build), is_first: true })
    }
}

impl<T> Feed<T> for SessionFeed<T> {
    fn next(&mut self) -> Option<T> {
        self.watch.session().read(|session| {
            let changed = self.watch.take_change();
            let earliest = if std::mem::take(&mut self.is_first) { 0 } else { changed? };
            Some((self.build)(session, earliest))
        })
    }
}

/// The latest value of a feed for each of some sessions, by the session's id.
pub struct LatestBySession<T>(HashMap<String, Followed<T>>);

struct Followed<T> {
    feed: Box<dyn Feed<T>>,
    latest: Option<T>,
}

impl<T> Default for LatestBySession<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T> LatestBySession<T> {
    /// Follows these sessions and no others. `follow` is called for each that is new.
    pub fn update<'a>(
        &mut self,
        ids: impl Iterator<Item = &'a str>,
        follow: impl Fn(&SessionKey) -> Result<Box<dyn Feed<T>>, Error>,
    ) {
        let mut earlier = std::mem::take(&mut self.0);
        for id in ids {
            let followed = earlier.remove(id).or_else(|| {
                let feed = follow(&SessionKey::parse(id)).or_debug("follow a session")?;
                Some(Followed { feed, latest: None })
            });
            let Some(mut followed) = followed else { continue };
            if let Some(value) = followed.feed.next() {
                followed.latest = Some(value);
            }
            self.0.insert(id.to_owned(), followed);
        }
    }

    pub fn get(&self, id: &str) -> Option<&T> {
        self.0.get(id)?.latest.as_ref()
    }
}
