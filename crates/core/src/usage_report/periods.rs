//! Days, weeks and months in the reader's time zone.

use std::ops::Range;

use jiff::Span;
use jiff::civil::Date;

use crate::event::Millis;
use crate::view::usage::{LocalTime, UsageGrouping};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PeriodKind {
    Day,
    Week,
    Month,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Period {
    pub first_day: Date,
    pub kind: PeriodKind,
}

impl PeriodKind {
    pub fn of(grouping: UsageGrouping) -> Option<Self> {
        match grouping {
            UsageGrouping::Day => Some(Self::Day),
            UsageGrouping::Week => Some(Self::Week),
            UsageGrouping::Month => Some(Self::Month),
            UsageGrouping::Session
            | UsageGrouping::Project
            | UsageGrouping::Model
            | UsageGrouping::Agent
            | UsageGrouping::Person => None,
        }
    }
}

impl Period {
    pub fn around(day: Date, kind: PeriodKind) -> Self {
        let first_day = match kind {
            PeriodKind::Day => day,
            PeriodKind::Week => {
                day.saturating_sub(Span::new().days(day.weekday().to_monday_zero_offset()))
            }
            PeriodKind::Month => day.first_of_month(),
        };
        Self { first_day, kind }
    }

    pub fn last_day(self) -> Date {
        match self.kind {
            PeriodKind::Day => self.first_day,
            PeriodKind::Week => self.first_day.saturating_add(Span::new().days(6)),
            PeriodKind::Month => self.first_day.last_of_month(),
        }
    }

    pub fn previous(self) -> Option<Self> {
        Some(Self::around(self.first_day.yesterday().ok()?, self.kind))
    }

    /// A day's date, the date of a week's Monday, or a month such as `2026-01`.
    pub fn key(self) -> String {
        let format = if self.kind == PeriodKind::Month { "%Y-%m" } else { "%Y-%m-%d" };
        self.first_day.strftime(format).to_string()
    }
}

/// Gives the local date of many times. Most are on the same day as the one before.
pub struct DayFinder<'a> {
    local: &'a LocalTime,
    last: Option<(Range<Millis>, Date)>,
}

impl<'a> DayFinder<'a> {
    pub fn new(local: &'a LocalTime) -> Self {
        Self { local, last: None }
    }

    pub fn day_of(&mut self, time: Millis) -> Date {
        if let Some((times, day)) = &self.last
            && times.contains(&time)
        {
            return *day;
        }
        let day = self.local.civil(time).date();
        self.last = self.times_of(day).map(|times| (times, day));
        day
    }

    /// Returns `None` for a day at either end of the calendar.
    fn times_of(&self, day: Date) -> Option<Range<Millis>> {
        let start_of = |day: Date| self.local.zone.to_timestamp(day.into()).ok();
        let (start, end) = (start_of(day)?, start_of(day.tomorrow().ok()?)?);
        Some(start.as_millisecond()..end.as_millisecond())
    }
}
