//! A session's outline for one member. Members share an open session, but each has their own name for it.

use std::sync::Arc;

use tooltrail_page::wire::Update;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::{Logged as _, Subscription, Waker};
use tooltrail_service::{Backend, Feed, SharedSession};

pub struct MembersOutline {
    backend: Arc<dyn Backend>,
    id: String,
    owner: String,
    session: Arc<SharedSession>,
    outline: Box<dyn Feed<Update>>,
    given_name: Option<String>,
    _subscription: Subscription,
}

impl MembersOutline {
    pub fn new(
        backend: Arc<dyn Backend>,
        key: &SessionKey,
        owner: String,
        session: Arc<SharedSession>,
        outline: Box<dyn Feed<Update>>,
        on_change: Waker,
    ) -> Self {
        let _subscription = backend.subscribe(on_change);
        Self {
            backend,
            id: key.to_string(),
            owner,
            session,
            outline,
            given_name: None,
            _subscription,
        }
    }
}

impl Feed<Update> for MembersOutline {
    fn next(&mut self) -> Option<Update> {
        if let Some(preferences) = self.backend.preferences().or_debug("read a session's name") {
            let name = preferences.sessions.get(&self.id).and_then(|choices| choices.name.clone());
            if std::mem::replace(&mut self.given_name, name) != self.given_name {
                self.session.announce_header_change();
            }
        }
        let mut update = self.outline.next()?;
        let header = &mut update.header;
        header.owner = Some(self.owner.clone());
        // The folder in such a command has been masked, so it would not work.
        header.resume = None;
        header.resume_lead = None;
        if let Some(name) = &self.given_name {
            header.title.clone_from(name);
        }
        Some(update)
    }
}
