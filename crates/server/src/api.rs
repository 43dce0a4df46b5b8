//! The routes under `/api`.

use std::sync::Arc;
use std::time::SystemTime;

use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use tooltrail_core::ask::Answer;
use tooltrail_core::body::Stale;
use tooltrail_core::words::Words;
use tooltrail_core::{Lang, paths};
use tooltrail_engine::Progress;
use tooltrail_page::Page;
use tooltrail_page::export::{self, Format};
use tooltrail_page::wire::{Listed, Sessions};

use crate::hub::Open;
use crate::{App, events, gallery};

#[derive(Deserialize)]
struct Options {
    lang: Option<String>,
    limit: Option<usize>,
    /// The text to find, or the id of the call to locate.
    #[serde(default)]
    q: String,
    format: Option<Format>,
    mask: Option<bool>,
}

#[derive(Deserialize)]
struct Answered {
    call: String,
    answer: Answer,
}

impl Options {
    fn lang(&self, app: &App) -> Lang {
        self.lang.as_deref().map_or(app.lang, Lang::from_locale)
    }
}

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/sessions", get(sessions))
        .route("/sessions/{id}/events", get(updates))
        .route("/sessions/{id}/parts", post(parts))
        .route("/sessions/{id}/find", get(find))
        .route("/sessions/{id}/locate", get(locate))
        .route("/sessions/{id}/export", get(export))
        .route("/sessions/{id}/answer", post(answer))
}

/// Runs `work` where it may wait for the disk.
async fn blocking<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Response {
    tokio::task::spawn_blocking(work)
        .await
        .or(Err(StatusCode::INTERNAL_SERVER_ERROR))
        .into_response()
}

/// A request about one session, which has been opened.
struct About {
    open: Arc<Open>,
    lang: Lang,
    options: Options,
}

impl FromRequestParts<Arc<App>> for About {
    type Rejection = Response;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self, Response> {
        let (Path(id), Query(options)) =
            <(Path<String>, Query<Options>)>::from_request_parts(request, app).await?;
        let (lang, app) = (options.lang(app), app.clone());
        let opened = tokio::task::spawn_blocking(move || app.hub.session(&id)).await;
        let opened = opened.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())?;
        let open =
            opened.map_err(|error| (StatusCode::NOT_FOUND, error.to_string()).into_response())?;
        Ok(Self { open, lang, options })
    }
}

impl About {
    fn page<T>(&self, look: impl FnOnce(Page<'_>) -> T) -> T {
        self.open.read(|tracked| look(Page::new(tracked, self.lang)))
    }

    /// Reads the session afresh. Its pages are told, and ask again.
    fn reload(&self, stale: Stale) -> (StatusCode, String) {
        self.open
            .change(|tracked| tracked.reload().map_or(Progress::None, |()| Progress::Replaced));
        (StatusCode::CONFLICT, stale.to_string())
    }
}

async fn sessions(State(app): State<Arc<App>>, Query(options): Query<Options>) -> Response {
    blocking(move || {
        let (listed, initial) = app.hub.list(options.limit.unwrap_or(100), options.lang(&app));
        let row = |session: tooltrail_engine::Listed| Listed {
            id: session.id,
            agent: session.agent.name().to_owned(),
            title: session.title,
            folder: session.cwd.as_deref().map(|cwd| paths::name(cwd).to_owned()),
            cwd: session.cwd,
            updated: session
                .modified
                .duration_since(SystemTime::UNIX_EPOCH)
                .unwrap_or_default()
                .as_millis() as f64,
        };
        Json(Sessions { sessions: listed.into_iter().map(row).collect(), initial })
    })
    .await
}

async fn updates(about: About) -> impl IntoResponse {
    events::stream(about.open, about.lang)
}

async fn parts(about: About, Json(keys): Json<Vec<String>>) -> Response {
    blocking(move || {
        about.page(|page| page.load(&keys)).map(Json).map_err(|stale| about.reload(stale))
    })
    .await
}

async fn find(about: About) -> Response {
    blocking(move || Json(about.page(|page| page.find(&about.options.q)))).await
}

async fn locate(about: About) -> Response {
    blocking(move || Json(about.page(|page| page.locate(&about.options.q)))).await
}

async fn export(about: About) -> Response {
    let format = about.options.format.unwrap_or(Format::Html);
    let home = about.options.mask.unwrap_or(true).then(|| std::env::home_dir().unwrap_or_default());
    blocking(move || {
        let file =
            about.open.read(|tracked| export::export(tracked, format, about.lang, home.as_deref()));
        // A header could not hold the report in every language, so it is the first line.
        let body = file
            .map(|file| std::iter::once(file.report + "\n").chain(file.pieces).collect::<String>());
        body.map(|body| ([(CONTENT_TYPE, "application/octet-stream")], body))
            .map_err(|stale| about.reload(stale))
    })
    .await
}

/// Only the gallery has asks that can be answered.
async fn answer(about: About, Json(given): Json<Answered>) -> Response {
    let refusal = move |key: &str| (StatusCode::CONFLICT, Words::of(about.lang).say(key));
    blocking(move || gallery::answer(&about.open, &given.call, given.answer).map_err(refusal)).await
}
