//! The route for git's diff of a commit that a session made.

use std::sync::Arc;

use axum::extract::Query;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use tooltrail_page::wire::CommitFile;

use super::request::{SessionRequest, blocking, page_of};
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
    blocking(move || Json(files_of_commit(&request, &wanted.q))).await
}

fn files_of_commit(request: &SessionRequest, id: &str) -> Option<Vec<CommitFile>> {
    let commits = request.session.read(|session| session.viewer(request.lang).review().commits);
    let commit = commits.into_iter().find(|commit| commit.id.as_deref() == Some(id))?;
    let patch = request.app.backend.commit_patch(&commit.folder, id)?;
    Some(request.session.read(|session| page_of(session, request.lang).commit_files(&patch)))
}
