//! Shows the hub that this machine is online, and carries out the orders of the sessions' owner.
//!
//! Invariant: the hub's word is not enough. An order is carried out only if this machine has opted in,
//! the order is from its own member, and the session is in a shared folder.

use std::sync::Arc;
use std::time::Duration;

use tooltrail_protocol::{Refusal, SessionKey};
use tooltrail_runtime::{Logged as _, Signal, Task, Wakeup, Workers};
use tooltrail_service::{Backend as _, LocalBackend};

use crate::client::Client;
use crate::membership::Membership;
use crate::messages::{Order, OrderOutcome, Poll};

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);
/// With this pause, a hub that answers each poll at once costs little.
const PAUSE_BETWEEN_POLLS: Duration = Duration::from_millis(100);
const ORDERS_AT_ONCE: usize = 4;
const MAX_QUEUED_ORDERS: usize = 16;
const ATTEMPTS_TO_REPORT: usize = 5;

/// The membership as it is at the moment. It is read again for each order.
pub type CurrentMembership = Arc<dyn Fn() -> Option<Membership> + Send + Sync>;

pub fn start(
    client: Client,
    poll: Poll,
    backend: Arc<LocalBackend>,
    membership: CurrentMembership,
) -> Task {
    let task = Task::supervise("hub orders", Signal::default(), move |signal| {
        let workers = Workers::new("hub order", ORDERS_AT_ONCE, MAX_QUEUED_ORDERS);
        loop {
            let orders = client.poll(&poll).or_debug("ask the hub for orders");
            let pause = if orders.is_some() { PAUSE_BETWEEN_POLLS } else { PAUSE_AFTER_FAILURE };
            for order in orders.into_iter().flatten() {
                let (client, backend, signal) = (client.clone(), backend.clone(), signal.clone());
                let membership = membership().filter(|current| current.hub == client.hub);
                let job = move || {
                    report(&client, order.id, carry_out(order, membership, &backend), &signal)
                };
                workers.submit(job).or_warn("carry out an order from the hub");
            }
            if signal.sleep(pause) == Wakeup::Stopped {
                return;
            }
        }
    });
    task.without_joining()
}

fn carry_out(order: Order, membership: Option<Membership>, backend: &LocalBackend) -> OrderOutcome {
    let membership = membership.filter(|it| it.answers).ok_or(Refusal::NotAccepted)?;
    let list = backend.sessions();
    let is_shared = list
        .get(&order.session)
        .is_some_and(|it| membership.share_of(it.transcript.cwd.as_deref()).is_some());
    if order.member != membership.member || !is_shared {
        tracing::warn!("refused an order from {} for the session {}", order.member, order.session);
        return Err(Refusal::NotOwner);
    }
    backend.send(&SessionKey::parse(&order.session), order.command)
}

fn report(client: &Client, order: i64, outcome: OrderOutcome, signal: &Signal) {
    for _ in 0..ATTEMPTS_TO_REPORT {
        let reported =
            client.report(order, outcome).or_warn("tell the hub what became of an order");
        if reported.is_some() || signal.sleep(PAUSE_AFTER_FAILURE) == Wakeup::Stopped {
            return;
        }
    }
}
