//! The routes by which the archive is offered, and the offer is answered.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use tooltrail_core::words::Words;
use tooltrail_runtime::Logged as _;

use super::request::{Language, blocking, failure_with};
use crate::app::App;

pub fn routes() -> Router<Arc<App>> {
    Router::new().route("/archive/offer", get(offer).post(answer))
}

/// Nothing is offered if the archive's settings cannot be read. `doctor` explains why.
async fn offer(State(app): State<Arc<App>>, Query(query): Query<Language>) -> impl IntoResponse {
    let lang = app.lang_of(query.lang.as_deref());
    blocking(move || {
        let expiry = app.backend.archive_offer().or_debug("offer the archive").flatten();
        Json(expiry.map(|expiry| expiry.offer(Words::of(lang))))
    })
    .await
}

#[derive(Deserialize)]
struct Answer {
    accept: bool,
}

async fn answer(State(app): State<Arc<App>>, Json(answer): Json<Answer>) -> impl IntoResponse {
    blocking(move || {
        let answered = app.backend.answer_archive_offer(answer.accept);
        answered.map_err(|error| failure_with(StatusCode::CONFLICT, &error))
    })
    .await
}
