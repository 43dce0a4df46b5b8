//! Keeps something up to date for every session that is at work, such as its newest entry.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tooltrail_core::Lang;
use tooltrail_core::sidebar::SessionRow;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::Logged as _;

use crate::backend::Backend;
use crate::session::{LoadedSession, SessionWatch};

const MAX_SESSIONS: usize = 40;

/// By the session's id.
pub struct ActiveSessions<T>(HashMap<String, Active<T>>);

struct Active<T> {
    watch: SessionWatch,
    value: T,
}

impl<T> Default for ActiveSessions<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Clone> ActiveSessions<T> {
    /// How often a surface should ask.
    pub const REFRESH_EVERY: Duration = Duration::from_millis(150);

    /// What `build` gives for each session at work. It is called only for those that have changed.
    pub fn latest(
        &mut self,
        backend: &dyn Backend,
        lang: Lang,
        build: impl Fn(&LoadedSession) -> T,
    ) -> Vec<(SessionRow, T)> {
        let rows: Vec<SessionRow> = backend.with_overview(lang, |overview| {
            let working = overview.at_work().into_iter().take(MAX_SESSIONS);
            working.map(|session| overview.row(session)).collect()
        });
        let mut earlier = std::mem::take(&mut self.0);
        let mut latest = Vec::new();
        for row in rows {
            let active = match earlier.remove(&row.id) {
                Some(mut active) => {
                    if active.watch.take_change().is_some() {
                        active.value = active.watch.session().read(&build);
                    }
                    active
                }
                None => {
                    let opened = backend.open(&SessionKey::parse(&row.id));
                    let Some(session) = opened.or_debug("open an active session") else { continue };
                    Active { watch: session.watch(Arc::new(|| {})), value: session.read(&build) }
                }
            };
            let value = active.value.clone();
            self.0.insert(row.id.clone(), active);
            latest.push((row, value));
        }
        latest
    }
}
