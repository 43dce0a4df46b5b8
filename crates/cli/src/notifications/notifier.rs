//! The task that watches the list of sessions, and runs the command.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tooltrail_core::Lang;
use tooltrail_core::notification::{Notification, NotificationTracker};
use tooltrail_core::words::Words;
use tooltrail_machine::{Environment, ProgramError, UserProgram};
use tooltrail_redact::RememberingMask;
use tooltrail_runtime::{Signal, Task, Wakeup, Workers, clock};
use tooltrail_service::{Backend, LocalBackend};

use super::claims::Claims;
use super::input;
use crate::machines::Backends;
use crate::output::visible;
use crate::settings::Settings;

const TIME_LIMIT: Duration = Duration::from_secs(30);
const MAX_RUNNING: usize = 4;
const MAX_QUEUED: usize = 64;

struct Notifier {
    backend: Arc<dyn Backend>,
    /// Failures are reported to it.
    own_backend: Arc<LocalBackend>,
    environment: Arc<Environment>,
    program: UserProgram,
    mask: RememberingMask,
    lang: Lang,
}

/// Returns `None` if the settings name no command.
pub fn start(
    backends: &Backends,
    settings: &Settings,
    environment: &Arc<Environment>,
    lang: Lang,
) -> Option<Task> {
    let notifier = Arc::new(Notifier {
        program: settings.notify.clone()?,
        backend: backends.all.clone(),
        own_backend: backends.own.clone(),
        environment: environment.clone(),
        mask: RememberingMask::default(),
        lang,
    });
    let mut tracker = NotificationTracker::new(clock::now());
    let began = Instant::now();
    Some(Task::supervise("notifier", Signal::default(), move |signal| {
        notifier.watch(&mut tracker, began, signal);
    }))
}

impl Notifier {
    fn watch(self: &Arc<Self>, tracker: &mut NotificationTracker, began: Instant, signal: &Signal) {
        let _subscription = self.backend.subscribe(signal.waker());
        let workers = Workers::new("notify command", MAX_RUNNING, MAX_QUEUED);
        let mut claims = Claims::new(&self.environment);
        let mut observed = Arc::default();
        if let Err(error) = self.program.find(&self.environment) {
            self.report_failure(&error.to_string());
        }
        loop {
            let list = self.backend.sessions();
            if !Arc::ptr_eq(&list, &observed) {
                tracker.observe(&list.sessions, clock::now(), began.elapsed());
                observed = list;
            }
            let settled = tracker.take_settled(began.elapsed());
            if !settled.is_empty() {
                for notification in claims.claim(settled, signal) {
                    let notifier = self.clone();
                    let signal = signal.clone();
                    if let Err(full) = workers.submit(move || notifier.tell(&notification, &signal))
                    {
                        self.report_failure(&full.to_string());
                    }
                }
            }
            let timeout = tracker.next_due(began.elapsed()).unwrap_or(Duration::MAX);
            if signal.wait(timeout) == Wakeup::Stopped {
                return;
            }
        }
    }

    fn tell(&self, notification: &Notification, signal: &Signal) {
        let input = input::of(notification, &self.mask, Words::of(self.lang));
        match self.program.run(&self.environment, input, TIME_LIMIT, signal) {
            Ok(()) => self.own_backend.report_trouble("notify", None),
            Err(error @ ProgramError::Stopped) => tracing::info!("the notify command: {error}"),
            Err(error) => self.report_failure(&error.to_string()),
        }
    }

    /// The trouble is shown until the command next succeeds.
    fn report_failure(&self, cause: &str) {
        let cause = visible(cause);
        tracing::warn!("the notify command failed: {cause}");
        let trouble = Words::of(self.lang).named("notification.trouble", &cause);
        self.own_backend.report_trouble("notify", Some(trouble));
    }
}
