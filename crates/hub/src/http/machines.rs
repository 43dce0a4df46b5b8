//! The routes by which machines send sessions and take orders.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use axum::body::{Body, to_bytes};
use axum::extract::{Path, State};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use tokio::sync::Notify;
use tooltrail_link::Payload;
use tooltrail_sharing::messages::{
    HubCopy, Inventory, MAX_PUSH_BYTES, Order, OrderOutcome, Poll, Push, Withdrawal, Withdrawn,
};

use super::app::App;
use super::authentication::require_member;
use super::responses::blocking;
use crate::database::accounts::Caller;
use crate::database::{Change, deleting, orders, pushing};
use crate::error::Error;

/// A proxy gives a request about a minute.
const LONGEST_POLL: Duration = Duration::from_secs(20);

type Shared = State<Arc<App>>;
type Who = Extension<Caller>;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/hub/sessions", get(inventory))
        .route("/api/hub/sessions/{id}", get(copy).post(push).delete(delete))
        .route("/api/hub/withdraw", post(withdraw))
        .route("/api/hub/poll", post(poll))
        .route("/api/hub/orders/{id}", post(finish_order))
}

async fn inventory(State(app): Shared, Extension(caller): Who) -> Result<Json<Inventory>, Error> {
    blocking(move || pushing::inventory(&app.node.database, &caller)).await.map(Json)
}

async fn copy(
    State(app): Shared,
    Extension(caller): Who,
    Path(id): Path<String>,
) -> Result<Json<HubCopy>, Error> {
    blocking(move || pushing::copy_of(&app.node.database, &caller, &id)).await.map(Json)
}

async fn push(
    State(app): Shared,
    Extension(caller): Who,
    Path(id): Path<String>,
    body: Body,
) -> Result<Json<()>, Error> {
    let too_large = || Error::TooLarge(format!("A push may have {} MB", MAX_PUSH_BYTES >> 20));
    // The body is read first, since a client that is still sending would not get the refusal.
    let packed = to_bytes(body, MAX_PUSH_BYTES).await.map_err(|_cause| too_large())?;
    app.rates.check(caller.token, Instant::now())?;
    let _turn = app.pushing.acquire().await;
    let app = app.clone();
    let stored = blocking(move || {
        let began = Instant::now();
        let payload = Payload::unpack_up_to(MAX_PUSH_BYTES as u64, &packed);
        app.rates.count(caller.token, payload.as_ref().map_or(packed.len(), Payload::size), began);
        let payload = payload.map_err(|cause| {
            Error::Invalid(format!(
                "The push is {cause}. It may have {} MB when it is decompressed",
                MAX_PUSH_BYTES >> 20
            ))
        })?;
        let push: Push = payload.parse().map_err(|cause| {
            Error::Invalid(format!(
                "The hub cannot read the push ({cause}). Upgrade tooltrail on the hub"
            ))
        })?;
        let node = &app.node;
        pushing::apply(
            &node.database,
            &caller,
            &id,
            &push,
            payload.attachment(),
            node.oldest_kept(),
        )?;
        app.counts.pushes.fetch_add(1, Ordering::Relaxed);
        app.counts.pushed_bytes.fetch_add(payload.size() as u64, Ordering::Relaxed);
        app.counts.push_micros.fetch_add(began.elapsed().as_micros() as u64, Ordering::Relaxed);
        Ok(())
    });
    stored.await.map(Json)
}

async fn delete(
    State(app): Shared,
    Extension(caller): Who,
    Path(id): Path<String>,
) -> Result<Json<()>, Error> {
    require_member(&caller)?;
    blocking(move || deleting::delete_session(&app.node.database, &caller, &id)).await.map(Json)
}

async fn withdraw(
    State(app): Shared,
    Extension(caller): Who,
    Json(what): Json<Withdrawal>,
) -> Result<Json<Withdrawn>, Error> {
    require_member(&caller)?;
    let sessions = blocking(move || deleting::withdraw(&app.node.database, &caller, &what)).await?;
    Ok(Json(Withdrawn { sessions }))
}

/// It holds no thread and no connection to the database while it waits.
async fn poll(
    State(app): Shared,
    Extension(caller): Who,
    Json(poll): Json<Poll>,
) -> Result<Json<Vec<Order>>, Error> {
    let has_order = Arc::new(Notify::new());
    let (told, own_change) = (has_order.clone(), Change::Order(poll.machine.clone()));
    let _subscription = app.node.database.subscribe(move |change| {
        if change == own_change || change == Change::Anything {
            told.notify_one();
        }
    });
    let (database, machine) = (app.node.database.clone(), poll.machine.clone());
    let first_caller = caller.clone();
    let waiting = blocking(move || {
        orders::note_online(&database, &first_caller, &poll)?;
        orders::take(&database, &first_caller, &poll.machine)
    });
    let waiting = waiting.await?;
    if !waiting.is_empty()
        || tokio::time::timeout(LONGEST_POLL, has_order.notified()).await.is_err()
    {
        return Ok(Json(waiting));
    }
    blocking(move || orders::take(&app.node.database, &caller, &machine)).await.map(Json)
}

async fn finish_order(
    State(app): Shared,
    Extension(caller): Who,
    Path(id): Path<i64>,
    Json(outcome): Json<OrderOutcome>,
) -> Result<Json<()>, Error> {
    blocking(move || orders::finish(&app.node.database, &caller, id, outcome)).await.map(Json)
}
