//! Sends what is in the outbox, and decides when what has failed is tried again.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_runtime::{Signal, Task, Wakeup};

use crate::api::{ApiError, Backoff};
use crate::chat::Chat;
use crate::events::{Event, EventSender};
use crate::outbound::message::{OutgoingMessage, Priority};
use crate::outbound::queue::{Action, Job};
use crate::requester::{Requester, SendError};
use crate::restart::restarting_after_panic;

const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 3600);
/// A request that Telegram refuses as bad is made again after each of these, and is then given up.
const DELAYS_AFTER_REFUSAL: [Duration; 5] = [
    Duration::from_secs(1),
    Duration::from_secs(2),
    Duration::from_secs(5),
    Duration::from_secs(15),
    Duration::from_secs(30),
];
/// While all the jobs in the outbox are held back, it is looked at this often.
const LOOK_FOR_DUE_JOBS_EVERY: Duration = Duration::from_millis(100);

pub struct SendWorker {
    chat: Arc<Chat>,
    events: EventSender,
    signal: Signal,
    requester: Requester,
    /// It is `Some` while a trouble is reported that the next success ends.
    backoff: Option<Backoff>,
}

impl SendWorker {
    /// A request cannot be interrupted, so dropping the task does not wait for it. After a failure,
    /// it makes a request at once, to learn whether the cause has been mended.
    pub fn start(chat: Arc<Chat>, events: EventSender, is_after_failure: bool) -> Task {
        if is_after_failure {
            chat.outbox.show_typing(OutgoingMessage::default());
        }
        let signal = chat.outbox.signal.clone();
        let mut worker = Self {
            chat: chat.clone(),
            requester: Requester::new(chat.clone(), events.clone()),
            events,
            signal: signal.clone(),
            backoff: is_after_failure.then(Backoff::default),
        };
        let task = Task::supervise("telegram sender", signal, move |signal| {
            restarting_after_panic("sending to Telegram", &chat.config, signal, || worker.run());
        });
        task.without_joining()
    }

    fn run(&mut self) {
        // A job is taken as late as possible, so that more tool lines can join it meanwhile.
        while self.requester.wait_for_turn() != Wakeup::Stopped {
            let Some(job) = self.chat.outbox.take_next(Instant::now()) else {
                let is_idle = self.chat.outbox.is_empty();
                self.signal.wait(if is_idle { Duration::MAX } else { LOOK_FOR_DUE_JOBS_EVERY });
                continue;
            };
            let outcome = self.requester.carry_out(&job);
            if std::mem::take(&mut self.requester.has_succeeded) && self.backoff.take().is_some() {
                self.chat.config.report_recovery();
            }
            match outcome {
                Ok(()) => self.chat.outbox.finish(&job),
                Err(SendError::Stopped) => return,
                Err(SendError::Refused(error)) => {
                    if let Some(fatal) = error.fatal() {
                        self.events.send(Event::Failed(fatal));
                        return;
                    }
                    self.handle_failure(job, &error);
                }
            }
            // The chat's state and queue may need saving, and a full outbox now has room.
            self.events.wake_bridge();
        }
    }

    fn handle_failure(&mut self, mut job: Job, error: &ApiError) {
        let backoff = self.backoff.get_or_insert_default();
        if !error.is_about_the_request() {
            // No other request would fare better, so all of them wait.
            self.requester.pause(backoff.delay_after(error).min(LONGEST_PAUSE));
        } else if let Some(delay) = delay_before_retry(&job, error) {
            job.refusals += 1;
            job.earliest = Some(Instant::now() + delay);
        } else {
            self.give_up(&job, error);
            return;
        }
        self.chat.config.report_trouble(format!("a message waits to be sent: {error}"));
        self.chat.outbox.put_back(&job);
    }

    /// The chat is told of a session's message that it will not get.
    fn give_up(&mut self, job: &Job, error: &ApiError) {
        // No later success makes up for this, so it stays reported.
        self.backoff = None;
        self.chat.config.report_trouble(format!("a message was not sent: {error}"));
        self.chat.outbox.give_up(job);
        let message = &job.message;
        match (job.action, message.priority, &message.group, &message.origin) {
            (Action::Send, Priority::Ask, Some(group), _) => {
                self.events.send(Event::AskRefused { group: group.clone() });
            }
            (Action::Send, Priority::Normal, _, Some(origin)) => {
                self.chat.say(&self.chat.words.named("chat.not-sent", &origin.name), None);
            }
            (Action::Edit, ..) => self.requester.stop_editing(message),
            (Action::Send | Action::ShowTyping, ..) => {}
        }
    }
}

/// Returns `None` if a job that was refused as a bad request is not worth another try.
fn delay_before_retry(job: &Job, error: &ApiError) -> Option<Duration> {
    let is_message_gone = error.is_bad_request_about("message to edit not found")
        || error.is_bad_request_about("message can't be edited");
    if is_message_gone || job.action == Action::ShowTyping {
        return None;
    }
    DELAYS_AFTER_REFUSAL.get(job.refusals as usize).copied()
}
