//! Tells whoever has subscribed that something has changed.

use std::sync::{Arc, Mutex, Weak};

use crate::locks::lock;

/// A function that is called when something has changed. It must return at once, so it should
/// only wake the thread that does the work.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

type Callback<T> = dyn Fn(T) + Send + Sync;

/// The subscribers to one kind of change. `T` is what they are told about it.
pub struct Listeners<T = ()>(Mutex<Vec<Weak<Callback<T>>>>);

/// Dropping this ends the subscription.
#[must_use]
pub struct Subscription {
    _callback: Box<dyn Send + Sync>,
}

impl<T> Default for Listeners<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone + 'static> Listeners<T> {
    pub fn subscribe(&self, callback: impl Fn(T) + Send + Sync + 'static) -> Subscription {
        let callback: Arc<Callback<T>> = Arc::new(callback);
        let mut all = lock(&self.0);
        all.retain(|earlier| earlier.strong_count() > 0);
        all.push(Arc::downgrade(&callback));
        Subscription { _callback: Box::new(callback) }
    }

    pub fn notify(&self, change: T) {
        // The lock is released first, so that a callback may subscribe or notify.
        let callbacks: Vec<_> = lock(&self.0).iter().filter_map(Weak::upgrade).collect();
        for callback in callbacks {
            callback(change.clone());
        }
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.0).iter().all(|callback| callback.strong_count() == 0)
    }
}

impl Listeners {
    pub fn subscribe_waker(&self, waker: Waker) -> Subscription {
        self.subscribe(move |()| waker())
    }
}
