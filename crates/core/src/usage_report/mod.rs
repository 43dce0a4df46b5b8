//! The usage of many sessions, by period, session, project, model or agent.
//!
//! Invariant: copies of a response are told apart over all sessions before any filter is applied,
//! so a filter never moves a response from one session to another.

mod chart;
mod periods;
mod report;
mod tallies;
mod view;

pub use chart::{ChartBar, ChartSeries, ChartTick, UsageChart};
pub use report::{ReportRow, UsageReport};
pub use tallies::{SessionRecords, SessionTallies, Tally, UsageFilter, UsageTallies};
pub use view::UsageView;
