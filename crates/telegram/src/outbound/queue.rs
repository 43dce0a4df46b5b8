//! The jobs in the outbox, and which of them is next.

use std::collections::{HashSet, VecDeque};
use std::time::Instant;

use tooltrail_core::words::Words;

use super::message::{Origin, OutgoingMessage, Priority};
use crate::markup::{MAX_ENTITIES, MAX_UNITS};
use crate::messages;

#[derive(Clone)]
pub struct Job {
    id: u64,
    pub action: Action,
    pub message: OutgoingMessage,
    /// How often Telegram has refused it as a bad request.
    pub refusals: u32,
    /// It is not taken before this, and nor is what follows it from its session in its lane.
    pub earliest: Option<Instant>,
    /// True once an earlier message of its group has left.
    has_group_begun: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Send,
    Edit,
    ShowTyping,
}

/// The most urgent is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lane {
    Asks,
    EndsOfAsks,
    Responses,
    Messages,
    Typing,
    StatusEdits,
}

#[derive(Default)]
pub struct Queue {
    /// Oldest first.
    jobs: VecDeque<Job>,
    next_id: u64,
    /// The id of the job whose request is being made. That job must not be changed.
    taken: Option<u64>,
    pub has_unsaved_change: bool,
}

impl Job {
    pub fn lane(&self) -> Lane {
        match (self.action, self.message.priority) {
            (Action::ShowTyping, _) => Lane::Typing,
            (_, Priority::Ask) => Lane::Asks,
            (_, Priority::EndedAsk) => Lane::EndsOfAsks,
            (_, Priority::Response) => Lane::Responses,
            (Action::Send, _) => Lane::Messages,
            (Action::Edit, _) => Lane::StatusEdits,
        }
    }

    /// The next bridge makes its own messages for the asks that still wait and the turns still open.
    pub fn outlives_bridge(&self) -> bool {
        self.action == Action::Send
            && matches!(self.message.priority, Priority::Normal | Priority::Response)
    }

    pub fn is_in(&self, group: &str) -> bool {
        self.message.group.as_deref() == Some(group)
    }
}

impl Queue {
    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.jobs.iter()
    }

    pub fn push(&mut self, action: Action, message: OutgoingMessage, earliest: Option<Instant>) {
        let id = self.next_id;
        self.next_id += 1;
        let job = Job { id, action, message, refusals: 0, earliest, has_group_begun: false };
        self.has_unsaved_change |= job.outlives_bridge();
        self.jobs.push_back(job);
    }

    /// The newest job that `is_meant`, unless that one has been taken.
    pub fn last_untaken(&mut self, is_meant: impl Fn(&Job) -> bool) -> Option<&mut Job> {
        let taken = self.taken;
        self.jobs.iter_mut().rfind(|job| is_meant(job)).filter(|job| Some(job.id) != taken)
    }

    pub fn take_next(&mut self, now: Instant) -> Option<Job> {
        let mut held_up = HashSet::new();
        let mut earlier_keys = HashSet::new();
        let mut next: Option<&Job> = None;
        for job in &self.jobs {
            let line = (job.lane(), job.message.origin.as_ref().map(|origin| &origin.session));
            if job.earliest.is_some_and(|earliest| earliest > now) {
                held_up.insert(line);
            }
            // A message cannot be edited until it has been sent.
            let is_first_for_key =
                job.message.key.as_ref().is_none_or(|key| earlier_keys.insert(key));
            let is_ready = is_first_for_key && !held_up.contains(&line);
            if is_ready && next.is_none_or(|next| job.lane() < next.lane()) {
                next = Some(job);
            }
        }
        let next = next.cloned();
        self.taken = next.as_ref().map(|job| job.id);
        next
    }

    pub fn finish(&mut self, job: &Job) {
        self.taken = None;
        self.remove_where(|other| other.id == job.id);
        let Some(group) = &job.message.group else { return };
        for other in &mut self.jobs {
            other.has_group_begun |= other.is_in(group);
        }
    }

    pub fn put_back(&mut self, job: &Job) {
        self.taken = None;
        if let Some(queued) = self.jobs.iter_mut().find(|queued| queued.id == job.id) {
            queued.refusals = job.refusals;
            queued.earliest = job.earliest;
        }
    }

    pub fn withdraw(&mut self, group: &str) -> bool {
        let is_unsent = |job: &Job| {
            job.action == Action::Send && !job.has_group_begun && Some(job.id) != self.taken
        };
        let members: Vec<&Job> = self.jobs.iter().filter(|job| job.is_in(group)).collect();
        if members.is_empty() || !members.into_iter().all(is_unsent) {
            return false;
        }
        self.remove_group(group);
        true
    }

    pub fn remove_group(&mut self, group: &str) {
        self.remove_where(|job| job.is_in(group));
    }

    fn remove_where(&mut self, is_meant: impl Fn(&Job) -> bool) {
        self.has_unsaved_change |=
            self.jobs.iter().any(|job| is_meant(job) && job.outlives_bridge());
        self.jobs.retain(|job| !is_meant(job));
    }

    /// Returns false unless both messages are tool lines of one session, and fit in one message.
    pub fn join_to_last_tool_lines(&mut self, message: &OutgoingMessage) -> bool {
        let Some(last) = self.last_untaken(|job| job.lane() == Lane::Messages) else {
            return false;
        };
        let last = &mut last.message;
        let (Priority::ToolLines(earlier), Priority::ToolLines(added)) =
            (last.priority, message.priority)
        else {
            return false;
        };
        let fits = last.text.units() + message.text.units() < MAX_UNITS
            && last.text.entities() + message.text.entities() <= MAX_ENTITIES;
        if last.origin != message.origin || !fits {
            return false;
        }
        last.priority = Priority::ToolLines(earlier + added);
        last.text.push_line(&message.text);
        true
    }

    /// Replaces each session's tool lines by one note, which stands where the last of them stood.
    pub fn leave_out_tool_lines(&mut self, words: &Words) {
        for mut job in std::mem::take(&mut self.jobs) {
            if let Priority::ToolLines(lines) | Priority::LeftOutNote(lines) = job.message.priority
                && Some(job.id) != self.taken
            {
                let lines = lines + self.remove_note_about(&job.message.origin);
                job.message.text = messages::left_out(lines, words);
                job.message.priority = Priority::LeftOutNote(lines);
            }
            self.jobs.push_back(job);
        }
    }

    /// Returns the number of lines that the note stood for, or 0 if there was no note.
    fn remove_note_about(&mut self, origin: &Option<Origin>) -> usize {
        for (index, job) in self.jobs.iter().enumerate() {
            if let Priority::LeftOutNote(lines) = job.message.priority
                && job.message.origin == *origin
                && Some(job.id) != self.taken
            {
                self.jobs.remove(index);
                return lines;
            }
        }
        0
    }
}
