//! A feed from another machine. It outlasts its link, and starts again over the next one.

use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tooltrail_runtime::{Subscription, Waker};

use super::link::{Link, Pending, Received};
use crate::error::Error;
use crate::feed::Feed;

pub enum Source<T> {
    FarSide(Pending),
    /// The values are made here, from a copy of the session.
    Mirror(Box<dyn Feed<T>>),
}

/// What is shown while there is no source.
pub trait StandIn<T>: Send {
    /// It is shown each value that the source gives.
    fn note(&mut self, value: &T);

    /// Returns `None` if that would be nothing new.
    fn value(&mut self, why: &Error) -> Option<T>;
}

type Connect<T> = dyn Fn(Waker) -> Result<Source<T>, Error> + Send;

pub struct RemoteFeed<T> {
    pub link: Arc<Link>,
    pub connect: Box<Connect<T>>,
    pub stand_in: Box<dyn StandIn<T>>,
    pub on_change: Waker,
    pub source: Option<Source<T>>,
    /// The request that ended in a fault, and that fault. It is not made again over the same link.
    pub failed: Option<(Pending, Error)>,
    pub _subscription: Subscription,
}

impl<T: DeserializeOwned> RemoteFeed<T> {
    fn next_from_source(&mut self) -> Result<Option<T>, Error> {
        let source = match &mut self.source {
            Some(source) => source,
            None => self.source.insert((self.connect)(self.on_change.clone())?),
        };
        let pending = match source {
            Source::Mirror(feed) => return Ok(feed.next()),
            Source::FarSide(pending) => pending,
        };
        match self.link.receive(pending, Duration::ZERO)? {
            Received::Reply(payload) => {
                // More replies may have come with the same wake.
                (self.on_change)();
                self.link.parse(&payload).map(Some)
            }
            Received::End => Err(self.link.error("it has stopped sending the session")),
            Received::Nothing => Ok(None),
        }
    }
}

impl<T: DeserializeOwned> Feed<T> for RemoteFeed<T> {
    fn next(&mut self) -> Option<T> {
        self.failed.take_if(|(pending, _)| pending.over.connection.failure().is_some());
        if let Some((_, error)) = &self.failed {
            return self.stand_in.value(error);
        }
        match self.next_from_source() {
            Ok(value) => value.inspect(|value| self.stand_in.note(value)),
            Err(error) => {
                let value = self.stand_in.value(&error);
                if let Some(Source::FarSide(pending)) = self.source.take() {
                    self.failed = Some((pending, error));
                    // The next link may be there already.
                    (self.on_change)();
                }
                value
            }
        }
    }
}
