//! A copy of a session that is read from masked text.
//!
//! Invariant: the transcripts' own text is masked, before it is read. Masking the views instead would
//! miss a secret that a label had cut short, or that a highlighter had split.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use tooltrail_core::Lang;
use tooltrail_core::body::{BodyStore, Stale};
use tooltrail_core::feed::Feed;
use tooltrail_core::model::log::{HostFacts, Log};
use tooltrail_core::search::{Hit, Query};
use tooltrail_core::secrets;
use tooltrail_core::session::Session;
use tooltrail_core::sidebar::SessionSummary;
use tooltrail_core::state::AgentLife;
use tooltrail_core::usage::PriceList;
use tooltrail_core::view::Viewer;
use tooltrail_redact::{KnownSecrets, Mask, Searched};
use tooltrail_store::{Matcher, search_loaded};

use super::loaded::LoadedSession;
use super::secret_search::{learn_secrets, searched_runs, searched_side_files};
use crate::error::Error;

pub struct MaskedSession {
    session: Session,
    /// The masked text of each transcript.
    texts: Vec<Vec<u8>>,
    /// The masked text of each side file, by its name.
    side_files: HashMap<String, String>,
    is_live: bool,
    agent_life: AgentLife,
    given_name: Option<String>,
    prices: Arc<dyn PriceList>,
    /// How many different secrets were masked, by the id of their kind.
    pub secrets: Vec<(&'static str, usize)>,
    /// True if the name of a home folder was masked.
    pub hid_home: bool,
}

impl MaskedSession {
    /// Masks secrets, the name of the folder `home`, and those of the homes that the session ran in.
    /// For a session from another machine, the home there takes the place of `home`.
    pub fn of(original: &LoadedSession, home: &str) -> Result<Self, Stale> {
        let folders = original.session().logs().filter_map(|(_, log)| log.facts.cwd.as_deref());
        let home = original.mirror_status().map_or(home, |status| &status.home);
        Self::masked_by(original, Mask::new(home, folders))
    }

    /// Masks only secrets. It is for a reader on this computer, who needs the real paths.
    pub fn keeping_homes(original: &LoadedSession) -> Result<Self, Stale> {
        Self::masked_by(original, Mask::default())
    }

    fn masked_by(original: &LoadedSession, mask: Mask) -> Result<Self, Stale> {
        let reader = &original.reader;
        let files = (0..original.session().feeds().len()).into_par_iter();
        let transcripts: Vec<Vec<Searched>> = files
            .map(|file| searched_runs(reader, file, 0..reader.bytes_fed(file)))
            .collect::<Result<_, _>>()?;
        let side_files = searched_side_files(reader, |_| true);

        let mut known = KnownSecrets::default();
        learn_secrets(&mut known, original.session(), &transcripts, &side_files);
        // A password that was typed into a page looks the same as on every other surface.
        let typed = original.session().logs().flat_map(|(_, log)| log.secrets.spellings());
        let mask = mask.knowing(known).standing_in(secrets::MASK, typed);

        let mut session = Session::default();
        session.set_process_status(original.session().process_status());
        while session.feeds().len() < transcripts.len() {
            session.add_file();
        }
        let feeds = session.feeds_mut().par_iter_mut().zip(transcripts).enumerate();
        let texts = feeds
            .map(|(file, (feed, runs))| feed_masked(runs, reader.session().log(file), &mask, feed))
            .collect();
        session.share_secrets();
        let side_files = side_files
            .into_iter()
            .map(|(name, text)| (name, String::from_utf8_lossy(&mask.apply_to(text)).into_owned()))
            .collect();
        let given_name = original.given_name.as_ref().map(|name| mask.text(name));
        let secrets = mask.secrets_by_kind().into_iter();
        Ok(Self {
            session,
            texts,
            side_files,
            prices: original.prices.clone(),
            is_live: original.is_live(),
            agent_life: original.agent_life(),
            given_name,
            secrets: secrets.map(|(kind, count)| (kind.id(), count)).collect(),
            hid_home: mask.hid_home(),
        })
    }

    pub fn viewer(&self, lang: Lang) -> Viewer<'_> {
        Viewer::new(&self.session, lang, self.is_live)
            .with_agent_life(self.agent_life)
            .grouping_browser_calls(true)
            .with_prices(&*self.prices)
            .with_given_name(self.given_name.as_deref())
    }

    /// The hits in the masked text, so that no query can tell what a mask covers. `listed` is the
    /// session as the list has it.
    pub fn search(&self, listed: &SessionSummary, query: &Query) -> Result<Vec<Hit>, Error> {
        let mut summary = listed.clone();
        if let Some(title) = &mut summary.transcript.title {
            *title = self.viewer(Lang::En).header().title;
        }
        // The home folder matters only to the filter by folder, which chooses among sessions.
        let matcher = Matcher::new(query, "")?;
        Ok(search_loaded(&Arc::new(summary), &self.session, self, &matcher)?)
    }
}

impl BodyStore for MaskedSession {
    fn read(&self, file: usize, range: Range<u64>) -> Result<Cow<'_, [u8]>, Stale> {
        self.texts.get(file).ok_or(Stale)?.read(0, range)
    }

    fn side_file(&self, name: &str) -> Option<String> {
        self.side_files.get(name).cloned()
    }
}

/// Gives `feed` the masked text of one transcript, and returns that text.
fn feed_masked(runs: Vec<Searched>, original: &Log, mask: &Mask, feed: &mut Feed) -> Vec<u8> {
    let masked: Vec<Vec<u8>> = runs.into_par_iter().map(|run| mask.apply_to(run)).collect();
    let mut text = Vec::new();
    feed.log.own_checks = original.own_checks.clone();
    for run in masked {
        feed.feed(&run);
        text.extend_from_slice(&run);
    }
    feed.flush();
    mask_what_is_not_in_records(&mut feed.log, original, mask);
    // A password that was masked where a browser typed it is not learned from the masked text.
    feed.log.conceal(&original.secrets);
    text
}

/// A secret can be split over streamed records, and a title or an agent key can come from another file.
fn mask_what_is_not_in_records(log: &mut Log, original: &Log, mask: &Mask) {
    let mask_json = |json: &str| String::from_utf8_lossy(&mask.apply(json.as_bytes())).into_owned();
    log.rewrite_assembled(&mask_json, &|text: &str| mask.text(text));
    HostFacts::of(original).finish(log);
    for handle in &mut log.facts.agent_keys {
        *handle = mask.text(handle);
    }
    log.facts.file_stem = original.facts.file_stem.as_ref().map(|stem| mask.text(stem));
    log.facts.title = original.facts.title.as_ref().map(|(rank, title)| (*rank, mask.text(title)));
}
