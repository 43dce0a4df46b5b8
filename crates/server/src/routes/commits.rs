//! The route for git's diff of a commit that a session made.

use std::sync::Arc;

use axum::extract::Query;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;

use super::request::{SessionRequest, blocking};
use super::session::failure;
use crate::app::App;

pub fn routes() -> Router<Arc<App>> {
    Router::new().route("/sessions/{id}/commit", get(commit))
}

#[derive(Deserialize)]
struct Wanted {
    /// The commit's id, as the session's review has it.
    q: String,
}

/// The answer is `null` if the session made no such commit, or if git cannot show it.
async fn commit(request: SessionRequest, Query(wanted): Query<Wanted>) -> impl IntoResponse {
    blocking(move || request.views.commit_files(&wanted.q).map(Json).map_err(failure)).await
}
