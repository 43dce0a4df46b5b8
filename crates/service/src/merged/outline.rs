//! A session's outline that goes on from another machine when that becomes the session's owner.

use std::sync::Arc;

use tooltrail_core::Lang;
use tooltrail_page::wire::Update;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::{Logged as _, Subscription, Waker};

use super::members::Members;
use crate::error::Error;
use crate::feed::Feed;

pub struct OwnersOutline {
    members: Arc<Members>,
    key: SessionKey,
    lang: Lang,
    on_change: Waker,
    owner: Option<usize>,
    feed: Box<dyn Feed<Update>>,
    _list_changes: Subscription,
}

impl OwnersOutline {
    pub fn new(
        members: Arc<Members>,
        key: SessionKey,
        lang: Lang,
        on_change: Waker,
    ) -> Result<Self, Error> {
        let _list_changes = members.listeners.subscribe_waker(on_change.clone());
        let owner = members.merged().owner(&key.to_string());
        let feed =
            members.ask_owner(&key, |it| it.follow_outline(&key, lang, on_change.clone()))?;
        Ok(Self { members, key, lang, on_change, owner, feed, _list_changes })
    }
}

impl Feed<Update> for OwnersOutline {
    fn next(&mut self) -> Option<Update> {
        let owner = self.members.merged().owner_of_shared(&self.key.to_string());
        if let Some(member) = owner.filter(|_| owner != self.owner) {
            let backend = &self.members.all[member];
            let feed = backend.follow_outline(&self.key, self.lang, self.on_change.clone());
            if let Some(feed) = feed.or_debug("follow a session on its new owner") {
                self.feed = feed;
            }
            self.owner = owner;
        }
        self.feed.next()
    }
}
