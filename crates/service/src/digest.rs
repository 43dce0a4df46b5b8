//! Makes digests from a backend: one for a period, or one of unread work that is kept up to date.

use std::collections::HashMap;
use std::sync::Arc;

use tooltrail_core::Lang;
use tooltrail_core::digest::{Asked, DEFAULT_PERIOD_MILLIS, Digest, Selection, Span};
use tooltrail_core::event::Millis;
use tooltrail_core::formats::Agent;
use tooltrail_core::other_machine::AbsentMachine;
use tooltrail_core::usage::Totals;
use tooltrail_core::usage_report::UsageReport;
use tooltrail_core::view::usage::UsageQuery;
use tooltrail_core::words::Words;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::{Logged as _, clock};
use tooltrail_store::{SessionFilter, time_zone};

use crate::backend::Backend;
use crate::error::Error;
use crate::feed::LatestBySession;
use crate::views::MaskInput;

/// Further sessions that wait are listed without their asks.
const MAX_SESSIONS_READ: usize = 40;

/// The filters of a digest, as the user wrote them. With no bounds, it is about the last 24 hours.
#[derive(Default)]
pub struct DigestQuery {
    pub agent: Option<Agent>,
    pub folder: String,
    pub since: String,
    pub until: String,
    /// The most finished sessions to give.
    pub limit: Option<usize>,
}

impl DigestQuery {
    /// Fails if a bound is not a date, a time or an age.
    pub fn span(&self, lang: Lang) -> Result<Span, Error> {
        let bounds = SessionFilter::new(None, "", "");
        let bounds = bounds.between(&self.since, &self.until, &time_zone("")?)?;
        let (start, end) = match bounds.period.into_inner() {
            (Millis::MIN, Millis::MAX) => return Ok(Span::LastDay),
            (Millis::MIN, end) => (end - DEFAULT_PERIOD_MILLIS + 1, end),
            both => both,
        };
        let words = Words::of(lang);
        let label = if end == Millis::MAX {
            words.named("digest.since", &clock::local(start))
        } else {
            let times = [("x", clock::local(start).into()), ("y", clock::local(end).into())];
            words.with("digest.between", &times)
        };
        Ok(Span::Period { period: start..=end, label })
    }
}

impl dyn Backend + '_ {
    /// The digest of a period, and the usage by session that its costs are from.
    pub fn digest(
        &self,
        query: &DigestQuery,
        lang: Lang,
        mask_input: MaskInput<'_>,
    ) -> Result<(Digest, HashMap<String, Totals>), Error> {
        let filter = SessionFilter::new(query.agent, &query.folder, self.home());
        let selection = Selection {
            span: query.span(lang)?,
            admits: &|session| filter.admits(session),
            limit: query.limit.unwrap_or(usize::MAX),
        };
        let mut digest = self.with_overview(lang, |overview| Digest::of(overview, &selection));
        add_asks(&mut digest, self, lang, mask_input);
        let usage = self.usage_by_session()?;
        digest.add_costs(&usage, Words::of(lang));
        Ok((digest, usage))
    }
}

/// The digest of unread work, for a surface that asks for it again and again.
#[derive(Default)]
pub struct LiveDigest {
    usage: HashMap<String, Totals>,
    /// The sessions that `usage` was added up for, each with the time of its last activity.
    costed: Vec<(String, f64)>,
    /// The machines that were not connected then.
    absent: Vec<AbsentMachine>,
    asks: LatestBySession<Vec<Asked>>,
    has_been_shown: bool,
}

impl LiveDigest {
    pub fn current(&mut self, backend: &dyn Backend, lang: Lang, limit: usize) -> Digest {
        if !std::mem::replace(&mut self.has_been_shown, true) {
            note_first_look(backend);
        }
        let selection = Selection { span: Span::Unread, admits: &|_| true, limit };
        let mut digest = backend.with_overview(lang, |overview| Digest::of(overview, &selection));
        let ids = digest.waiting.iter().take(MAX_SESSIONS_READ).map(|each| each.row.id.as_str());
        self.asks.update(ids, |key| Ok(backend.views(key, lang)?.follow_asked(Arc::new(|| {}))));
        for waiting in &mut digest.waiting {
            waiting.asks = self.asks.get(&waiting.row.id).cloned().unwrap_or_default();
        }
        // Usage is slow to add up, so it waits for the end of a first index.
        if backend.sessions().is_complete {
            self.update_usage(&digest, backend);
        }
        digest.add_costs(&self.usage, Words::of(lang));
        digest
    }

    /// Sessions that run have no cost in a digest, so their work causes no adding up.
    fn update_usage(&mut self, digest: &Digest, backend: &dyn Backend) {
        let with_cost = digest.waiting.iter().chain(digest.finished());
        let wanted: Vec<(String, f64)> =
            with_cost.map(|session| (session.row.id.clone(), session.row.updated)).collect();
        let absent = backend.sessions().absent.clone();
        if wanted == self.costed && absent == self.absent {
            return;
        }
        let report = backend.usage(&UsageQuery::by_session()).or_warn("add up costs");
        if report.as_ref().is_none_or(UsageReport::is_final) {
            self.costed = wanted;
            self.absent = absent;
        }
        self.usage = report.map(UsageReport::into_totals_by_key).unwrap_or_default();
    }
}

/// Work counts as unread only from the first use on, and a look at the digest is a use.
fn note_first_look(backend: &dyn Backend) {
    let preferences = backend.preferences().or_debug("read the preferences");
    if preferences.is_some_and(|preferences| preferences.since.is_none()) {
        backend.mark_all_read(clock::now()).or_warn("note the first look at the digest");
    }
}

fn add_asks(digest: &mut Digest, backend: &dyn Backend, lang: Lang, mask_input: MaskInput<'_>) {
    for waiting in digest.waiting.iter_mut().take(MAX_SESSIONS_READ) {
        let views = backend.views(&SessionKey::parse(&waiting.row.id), lang);
        let asks = views.and_then(|views| views.asked(mask_input));
        waiting.asks = asks.or_debug("read what a session asks").unwrap_or_default();
    }
}
