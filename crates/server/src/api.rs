//! The routes about one session.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use tooltrail_core::Lang;
use tooltrail_core::body::Stale;
use tooltrail_core::view::Location;
use tooltrail_engine::{Open, Progress, places};
use tooltrail_page::export::{self, Format};
use tooltrail_page::{Key, Page};

use crate::{App, events};

#[derive(Deserialize)]
struct Options {
    lang: Option<String>,
    /// The message to locate.
    at: Option<String>,
    /// The text to find, or the id of the call to locate.
    #[serde(default)]
    q: String,
    format: Option<Format>,
    mask: Option<bool>,
}

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/sessions/{id}/events", get(updates))
        .route("/sessions/{id}/parts", post(parts))
        .route("/sessions/{id}/find", get(find))
        .route("/sessions/{id}/locate", get(locate))
        .route("/sessions/{id}/mark", get(left_off).post(mark))
        .route("/sessions/{id}/export", get(export))
}

/// Runs `work` where it may wait for the disk.
pub async fn blocking<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Response {
    tokio::task::spawn_blocking(work)
        .await
        .or(Err(StatusCode::INTERNAL_SERVER_ERROR))
        .into_response()
}

/// A request about one session, which has been opened.
pub struct About {
    pub open: Arc<Open>,
    pub lang: Lang,
    options: Options,
}

impl FromRequestParts<Arc<App>> for About {
    type Rejection = Response;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Result<Self, Response> {
        let (Path(id), Query(options)) =
            <(Path<String>, Query<Options>)>::from_request_parts(request, app).await?;
        let (lang, app) = (app.lang_of(options.lang.as_deref()), app.clone());
        let opened = tokio::task::spawn_blocking(move || app.session(&id)).await;
        let opened = opened.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())?;
        let open =
            opened.map_err(|error| (StatusCode::NOT_FOUND, error.to_string()).into_response())?;
        Ok(Self { open, lang, options })
    }
}

impl About {
    fn page<T>(&self, look: impl FnOnce(Page<'_>) -> T) -> T {
        self.open.read(|tracked| look(Page::new(tracked.viewer(self.lang), tracked.store())))
    }

    /// Reads the session afresh. Its pages are told, and ask again.
    fn reload(&self, stale: Stale) -> (StatusCode, String) {
        self.open
            .change(|tracked| tracked.reload().map_or(Progress::None, |()| Progress::Replaced));
        (StatusCode::CONFLICT, stale.to_string())
    }
}

async fn updates(about: About) -> impl IntoResponse {
    events::of_session(about.open, about.lang)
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
    let Options { q, at, .. } = &about.options;
    let spot = at.as_deref().map_or_else(|| Some(Location::Call(q.clone())), Location::parse_block);
    blocking(move || Json(about.page(|page| page.locate(&spot?)))).await
}

/// The row at which the reader left off, if more has come since.
async fn left_off(State(app): State<Arc<App>>, Path(id): Path<String>, about: About) -> Response {
    blocking(move || {
        let mark =
            app.hub.overview.choices().ok().and_then(|choices| choices.read.get(&id).copied());
        let seen = mark.map(|mark| mark.blocks).filter(|&seen| seen > 0);
        Json(about.open.read(|tracked| {
            Some(Key::Entry(tracked.viewer(about.lang).first_unseen(seen?)?).to_string())
        }))
    })
    .await
}

/// Notes that all before a row has been on screen, or with none, the whole session.
async fn mark(
    State(app): State<Arc<App>>,
    Path(id): Path<String>,
    about: About,
    Json(unseen): Json<Option<String>>,
) -> Response {
    blocking(move || {
        let blocks = about.open.read(|tracked| {
            (!tracked.is_pipe()).then(|| tracked.session().log(0).threads[0].blocks.len())
        });
        let seen = match unseen.as_deref().and_then(Key::parse) {
            Some(Key::Entry(entry)) => entry.block,
            _ => usize::MAX,
        };
        // Reading goes on whether or not the mark can be kept.
        blocks.inspect(|&blocks| _ = app.hub.overview.mark(&id, seen, blocks));
    })
    .await
}

async fn export(about: About) -> Response {
    let format = about.options.format.unwrap_or(Format::Html);
    let home = about.options.mask.unwrap_or(true).then(places::home);
    blocking(move || {
        let file = about.open.read(|tracked| {
            let lang = about.lang;
            let masked = match home {
                Some(home) => {
                    let folders =
                        tracked.session().logs().filter_map(|(_, log)| log.facts.cwd.as_deref());
                    let mask = tooltrail_engine::Mask::new(&home.to_string_lossy(), folders);
                    Some((tracked.masked(&mask)?, mask))
                }
                None => None,
            };
            let shown = masked.as_ref().map_or(tracked, |(copy, _)| copy);
            let page = Page::new(shown.viewer(lang), shown.store());
            let pieces = export::write(page, format, lang)?;
            let report = masked
                .as_ref()
                .map(|(_, mask)| {
                    export::masking_report(page, format, mask.secrets(), mask.hid_home())
                })
                .unwrap_or_default();
            Ok((report, pieces))
        });
        // A header could not hold the report in every language, so it is the first line.
        let body = file.map(|(report, pieces)| {
            std::iter::once(report + "\n").chain(pieces).collect::<String>()
        });
        body.map(|body| ([(CONTENT_TYPE, "application/octet-stream")], body))
            .map_err(|stale| about.reload(stale))
    })
    .await
}
