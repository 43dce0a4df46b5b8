//! The task that fetches updates and passes them to the bridge's own thread.

use std::sync::Arc;

use tooltrail_runtime::{Signal, Task};

use crate::api::UpdatePoller;
use crate::chat::Chat;
use crate::events::{Event, EventSender};
use crate::restart::restarting_after_panic;

/// A long poll cannot be interrupted, so dropping the task does not wait for it.
pub fn start_polling(chat: Arc<Chat>, events: EventSender) -> Task {
    let task = Task::spawn("telegram poller", move |signal| {
        let mut poller = UpdatePoller::new(&chat.api, &chat.config);
        restarting_after_panic("polling Telegram", &chat.config, signal, || {
            poll_until_stopped(&mut poller, &events, signal);
        });
    });
    task.without_joining()
}

fn poll_until_stopped(poller: &mut UpdatePoller<'_>, events: &EventSender, signal: &Signal) {
    while !signal.is_stopped() {
        match poller.next_updates(signal) {
            Ok(updates) => {
                for update in updates {
                    events.send(Event::Update(Box::new(update)));
                }
            }
            Err(error) => {
                events.send(Event::Failed(error));
                return;
            }
        }
    }
}
