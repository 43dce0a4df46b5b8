//! Prints calls as they come, up to a limit.

use std::io::{self, Write as _};

use rayon::prelude::*;
use tooltrail_core::Lang;
use tooltrail_core::report::{ListedCall, json_line};
use tooltrail_core::sidebar::ShortIds;
use tooltrail_runtime::clock;
use tooltrail_terminal::call_list;

use super::stdio;
use crate::reports::calls as json;

/// A turn's number is padded to this width.
const TURN_WIDTH: usize = 3;
/// Stands for a turn or a time that is not known.
const UNKNOWN: &str = "-";
const TIME_WIDTH: usize = "2026-01-31 09:00".len();

pub enum CallFormat<'a> {
    Json,
    /// Each row has its turn's number.
    WithTurns,
    /// Each row has its session's id.
    WithSessions(ShortIds<'a>),
}

pub struct CallPrinter<'a> {
    format: CallFormat<'a>,
    limit: usize,
    /// How many calls it has been given, which may be more than the limit.
    count: usize,
    width: usize,
    is_styled: bool,
}

impl<'a> CallPrinter<'a> {
    pub fn start(format: CallFormat<'a>, limit: Option<usize>) -> io::Result<Self> {
        if matches!(format, CallFormat::Json) {
            write!(io::stdout(), "{}", json::OPENING)?;
        }
        let limit = limit.unwrap_or(usize::MAX);
        Ok(Self { format, limit, count: 0, width: stdio::width(), is_styled: stdio::is_styled() })
    }

    pub fn print(&mut self, calls: &[ListedCall]) -> io::Result<()> {
        let shown = calls.par_iter().take(self.limit.saturating_sub(self.count)).enumerate();
        let text: String = shown.map(|(index, call)| self.text(call, self.count + index)).collect();
        self.count += calls.len();
        io::stdout().write_all(text.as_bytes())
    }

    /// True if the limit has left a call out.
    pub fn has_more(&self) -> bool {
        self.count > self.limit
    }

    pub fn finish(self, offline: &[String], lang: Lang) -> io::Result<()> {
        if matches!(self.format, CallFormat::Json) {
            writeln!(io::stdout(), "{}", json::closing(self.has_more(), offline))?;
        } else if self.has_more() {
            stdio::note("sidebar.limited", lang);
        } else if self.count == 0 {
            stdio::note("lookup.no-calls", lang);
        }
        Ok(())
    }

    /// `position` is the number of calls before this one.
    fn text(&self, call: &ListedCall, position: usize) -> String {
        let place = match &self.format {
            CallFormat::Json if position == 0 => return json_line(&call.row),
            CallFormat::Json => return format!(",{}", json_line(&call.row)),
            CallFormat::WithTurns => {
                let turn = call.row.turn.map_or(UNKNOWN.to_owned(), |turn| turn.to_string());
                format!("{turn:>TURN_WIDTH$}")
            }
            CallFormat::WithSessions(short_ids) => short_ids.of(&call.row.session),
        };
        let time = call.started.map_or_else(|| format!("{UNKNOWN:TIME_WIDTH$}"), clock::local);
        let mut text = String::new();
        for line in call_list::lines(call, &place, &time, self.width) {
            line.write(&mut text, self.is_styled);
        }
        text
    }
}
