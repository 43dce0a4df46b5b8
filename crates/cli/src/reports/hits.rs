//! The JSON of `search`.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tooltrail_core::Lang;
use tooltrail_core::search::{Hit, Hits};
use tooltrail_core::view::Location;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::Logged as _;
use tooltrail_service::{Backend, Error, Parts};
use tooltrail_store::TranscriptId;

use super::machines::names_of;
use super::time::Time;

/// What `tooltrail search --json` prints.
#[derive(Serialize, JsonSchema)]
pub struct SearchReport<'a> {
    version: u32,
    hits: Vec<SearchHit<'a>>,
    /// `--limit` left hits out.
    more: bool,
    /// The other machines that were offline. It is left out if there are none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    offline: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct SearchHit<'a> {
    /// Its session's id, as `show` takes it.
    session: &'a str,
    /// The name of the machine that has the session. It is there only if that is another than this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    machine: Option<&'a str>,
    /// The index, from 0, of the entry of `show --json` that holds the hit. It is null for a title,
    /// and for the work of a sub-agent that no call shows.
    entry: Option<usize>,
    /// The match and the text around it.
    snippet: String,
    /// `title`, `prompt`, `reply`, `thinking`, `notice` or `call`.
    kind: &'static str,
    /// The call's id, if it is in a call.
    call: Option<&'a str>,
    /// That call's tool.
    tool: Option<&'a str>,
    time: Time,
}

impl<'a> SearchReport<'a> {
    pub fn new(found: &'a Hits, parts: &Parts, backend: &dyn Backend) -> Self {
        let by_session: Vec<&[Hit]> = found.by_session().collect();
        let hits =
            by_session.into_par_iter().flat_map_iter(|hits| of_session(hits, parts, backend));
        Self {
            version: 1,
            hits: hits.collect(),
            more: found.has_more,
            offline: names_of(&found.absent),
        }
    }
}

/// The session is loaded on its own machine, since an entry's number depends on all its files.
fn entry_numbers(
    hits: &[Hit],
    parts: &Parts,
    backend: &dyn Backend,
) -> Result<Vec<Option<usize>>, Error> {
    let session = &hits[0].session;
    let locations: Vec<_> = hits.iter().map(|hit| hit.location.clone()).collect();
    if session.machine.is_some() {
        return backend.views(&SessionKey::parse(&session.id), Lang::En)?.entry_numbers(&locations);
    }
    let loaded = parts.load(&TranscriptId::new(&session.path))?;
    Ok(loaded.viewer(Lang::En).entry_numbers(&locations))
}

fn of_session<'a>(hits: &'a [Hit], parts: &Parts, backend: &dyn Backend) -> Vec<SearchHit<'a>> {
    let numbers =
        entry_numbers(hits, parts, backend).or_warn("number the entries of a search's hits");
    let numbers = numbers.unwrap_or_default();
    let convert = |(index, hit): (usize, &'a Hit)| {
        let call = if let Some(Location::Call(id)) = &hit.location { Some(&**id) } else { None };
        SearchHit {
            session: &hit.session.id,
            machine: hit.session.machine_name(),
            entry: numbers.get(index).copied().flatten(),
            snippet: hit.snippet.text(),
            kind: hit.origin.key(),
            call,
            tool: call.map(|_| &*hit.tool),
            time: hit.time.into(),
        }
    };
    hits.iter().enumerate().map(convert).collect()
}
