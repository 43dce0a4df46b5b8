//! The route for the history of a file that a session names.

use std::sync::Arc;

use axum::extract::Query;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use tooltrail_core::blame::BlameView;
use tooltrail_core::words::Words;

use super::overview::failure;
use super::request::{Failure, SessionRequest, blocking};
use crate::app::App;

pub fn routes() -> Router<Arc<App>> {
    Router::new().route("/sessions/{id}/file-history", get(file_history))
}

#[derive(Deserialize)]
struct Wanted {
    /// The file's whole path, as a call of the session has it.
    path: String,
}

async fn file_history(request: SessionRequest, Query(wanted): Query<Wanted>) -> impl IntoResponse {
    blocking(move || history_of(&request, &wanted.path).map(Json)).await
}

fn history_of(request: &SessionRequest, path: &str) -> Result<BlameView, Failure> {
    let history = request.views.file_history(path).map_err(failure)?;
    history.ok_or_else(|| (StatusCode::NOT_FOUND, Words::of(request.lang).say("blame.not-named")))
}
