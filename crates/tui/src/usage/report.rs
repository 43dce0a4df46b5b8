//! The usage of all sessions, and the narrower reports that its rows lead to.
//!
//! Invariant: figures are shown only below the query that they answer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_core::paths;
use tooltrail_core::usage_report::UsageView;
use tooltrail_core::view::usage::{UsageGrouping, UsageQuery};
use tooltrail_core::words::Words;
use tooltrail_runtime::{Waker, catch_panic};
use tooltrail_service::{Backend, Error, local_time};
use tooltrail_terminal::theme::{BAD, BOLD, DIM, PLAIN};
use tooltrail_terminal::usage::{self, LinkedLine};
use tooltrail_terminal::{Line, wrap};

use super::links::LinkList;
use super::range::Range;
use crate::keys::Direction;
use crate::query_runner::QueryRunner;

/// However fast the sessions change, figures stay for this long.
const SHORTEST_TIME_BETWEEN_ANSWERS: Duration = Duration::from_secs(2);
/// Days end and quotas are reset without any event.
const LONGEST_TIME_BETWEEN_ANSWERS: Duration = Duration::from_secs(60);

pub struct ReportPane {
    backend: Arc<dyn Backend>,
    words: &'static Words,
    /// It works only on the query of `step`.
    runner: QueryRunner<UsageQuery, UsageView>,
    step: Step,
    /// The steps that led to this one, the first of them first.
    earlier_steps: Vec<Step>,
    /// Until the user has chosen a range, an empty one gives way to all time.
    is_range_chosen: bool,
    /// True if a session has changed since the figures were last asked for.
    is_stale: bool,
}

struct Step {
    query: UsageQuery,
    /// It is `None` if the query has the dates of a period's row.
    range: Option<Range>,
    answer: Option<Answer>,
    list: LinkList,
}

struct Answer {
    result: Arc<Result<UsageView, Error>>,
    received: Instant,
}

impl Step {
    fn new(query: UsageQuery, range: Option<Range>) -> Self {
        Self { query, range, answer: None, list: LinkList::default() }
    }
}

impl ReportPane {
    /// `on_result` is called when there are new figures to draw.
    pub fn new(backend: Arc<dyn Backend>, words: &'static Words, on_result: Waker) -> Self {
        let source = backend.clone();
        let runner = QueryRunner::new("usage", on_result, move |query, _| {
            catch_panic("a report of usage", || {
                Ok(source.usage(query)?.view(source.home(), words))
            })?
        });
        let query = UsageQuery { by: UsageGrouping::Session, ..UsageQuery::default() };
        Self {
            backend,
            words,
            runner,
            step: Step::new(query, Some(Range::DEFAULT)),
            earlier_steps: Vec::new(),
            is_range_chosen: false,
            is_stale: false,
        }
    }

    pub fn list(&mut self) -> &mut LinkList {
        &mut self.step.list
    }

    pub fn mark_stale(&mut self) {
        self.is_stale = true;
    }

    pub fn change_grouping(&mut self, direction: Direction) {
        let by = next_in_circle(&UsageGrouping::ALL, self.step.query.by, direction);
        self.show(Step::new(UsageQuery { by, ..self.step.query.clone() }, self.step.range));
    }

    pub fn change_range(&mut self, direction: Direction) {
        let range =
            next_in_circle(&Range::ALL, self.step.range.unwrap_or(Range::AllTime), direction);
        let query = UsageQuery { until: String::new(), ..self.step.query.clone() };
        self.is_range_chosen = true;
        self.show(Step::new(query, Some(range)));
    }

    /// Shows the query of a row. [`go_back`](Self::go_back) returns to that row.
    pub fn narrow(&mut self, query: UsageQuery) {
        let wider = &self.step.query;
        let has_same_dates = query.since == wider.since && query.until == wider.until;
        let range = self.step.range.filter(|_| has_same_dates);
        let earlier = self.show(Step::new(query, range));
        self.earlier_steps.push(earlier);
    }

    /// Returns false if there is no earlier step.
    pub fn go_back(&mut self) -> bool {
        let Some(earlier) = self.earlier_steps.pop() else { return false };
        self.show(earlier);
        true
    }

    /// Returns the step that was shown.
    fn show(&mut self, step: Step) -> Step {
        self.runner.cancel();
        self.is_stale = true;
        std::mem::replace(&mut self.step, step)
    }

    /// Takes figures that have come, and asks for new ones if they are due. It is called only while the
    /// pane is shown, so a hidden pane costs nothing.
    pub fn catch_up(&mut self) {
        if let Some(result) = self.runner.take_result() {
            let is_empty =
                matches!(&*result, Ok(view) if view.is_complete && view.table.rows.is_empty());
            let may_widen = !self.is_range_chosen && self.step.range == Some(Range::DEFAULT);
            if is_empty && may_widen {
                self.show(Step::new(self.step.query.clone(), Some(Range::AllTime)));
            } else {
                self.set_answer(result);
            }
        }
        if self.time_until_due().is_some_and(|time| time.is_zero()) {
            self.ask();
        }
    }

    fn set_answer(&mut self, result: Arc<Result<UsageView, Error>>) {
        self.step.answer = Some(Answer { result, received: Instant::now() });
        self.step.list.forget_layout();
    }

    /// How long it is until new figures are asked for. Returns `None` while some are on their way.
    pub fn time_until_due(&self) -> Option<Duration> {
        if self.runner.is_pending() {
            return None;
        }
        let Some(answer) = &self.step.answer else { return Some(Duration::ZERO) };
        let pause = if self.is_stale {
            SHORTEST_TIME_BETWEEN_ANSWERS
        } else {
            LONGEST_TIME_BETWEEN_ANSWERS
        };
        Some(pause.saturating_sub(answer.received.elapsed()))
    }

    fn ask(&mut self) {
        self.is_stale = false;
        let local = match local_time(&self.step.query.timezone) {
            Ok(local) => local,
            Err(error) => return self.set_answer(Arc::new(Err(error))),
        };
        if let Some(range) = self.step.range {
            self.step.query.since = range.since(&local);
        }
        self.runner.start(self.step.query.clone());
    }

    /// The title with the filters, and then the grouping and the time.
    pub fn header(&self) -> [Line; 2] {
        let words = self.words;
        let query = &self.step.query;
        let mut title = Line::new(&words.say("usage.title"), BOLD);
        let filters = [
            query.agent.map(|agent| agent.name().to_owned()).unwrap_or_default(),
            query.model.clone(),
            paths::from_home(&query.project, self.backend.home()),
        ];
        for filter in filters.iter().filter(|filter| !filter.is_empty()) {
            title.push(&format!(" · {filter}"), PLAIN);
        }
        let grouping = words.say(&format!("terminal-usage.by-{}", query.by.key()));
        let time = match self.step.range {
            Some(range) => range.label(words),
            None if query.since == query.until => query.since.clone(),
            None if query.until.is_empty() => words.named("terminal-usage.since", &query.since),
            None => format!("{} – {}", query.since, query.until),
        };
        [title, Line::new(&format!("{grouping} · {time}"), PLAIN)]
    }

    pub fn draw(&mut self, width: usize, height: usize) -> Vec<Line> {
        let words = self.words;
        let Step { answer, list, range, .. } = &mut self.step;
        let prose = |text: &str, style| -> Vec<LinkedLine> {
            wrap::prose(text, style, width).into_iter().map(LinkedLine::from).collect()
        };
        list.draw(width, height, || match answer.as_ref().map(|answer| &*answer.result) {
            None => prose(&words.say("terminal-usage.adding-up"), DIM),
            Some(Err(error)) => prose(&error.to_string(), BAD),
            // It is too early to say that nothing was used.
            Some(Ok(view)) if view.table.rows.is_empty() && !view.is_complete => {
                prose(&words.say("usage.indexing"), DIM)
            }
            Some(Ok(view)) => {
                let mut lines = usage::report_with_chart(view, words, width);
                if view.table.rows.is_empty() && *range != Some(Range::AllTime) {
                    lines.push(LinkedLine::default());
                    lines.extend(prose(&words.say("terminal-usage.try-longer"), DIM));
                }
                lines
            }
        })
    }
}

/// After the last of `choices` comes the first.
fn next_in_circle<T: Copy + PartialEq>(choices: &[T], current: T, direction: Direction) -> T {
    let index = choices.iter().position(|&choice| choice == current).unwrap_or(0);
    choices[(index + choices.len()).saturating_add_signed(direction.offset(1)) % choices.len()]
}
