//! The page's `/api` for each token that reads.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use tooltrail_core::Lang;
use tooltrail_runtime::{Logged as _, Signal, Wakeup, lock};
use tooltrail_server::ReadersApi;

use crate::database::Change;
use crate::database::accounts::{self, Caller};
use crate::node::{MemberBackend, Node};

/// A token expires without any event.
const CHECK_TOKENS_EVERY: Duration = Duration::from_secs(10);
const KEPT_WHILE_UNUSED: Duration = Duration::from_secs(60);

/// Clones share the same pages.
#[derive(Clone)]
pub struct Pages {
    node: Arc<Node>,
    lang: Lang,
    /// By the token's id, each with the time of its last request.
    by_token: Arc<Mutex<HashMap<i64, (ReadersApi, Instant)>>>,
}

impl Pages {
    pub fn new(node: Arc<Node>, lang: Lang) -> Self {
        Self { node, lang, by_token: Arc::default() }
    }

    pub fn routes_for(&self, caller: &Caller) -> Router {
        let mut all = lock(&self.by_token);
        let (api, last_used) = all.entry(caller.token).or_insert_with(|| {
            let backend = Arc::new(MemberBackend::new(self.node.clone(), caller.clone()));
            (ReadersApi::new(backend, self.lang), Instant::now())
        });
        *last_used = Instant::now();
        api.routes()
    }

    pub fn open_streams(&self) -> usize {
        lock(&self.by_token).values().map(|(api, _)| api.open_streams()).sum()
    }

    /// A stream was checked only when it began. This ends those whose token no longer works, until
    /// `signal` is stopped.
    pub fn end_revoked(&self, signal: &Signal) {
        let wake = signal.waker();
        let _subscription = self.node.database.subscribe(move |change| {
            if matches!(change, Change::Tokens | Change::Anything) {
                wake();
            }
        });
        while signal.wait(CHECK_TOKENS_EVERY) != Wakeup::Stopped {
            let tokens: Vec<i64> = lock(&self.by_token).keys().copied().collect();
            let Some(valid) =
                accounts::valid_among(&self.node.database, &tokens).or_debug("check tokens")
            else {
                continue;
            };
            let is_over = |token: &i64, (api, last_used): &mut (ReadersApi, Instant)| {
                let is_unused = api.open_streams() == 0 && last_used.elapsed() > KEPT_WHILE_UNUSED;
                is_unused || (tokens.contains(token) && !valid.contains(token))
            };
            let over: Vec<_> = lock(&self.by_token).extract_if(is_over).collect();
            for (_, (api, _)) in over {
                api.end_streams();
            }
        }
    }
}
