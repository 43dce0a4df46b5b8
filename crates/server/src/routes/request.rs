//! What the handlers have in common.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Query};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tooltrail_core::Lang;
use tooltrail_page::Page;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::Logged as _;
use tooltrail_service::{LoadedSession, SharedSession};

use crate::app::App;

/// A status, and a sentence for the user.
pub type Failure = (StatusCode, String);

/// Runs `work` on a thread where it may wait for the disk.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, StatusCode> {
    let result = tokio::task::spawn_blocking(work).await;
    result.or_warn("handle a request").ok_or(StatusCode::INTERNAL_SERVER_ERROR)
}

#[derive(Deserialize)]
pub struct Language {
    pub lang: Option<String>,
}

/// A request about the session in its path, which has been opened.
pub struct SessionRequest {
    pub app: Arc<App>,
    pub key: SessionKey,
    pub session: Arc<SharedSession>,
    pub lang: Lang,
}

impl FromRequestParts<Arc<App>> for SessionRequest {
    type Rejection = Response;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self, Response> {
        let (Path(key), Query(language)) =
            <(Path<String>, Query<Language>)>::from_request_parts(request, app).await?;
        let app = app.clone();
        let opened = blocking(move || {
            let key = SessionKey::parse(&key);
            let session =
                app.open(&key).map_err(|error| (StatusCode::NOT_FOUND, error.to_string()))?;
            Ok::<Self, Failure>(Self {
                lang: app.lang_of(language.lang.as_deref()),
                app,
                key,
                session,
            })
        });
        opened.await.map_err(StatusCode::into_response)?.map_err(Failure::into_response)
    }
}

pub fn page_of(session: &LoadedSession, lang: Lang) -> Page<'_> {
    Page::new(session.viewer(lang), session.bodies())
}
