//! Keeps something up to date for every session that is at work, such as its newest entry.

use std::time::Duration;

use tooltrail_core::Lang;
use tooltrail_core::sidebar::SessionRow;
use tooltrail_protocol::SessionKey;

use crate::backend::Backend;
use crate::error::Error;
use crate::feed::{Feed, LatestBySession};

const MAX_SESSIONS: usize = 40;

#[derive(Default)]
pub struct ActiveSessions<T>(LatestBySession<T>);

impl<T: Clone + Default> ActiveSessions<T> {
    /// How often a surface should ask.
    pub const REFRESH_EVERY: Duration = Duration::from_millis(150);

    /// The latest value for each session at work. `follow` is called for each that has no feed yet.
    pub fn latest(
        &mut self,
        backend: &dyn Backend,
        lang: Lang,
        follow: impl Fn(&SessionKey) -> Result<Box<dyn Feed<T>>, Error>,
    ) -> Vec<(SessionRow, T)> {
        let rows: Vec<SessionRow> = backend.with_overview(lang, |overview| {
            let working = overview.at_work().into_iter().take(MAX_SESSIONS);
            working.map(|session| overview.row(session)).collect()
        });
        self.0.update(rows.iter().map(|row| row.id.as_str()), follow);
        let mut latest = Vec::new();
        for row in rows {
            let value = self.0.get(&row.id).cloned().unwrap_or_default();
            latest.push((row, value));
        }
        latest
    }
}
