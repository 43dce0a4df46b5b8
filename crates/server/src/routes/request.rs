//! What the handlers have in common.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Query};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tooltrail_core::Lang;
use tooltrail_protocol::SessionKey;
use tooltrail_runtime::Logged as _;
use tooltrail_service::{Error, SessionViews};

use super::id_prefix;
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

#[derive(Deserialize)]
struct SessionOptions {
    lang: Option<String>,
    /// True if the path may have only the start of the session's id.
    #[serde(default)]
    prefix: bool,
}

/// A request about the session in its path, which has been opened.
pub struct SessionRequest {
    pub app: Arc<App>,
    pub key: SessionKey,
    pub views: Box<dyn SessionViews>,
    pub lang: Lang,
    /// True if the path had only the start of the session's id.
    pub is_by_prefix: bool,
}

impl FromRequestParts<Arc<App>> for SessionRequest {
    type Rejection = Response;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self, Response> {
        let (Path(id), Query(options)) =
            <(Path<String>, Query<SessionOptions>)>::from_request_parts(request, app).await?;
        let lang = app.lang_of(options.lang.as_deref());
        let mut opened = Self::open(app, SessionKey::parse(&id), lang).await;
        if opened.is_err() && options.prefix {
            let found = id_prefix::resolve(app, &id, lang).await.map_err(Failure::into_response)?;
            if let Some(key) = found {
                let by_whole_id = Self::open(app, key, lang).await;
                opened = by_whole_id.map(|request| Self { is_by_prefix: true, ..request });
            }
        }
        opened.map_err(Failure::into_response)
    }
}

impl SessionRequest {
    async fn open(app: &Arc<App>, key: SessionKey, lang: Lang) -> Result<Self, Failure> {
        let app = app.clone();
        let opened = blocking(move || {
            let views = app.backend_of(&key).views(&key, lang);
            let views = views.map_err(|error| failure_with(StatusCode::NOT_FOUND, &error))?;
            Ok(Self { app, key, views, lang, is_by_prefix: false })
        });
        opened.await.map_err(|status| (status, String::new()))?
    }
}

/// `status` is that of any error which is not about the connection to another machine.
pub fn failure_with(status: StatusCode, error: &Error) -> Failure {
    let is_passing = error.is_about_connection();
    (if is_passing { StatusCode::SERVICE_UNAVAILABLE } else { status }, error.to_string())
}
