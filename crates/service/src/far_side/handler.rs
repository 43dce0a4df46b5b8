//! Passes each request on to the code that answers it.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::sync::Arc;

use tooltrail_core::sidebar::preferences::SessionChoices;
use tooltrail_link::{Handler, Payload, ReplySender};
use tooltrail_protocol::{SessionKey, Surface};
use tooltrail_runtime::Logged as _;

use super::{commands, list, mirror, queries, views};
use crate::backend::Backend as _;
use crate::calls::CallQuery;
use crate::error::Error;
use crate::local::{LocalBackend, Reader};
use crate::messages::{FarDetails, Fault, NearDetails, Outcome, Request, views_version};

struct FarSide(Arc<LocalBackend>);

/// Returns once the near side has gone. The backend that `start` makes must keep its preferences in
/// memory, since they are replaced by the near side's.
pub fn serve_link(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
    home: String,
    start: impl FnOnce(NearDetails) -> Arc<LocalBackend> + Send + 'static,
) -> io::Result<()> {
    let details = FarDetails { home, views_version: views_version() };
    tooltrail_link::serve(input, output, &details, |near| FarSide(start(near)))
}

impl Handler for FarSide {
    type Outcome = Outcome;

    fn handle(&self, request: &Payload, replies: &ReplySender) -> Outcome {
        let backend = &*self.0;
        match request.parse().or_debug("read a request").ok_or(Fault::Unsupported)? {
            Request::List { known } => list::follow(backend, known, replies),
            Request::Name { names } => Ok(replies.send(&self.set_names(names)?)?),
            Request::Search { mut query, zone } => {
                query.timezone = zone.name();
                Ok(replies.send(&queries::search(backend, &query, replies.stop_flag())?)?)
            }
            Request::Matching { mut query, zone } => {
                query.timezone = zone.name();
                Ok(replies.send(&backend.sessions_matching(&query)?)?)
            }
            Request::Calls { mut query, zone, expand, lang } => {
                query.timezone = zone.name();
                let query = CallQuery { filters: query, expand, lang: lang.lang() };
                queries::calls(backend, &query, replies)
            }
            Request::Usage { mut query, zone } => {
                query.timezone = zone.name();
                Ok(replies.send(&queries::tallies(backend, &query)?)?)
            }
            Request::Send { session, command, not_after, is_repeat } => {
                let key = SessionKey::parse(&session);
                Ok(replies.send(&commands::send(backend, &key, command, not_after, is_repeat))?)
            }
            Request::GoToAgent { session, lang } => {
                // The near side's terminal is no client of this machine's tmux.
                let key = SessionKey::parse(&session);
                Ok(replies.send(&backend.go_to_agent(&key, Surface::Page, lang.lang())?)?)
            }
            Request::Mirror { session, known } => {
                mirror::follow(&backend.open(&SessionKey::parse(&session))?, known, replies)
            }
            Request::View { session, lang, link, view } => {
                let reader = Reader { lang: lang.lang(), link: Some(link) };
                views::answer(
                    &backend.views_for(&SessionKey::parse(&session), reader)?,
                    view,
                    replies,
                )
            }
        }
    }

    fn failed(&self, why: String) -> Outcome {
        Err(Fault::Other(why))
    }
}

impl FarSide {
    /// The names are then in sessions' headers, and are found by a search.
    fn set_names(&self, names: BTreeMap<String, String>) -> Result<(), Error> {
        self.0.update_preferences(Box::new(|preferences| {
            preferences.sessions.clear();
            for (id, name) in names {
                let choices = SessionChoices { name: Some(name), ..SessionChoices::default() };
                preferences.sessions.insert(id, choices);
            }
        }))
    }
}
