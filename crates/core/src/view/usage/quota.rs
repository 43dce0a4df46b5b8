//! Puts a quota in words.

use serde::{Deserialize, Serialize};

use super::local_time::LocalTime;
use crate::event::{Quota, QuotaWindow};
use crate::formats::Agent;
use crate::words::Words;

const HOUR_MINUTES: u64 = 60;
const DAY_MINUTES: u64 = 24 * HOUR_MINUTES;

/// One window of a quota.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct QuotaLine {
    /// Such as `Codex weekly limit`.
    pub label: String,
    /// How much is used, when it resets, and when that was reported.
    pub detail: String,
    /// From 0 to 1, if it is known.
    pub used: Option<f64>,
    /// The window has ended, so its figure no longer holds.
    pub has_reset: bool,
}

impl QuotaLine {
    pub fn all(agent: Agent, quota: &Quota, local: &LocalTime, words: &Words) -> Vec<Self> {
        quota.windows.iter().map(|window| Self::of(agent, quota, window, local, words)).collect()
    }

    fn of(
        agent: Agent,
        quota: &Quota,
        window: &QuotaWindow,
        local: &LocalTime,
        words: &Words,
    ) -> Self {
        let has_reset = window.resets.is_some_and(|resets| resets <= local.now);
        let mut details = Vec::new();
        if let Some(percent) = window.used_percent {
            details.push(words.counted("quota.used", percent.round() as usize));
        }
        if let Some(resets) = window.resets {
            let key = if has_reset { "quota.was-reset" } else { "quota.resets" };
            details.push(words.named(key, &local.label(resets)));
        }
        if let Some(time) = quota.time {
            details.push(words.named("quota.as-of", &local.label(time)));
        }
        let window_name = window_name(window.minutes, words);
        let mut names = vec![agent.name(), &quota.name, &window_name];
        names.retain(|name| !name.is_empty());
        Self {
            label: names.join(" "),
            detail: details.join(" · "),
            used: window.used_percent.map(|percent| (percent / 100.0).clamp(0.0, 1.0)),
            has_reset,
        }
    }
}

/// Some versions of agents give a window as one minute shorter than it is, so it is rounded.
fn window_name(minutes: Option<u64>, words: &Words) -> String {
    let Some(minutes) = minutes else { return words.say("quota.limit") };
    let in_units_of = |unit: u64| (minutes.saturating_add(unit / 2) / unit) as usize;
    if minutes < HOUR_MINUTES - 1 {
        words.counted("quota.minutes", minutes as usize)
    } else if minutes < 2 * DAY_MINUTES - 1 {
        words.counted("quota.hours", in_units_of(HOUR_MINUTES))
    } else if in_units_of(DAY_MINUTES) == 7 {
        words.say("quota.weekly")
    } else {
        words.counted("quota.days", in_units_of(DAY_MINUTES))
    }
}
