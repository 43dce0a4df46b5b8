//! The backends that are merged, and the one that a session belongs to.

use std::sync::{Arc, Mutex};
use std::thread;

use tooltrail_protocol::SessionKey;
use tooltrail_runtime::{Listeners, Subscription, lock};

use super::list::MergedList;
use crate::backend::Backend;
use crate::error::Error;

pub struct Members {
    /// It is never empty.
    pub all: Vec<Arc<dyn Backend>>,
    /// This machine's backend, whether or not its sessions are listed.
    pub own: Arc<dyn Backend>,
    pub listeners: Arc<Listeners>,
    merged: Mutex<Arc<MergedList>>,
    _subscriptions: Vec<Subscription>,
}

impl Members {
    pub fn new(own: Arc<dyn Backend>, all: Vec<Arc<dyn Backend>>) -> Self {
        let listeners = Arc::new(Listeners::default());
        let mut _subscriptions = Vec::new();
        let others = all.iter().filter(|member| !Arc::ptr_eq(member, &own));
        for member in others.chain([&own]) {
            let listeners = listeners.clone();
            _subscriptions.push(member.subscribe(Arc::new(move || listeners.notify(()))));
        }
        Self { all, own, listeners, merged: Mutex::default(), _subscriptions }
    }

    pub fn merged(&self) -> Arc<MergedList> {
        let mut merged = lock(&self.merged);
        let sources: Vec<_> = self.all.iter().map(|member| member.sessions()).collect();
        if !merged.is_made_from(&sources) {
            *merged = Arc::new(merged.after(sources));
        }
        merged.clone()
    }

    /// A session that nobody lists may be one that this machine has not indexed yet, or a pipe.
    pub fn owner(&self, key: &SessionKey) -> &dyn Backend {
        &**self.merged().owner(&key.to_string()).map_or(&self.own, |member| &self.all[member])
    }

    /// Asks a session's owner. One that is not found may be on a machine that is still connecting.
    pub fn ask_owner<T>(
        &self,
        key: &SessionKey,
        ask: impl FnOnce(&dyn Backend) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let list = self.merged().list.clone();
        match (ask(self.owner(key)), list.absent.iter().find(|machine| machine.is_awaited())) {
            (Err(Error::NotFound(_)), Some(machine)) => Err(Error::Loading(machine.name.clone())),
            (answer, _) => answer,
        }
    }

    /// Asks all members at once. The answers are in their order.
    pub fn ask_all<T: Send>(&self, ask: impl Fn(&dyn Backend) -> T + Sync) -> Vec<T> {
        thread::scope(|scope| {
            let ask = &ask;
            let others: Vec<_> =
                self.all[1..].iter().map(|member| scope.spawn(move || ask(&**member))).collect();
            let mut answers = vec![ask(&*self.all[0])];
            for other in others {
                answers.push(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            answers
        })
    }
}
