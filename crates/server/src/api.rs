//! The routes under `/api`.

use std::sync::Arc;
use std::time::SystemTime;

use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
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

type Refusal = (StatusCode, String);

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

async fn in_session<T: IntoResponse + Send + 'static>(
    app: Arc<App>,
    id: String,
    work: impl FnOnce(&Arc<Open>) -> Result<T, Refusal> + Send + 'static,
) -> Response {
    blocking(move || {
        work(&app.hub.session(&id).map_err(|error| (StatusCode::NOT_FOUND, error.to_string()))?)
    })
    .await
}

/// Reads the session afresh. Its pages are told, and ask again.
fn reload(open: &Open, stale: Stale) -> Refusal {
    open.change(|tracked| tracked.reload().map_or(Progress::None, |()| Progress::Replaced));
    (StatusCode::CONFLICT, stale.to_string())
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

async fn updates(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(options): Query<Options>,
) -> Response {
    let lang = options.lang(&app);
    in_session(app, id, move |open| Ok(events::stream(open.clone(), lang).into_response())).await
}

async fn parts(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(options): Query<Options>,
    Json(keys): Json<Vec<String>>,
) -> Response {
    let lang = options.lang(&app);
    in_session(app, id, move |open| {
        open.read(|tracked| Page::new(tracked, lang).load(&keys))
            .map(Json)
            .map_err(|stale| reload(open, stale))
    })
    .await
}

async fn find(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(options): Query<Options>,
) -> Response {
    let lang = options.lang(&app);
    in_session(app, id, move |open| {
        Ok(Json(open.read(|tracked| Page::new(tracked, lang).find(&options.q))))
    })
    .await
}

async fn locate(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(options): Query<Options>,
) -> Response {
    let lang = options.lang(&app);
    in_session(app, id, move |open| {
        Ok(Json(open.read(|tracked| Page::new(tracked, lang).locate(&options.q))))
    })
    .await
}

async fn export(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(options): Query<Options>,
) -> Response {
    let (lang, format) = (options.lang(&app), options.format.unwrap_or(Format::Html));
    let home = options.mask.unwrap_or(true).then(|| etcetera::home_dir().unwrap_or_default());
    in_session(app, id, move |open| {
        let file = open
            .read(|tracked| export::export(tracked, format, lang, home.as_deref()))
            .map_err(|stale| reload(open, stale))?;
        // A header could not hold the report in every language, so it is the first line.
        Ok((
            [(CONTENT_TYPE, "application/octet-stream")],
            [vec![file.report + "\n"], file.pieces].concat().concat(),
        ))
    })
    .await
}

async fn answer(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    Query(options): Query<Options>,
    Json(given): Json<Answered>,
) -> Response {
    let words = Words::of(options.lang(&app));
    // Only the gallery has asks that can be answered.
    in_session(app, id, move |open| {
        gallery::answer(open, &given.call, given.answer)
            .map_err(|key| (StatusCode::CONFLICT, words.say(key)))
    })
    .await
}
