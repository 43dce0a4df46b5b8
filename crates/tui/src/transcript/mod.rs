//! The transcript's pane.

mod menus;
mod places;
mod port;
mod rows;

use std::sync::Arc;
use std::sync::mpsc::Sender;

use regex::{Regex, RegexBuilder};
use tooltrail_core::Lang;
use tooltrail_core::view::{EntryId, Location};
use tooltrail_runtime::clock;
use tooltrail_service::{LoadedSession, SessionWatch, SharedSession};
use tooltrail_terminal::Line;
use tooltrail_terminal::folds::{FocusTarget, Fold, Heading, ViewState};
use tooltrail_terminal::theme::WARN;

use crate::keys::Action;
use crate::list::with_gutter;
use crate::wake::Wake;
use places::Place;
use port::Port;
pub use rows::Painted;
use rows::{Look, Row, Rows};

pub const BEAT: i64 = 250;
const PULSE: [&str; 4] = ["◇", "◈", "◆", "◈"];

pub struct Transcript {
    pub id: String,
    rows: Rows,
    port: Port,
    /// While the changes are listed, the transcript's own port.
    covered: Option<Port>,
    watch: SessionWatch,
    pattern: Option<Regex>,
    /// The place that was last jumped to.
    place: Option<Place>,
    /// The rows on screen in which something runs.
    running: Vec<usize>,
    /// The rows that were last on screen.
    shown: std::ops::Range<usize>,
    pub menus: menus::Menus,
}

impl Transcript {
    /// `seen` is how many of its blocks the reader has seen before.
    pub fn new(
        id: String,
        open: Arc<SharedSession>,
        lang: Lang,
        reader: ViewState,
        seen: Option<usize>,
        sender: &Sender<Wake>,
    ) -> Self {
        let tell = sender.clone();
        let watch = open.watch(Arc::new(move || _ = tell.send(Wake::Session)));
        let left_off = seen
            .filter(|&seen| seen > 0)
            .and_then(|seen| open.read(|tracked| tracked.viewer(lang).first_unseen(seen)));
        let mut rows = Rows::new(
            open,
            Look { lang, width: 0, expand: false, reader, left_off },
            sender.clone(),
        );
        rows.update(0);
        Self {
            id,
            rows,
            port: Port::at_end(),
            covered: None,
            watch,
            pattern: None,
            place: None,
            running: Vec::new(),
            shown: 0..0,
            menus: menus::Menus::default(),
        }
    }

    pub fn read<T>(&self, look: impl FnOnce(&LoadedSession) -> T) -> T {
        self.rows.open.read(look)
    }

    /// Takes what has changed in the session, and the pane's size.
    pub fn fit(&mut self, width: usize, height: usize) {
        match self.watch.take_change() {
            None => {}
            _ if self.covered.is_some() => self.rows.list_changes(),
            Some(touched) => self.rows.update(touched),
        }
        self.port.height = height.max(1);
        if std::mem::replace(&mut self.rows.look.width, width.saturating_sub(1).max(4))
            != self.rows.look.width
        {
            self.rows.forget(|_| true);
        }
        // The time that a call has taken is part of its card.
        if clock::now() / 1000 != self.rows.look.reader.now / 1000 {
            self.rows.forget(|row| self.running.contains(&row));
        }
    }

    pub fn lines(&mut self, has_focus: bool) -> Vec<Line> {
        let visible = self.port.visible(&mut self.rows);
        self.shown = visible
            .first()
            .zip(visible.last())
            .map_or(0..0, |(((first, _), _), ((last, _), _))| *first..last + 1);
        self.running =
            visible.iter().filter(|(_, line)| line.tags.pulses).map(|((row, _), _)| *row).collect();
        self.menus.note(visible.iter().map(|(_, line)| line));
        let beat = PULSE[(clock::now() / BEAT) as usize % PULSE.len()];
        let draw = |(_, mut line): (_, Line)| {
            if let Some(pattern) = &self.pattern {
                line = line.restyled(
                    pattern.find_iter(line.text()).map(|found| found.range()),
                    WARN.invert(),
                );
            }
            if line.tags.pulses {
                line.swap_mark(PULSE[1], beat);
            }
            with_gutter(
                &line,
                line.tags.stop.is_some_and(|heading| Some(heading.stop) == self.port.cursor),
                has_focus,
            )
        };
        visible.into_iter().map(draw).collect()
    }

    /// Starts what can wait until a frame is on screen. Returns whether anything there moves.
    pub fn after_frame(&mut self) -> bool {
        self.rows.colour(self.shown.clone().rev());
        !self.running.is_empty()
    }

    pub fn take_painted(&mut self, painted: Painted) {
        self.rows.take(painted);
    }

    /// How many of the session's blocks have been on screen, and how many it has.
    pub fn progress(&self) -> Option<(usize, usize)> {
        let blocks = self.read(LoadedSession::markable_blocks)?;
        let unseen = if let Some(Row::Entry(id)) = self.rows.all.get(self.shown.end) {
            id.block
        } else {
            blocks
        };
        (self.covered.is_none() && !self.shown.is_empty()).then_some((unseen, blocks))
    }

    pub fn heading(&mut self) -> Option<Heading> {
        self.port.heading(&mut self.rows).map(|(_, heading)| heading)
    }

    pub fn is_finding(&self) -> bool {
        self.pattern.is_some()
    }

    /// The input and the output of what the cursor is on.
    pub fn texts(&mut self) -> Option<[String; 2]> {
        let stop = self.heading()?.stop;
        self.read(|tracked| places::texts(tracked, stop))
            .ok()
            .filter(|texts| texts.iter().any(|text| !text.is_empty()))
    }

    pub fn click(&mut self, y: usize) {
        let visible = self.port.visible(&mut self.rows);
        if let Some((distance, heading)) = visible
            .iter()
            .take(y + 1)
            .rev()
            .enumerate()
            .find_map(|(distance, (_, line))| Some((distance, line.tags.stop?)))
        {
            self.port.cursor = Some(heading.stop);
            self.refold(|heading| {
                (distance == 0 || visible.get(y).is_some_and(|(_, line)| line.tags.is_clip))
                    .then_some(heading.next)
            });
        }
    }

    /// Changes how far the cursor's stop is unfolded. Returns whether that made a difference.
    fn refold(&mut self, wanted: impl Fn(Heading) -> Option<Fold>) -> bool {
        let Some((row, heading)) = self.port.heading(&mut self.rows) else { return false };
        let Some(fold) =
            wanted(heading).filter(|fold| heading.fold != Fold::Fixed && *fold != heading.fold)
        else {
            return false;
        };
        self.rows.look.reader.folds.insert(heading.stop, fold);
        self.rows.forget(|other| other == row);
        // What was just opened must not scroll away, but a little of it should be seen.
        self.port.is_following = false;
        let below = self
            .port
            .visible(&mut self.rows)
            .iter()
            .rev()
            .position(|(_, line)| line.tags.stop.is_some_and(|own| own.stop == heading.stop));
        let wanted = (self.rows.lines(row).len().min(self.port.height / 2))
            .saturating_sub(below.unwrap_or(usize::MAX));
        if fold != Fold::Closed && wanted > 0 {
            self.port.scroll(&mut self.rows, wanted as isize);
        }
        true
    }

    /// Does what concerns this pane alone. Returns whether the action had anything to act on.
    pub fn act(&mut self, action: Action) -> bool {
        let half = (self.port.height / 2).max(1) as isize;
        match action {
            Action::Move(step) => self.port.step(&mut self.rows, step),
            Action::Scroll(lines) => self.port.scroll(&mut self.rows, lines),
            Action::Half(step) => self.port.scroll(&mut self.rows, step * half),
            Action::End(1) => self.port.jump(&mut self.rows, (0, 0)),
            Action::End(_) => (self.port.is_following, self.port.cursor) = (true, None),
            Action::Toggle => return self.refold(|heading| Some(heading.next)),
            Action::Unfold(1) => {
                return self
                    .refold(|heading| Some(heading.next).filter(|next| *next != Fold::Closed));
            }
            Action::Unfold(_) => return self.refold(|_| Some(Fold::Closed)),
            Action::ExpandAll => self.expand_all(),
            Action::Changes => self.toggle_changes(),
            Action::Back if self.covered.is_some() => self.toggle_changes(),
            Action::Back => return self.pattern.take().is_some(),
            Action::LeftOff => {
                return self
                    .rows
                    .look
                    .left_off
                    .is_some_and(|id| self.go(id, FocusTarget::Entry(id), false));
            }
            _ => return false,
        }
        true
    }

    fn expand_all(&mut self) {
        let (first, is_following) = (
            self.port.heading(&mut self.rows).map_or(self.shown.start, |(row, _)| row),
            self.port.is_following,
        );
        self.rows.look.expand ^= true;
        self.rows.look.reader.folds.clear();
        self.rows.forget(|_| true);
        self.port.jump(&mut self.rows, (first, 0));
        self.port.is_following = is_following;
    }

    fn toggle_changes(&mut self) {
        let height = self.port.height;
        if let Some(port) = self.covered.take() {
            (self.port, self.rows.all) = (port, Vec::new());
            self.rows.update(0);
        } else {
            self.covered = Some(std::mem::take(&mut self.port));
            self.rows.list_changes();
        }
        self.port.height = height;
    }

    pub fn set_pattern(&mut self, text: &str) {
        self.pattern = RegexBuilder::new(&regex::escape(text))
            .case_insensitive(true)
            .build()
            .ok()
            .filter(|_| !text.is_empty());
    }

    /// Goes to the next match, failure or turn. Returns its number and how many there are, if there is any.
    pub fn next(&mut self, action: Action) -> Option<(usize, usize)> {
        if self.covered.is_some() {
            self.toggle_changes();
        }
        let (all, step) = self.read(|tracked| match (action, &self.pattern) {
            (Action::Failure(step), _) => (places::failures(tracked), step),
            (Action::Next(step), Some(pattern)) => (places::matches(tracked, pattern), step),
            (Action::Next(step), None) => (places::turns(tracked), step),
            _ => (Vec::new(), 0),
        });
        let is_turn = matches!(action, Action::Next(_)) && self.pattern.is_none();
        let current = all
            .iter()
            .position(|place| Some(*place) == self.place)
            .filter(|_| self.place_is_in_view());
        let top = match self.rows.all.get(self.shown.start) {
            Some(Row::Entry(id)) if !(self.port.is_following && step < 0) => id.block,
            _ => usize::MAX,
        };
        let ahead = all.partition_point(|place| place.top < top) as isize;
        let wanted = current
            .map_or(if step > 0 { ahead } else { ahead - 1 }, |current| current as isize + step);
        let index = if is_turn {
            wanted.clamp(0, all.len().checked_sub(1)? as isize)
        } else {
            wanted.checked_rem_euclid(all.len() as isize)?
        } as usize;
        self.reveal(all[index], !is_turn);
        Some((index + 1, all.len()))
    }

    fn place_is_in_view(&self) -> bool {
        let block = |row: usize| {
            if let Some(Row::Entry(id)) = self.rows.all.get(row) { id.block } else { usize::MAX }
        };
        self.place.is_some_and(|place| {
            (self.shown.start..self.shown.end).any(|row| block(row) <= place.top)
                && (self.shown.start..=self.shown.end).any(|row| block(row) > place.top)
        })
    }

    pub fn show(&mut self, spot: &Location, text: &str) {
        self.set_pattern(text);
        self.read(|tracked| Place::of(&tracked.viewer(self.rows.look.lang), spot))
            .into_iter()
            .for_each(|place| self.reveal(place, true));
    }

    /// Puts the cursor on a place, and if it `unfolds`, opens all on the way there.
    fn reveal(&mut self, place: Place, unfolds: bool) {
        let way = self.read(|tracked| tracked.viewer(Lang::En).way_to(place.thread, place.block));
        let Some((&(top, _), &(own, _))) = way.first().zip(way.last()) else { return };
        let (thought, inner) =
            (FocusTarget::Thinking(place.thread, place.block), place.call.map(FocusTarget::Call));
        if unfolds {
            let folds = &mut self.rows.look.reader.folds;
            folds.extend(
                way.iter()
                    .flat_map(|(entry, call)| {
                        [Some(FocusTarget::Entry(*entry)), call.map(FocusTarget::Call)]
                    })
                    .flatten()
                    .map(|stop| (stop, Fold::Open)),
            );
            let fold = if self.pattern.is_some() { Fold::Whole } else { Fold::Open };
            folds.extend(
                [Some(thought), inner.or(Some(FocusTarget::Entry(own)))]
                    .into_iter()
                    .flatten()
                    .map(|stop| (stop, fold)),
            );
        }
        self.place = Some(place);
        _ = [inner, Some(thought), Some(FocusTarget::Entry(own)), Some(FocusTarget::Entry(top))]
            .into_iter()
            .flatten()
            .any(|stop| self.go(top, stop, unfolds));
    }

    /// Goes to a stop in a row, and on to its first match if it `seeks`. Returns whether the stop is there.
    fn go(&mut self, entry: EntryId, stop: FocusTarget, seeks: bool) -> bool {
        let Some(row) = self.rows.position(entry) else { return false };
        self.rows.forget(|other| other == row);
        let lines = self.rows.lines(row);
        let Some(first) = lines
            .iter()
            .position(|line| line.tags.stop.is_some_and(|heading| heading.stop == stop))
        else {
            return false;
        };
        let found = self.pattern.as_ref().filter(|_| seeks).and_then(|pattern| {
            lines[first..].iter().position(|line| pattern.is_match(line.text()))
        });
        self.port.cursor = Some(stop);
        self.port.jump(
            &mut self.rows,
            (row, first + found.filter(|&found| found > self.port.height / 2).unwrap_or(0)),
        );
        self.shown = row..row + 1;
        true
    }
}
