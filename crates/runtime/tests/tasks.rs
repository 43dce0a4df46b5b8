//! Tasks stop with their owners, outlive a panic, and queue only so much.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use tooltrail_runtime::{Listeners, Signal, Task, Wakeup, Workers};

const LONG: Duration = Duration::from_secs(600);

#[test]
fn dropping_a_task_stops_it_and_waits_for_it() {
    let (sender, ended) = mpsc::channel();
    drop(Task::spawn("test", move |signal| sender.send(signal.wait(LONG)).unwrap()));
    assert_eq!(ended.try_recv(), Ok(Wakeup::Stopped));
}

#[test]
fn a_supervised_task_is_started_again_after_a_panic() {
    let (sender, attempts) = mpsc::channel();
    let mut attempt = 0;
    let _task = Task::supervise("test", Signal::default(), move |_| {
        attempt += 1;
        sender.send(attempt).unwrap();
        assert!(attempt >= 3, "a fault");
    });
    assert_eq!(attempts.iter().collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn several_wakes_count_as_one_and_outlast_a_sleep() {
    let signal = Signal::default();
    signal.wake();
    signal.wake();
    assert_eq!(signal.sleep(Duration::ZERO), Wakeup::TimedOut);
    assert_eq!(signal.wait(LONG), Wakeup::Woken);
    assert_eq!(signal.wait(Duration::ZERO), Wakeup::TimedOut);
}

#[test]
fn workers_refuse_jobs_past_their_bound_and_go_on_after_a_panic() {
    let workers = Workers::new("test", 1, 2);
    let (started, has_started) = mpsc::channel();
    let (release, released) = mpsc::channel();
    let first = move || {
        started.send(()).unwrap();
        released.recv().unwrap()
    };
    workers.submit(first).unwrap();
    has_started.recv().unwrap();
    let (sender, done) = mpsc::channel();
    workers.submit(|| panic!("a fault")).unwrap();
    workers.submit(move || sender.send("last").unwrap()).unwrap();
    assert!(workers.submit(|| {}).is_err());
    release.send(()).unwrap();
    workers.wait_until_idle();
    assert_eq!(done.try_recv(), Ok("last"));
}

#[test]
fn a_dropped_subscription_is_told_nothing() {
    let listeners = Listeners::<usize>::default();
    let total = Arc::new(AtomicUsize::new(0));
    let counted = total.clone();
    let subscription = listeners.subscribe(move |more| {
        counted.fetch_add(more, Ordering::Relaxed);
    });
    listeners.notify(2);
    drop(subscription);
    listeners.notify(5);
    assert_eq!(total.load(Ordering::Relaxed), 2);
    assert!(listeners.is_empty());
}
