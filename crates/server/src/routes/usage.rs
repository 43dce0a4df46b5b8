//! The routes for the usage of all sessions, and for that of one.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use tooltrail_core::view::usage::UsageQuery;
use tooltrail_core::words::Words;
use tooltrail_service::Error;

use super::request::{Failure, Language, SessionRequest, blocking, failure_with};
use crate::app::App;

pub fn routes() -> Router<Arc<App>> {
    Router::new().route("/usage", get(report)).route("/sessions/{id}/usage", get(of_session))
}

#[derive(Deserialize)]
struct Zone {
    #[serde(default)]
    timezone: String,
}

fn bad_request(error: Error) -> Failure {
    failure_with(StatusCode::BAD_REQUEST, &error)
}

async fn report(
    State(app): State<Arc<App>>,
    Query(query): Query<UsageQuery>,
    Query(language): Query<Language>,
) -> impl IntoResponse {
    let words = Words::of(app.lang_of(language.lang.as_deref()));
    blocking(move || {
        let report = app.backend.usage(&query).map_err(bad_request)?;
        Ok::<_, Failure>(Json(report.view(app.backend.home(), words)))
    })
    .await
}

async fn of_session(request: SessionRequest, Query(zone): Query<Zone>) -> impl IntoResponse {
    blocking(move || request.views.usage(&zone.timezone).map(Json).map_err(bad_request)).await
}
