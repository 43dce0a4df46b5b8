//! Work that may wait, and so is kept off the thread that serves all connections.

use std::sync::Arc;

use axum::http::StatusCode;
use tooltrail_runtime::Logged as _;
use tooltrail_service::SessionList;

use crate::app::App;

/// Runs `work` on a thread where it may wait for the disk.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, StatusCode> {
    let result = tokio::task::spawn_blocking(work).await;
    result.or_warn("handle a request").ok_or(StatusCode::INTERNAL_SERVER_ERROR)
}

/// A list has the reader's names for sessions, which may have to be read first.
pub async fn current_list(app: &Arc<App>) -> Arc<SessionList> {
    let backend = app.backend.clone();
    blocking(move || backend.sessions()).await.unwrap_or_default()
}
