//! The routes about all sessions: the sidebar, the list and search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::sse::Event;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use tooltrail_core::sidebar::preferences::PreferenceChange;
use tooltrail_engine::{Activity, Error};
use tooltrail_page::wire::{Latest, Sessions, SidebarState};
use tooltrail_page::{Page, results};

use crate::api::blocking;
use crate::{App, events};

/// Changes that come faster than this are sent together.
const PACE: Duration = Duration::from_millis(60);
/// The clock, git and other processes change the sidebar without telling.
const LOOK_AGAIN: Duration = Duration::from_secs(2);
const LIMIT: usize = 100;

#[derive(Clone, Deserialize)]
struct Options {
    lang: Option<String>,
    limit: Option<usize>,
    #[serde(default)]
    filter: String,
    #[serde(default)]
    viewed: String,
    workspace: Option<String>,
}

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/sidebar", get(sidebar).post(choose))
        .route("/sessions", get(sessions))
        .route("/search", get(search))
        .route("/activity", get(activity))
}

async fn sidebar(State(app): State<Arc<App>>, Query(options): Query<Options>) -> impl IntoResponse {
    on_change(app, LOOK_AGAIN, move |app| glance(app, &options))
}

async fn activity(
    State(app): State<Arc<App>>,
    Query(options): Query<Options>,
) -> impl IntoResponse {
    let (mut feed, lang) = (Activity::default(), app.lang_of(options.lang.as_deref()));
    on_change(app, Activity::<()>::PACE, move |app| {
        let all = feed.latest(&app.hub, lang, |tracked| {
            Page::new(tracked.viewer(lang), tracked.store()).newest()
        });
        all.into_iter().map(|(session, entry)| Latest { session, entry }).collect::<Vec<_>>()
    })
}

/// Sends what `look` gives whenever that differs. It looks at each change to the overview, and at least `every` so often.
fn on_change<T: Serialize>(
    shared: Arc<App>,
    every: Duration,
    mut look: impl FnMut(&App) -> T + Send + 'static,
) -> impl IntoResponse {
    events::stream(move |sender| async move {
        let (mut changes, mut sent) = (shared.hub.changes.clone(), String::new());
        loop {
            changes.mark_unchanged();
            let app = shared.clone();
            let mut json;
            (json, look) = tokio::task::spawn_blocking(move || {
                (serde_json::to_string(&look(&app)).ok(), look)
            })
            .await
            .ok()?;
            if let Some(json) = json.take_if(|json| *json != sent) {
                sender.send(Ok(Event::default().data(&json))).await.ok()?;
                sent = json;
                tokio::time::sleep(PACE).await;
            }
            tokio::select! {
                _ = tokio::time::timeout(every, changes.changed()) => {}
                () = sender.closed() => return None,
            }
        }
    })
}

fn glance(app: &App, options: &Options) -> SidebarState {
    let (overview, lang) = (&app.hub.overview, app.lang_of(options.lang.as_deref()));
    let snapshot = overview.snapshot();
    SidebarState {
        sidebar: overview.world(lang, |world| {
            world.sidebar(&options.filter, options.limit.unwrap_or(LIMIT), &options.viewed)
        }),
        initial: app.hub.initial(),
        is_empty: snapshot.is_whole && snapshot.sessions.is_empty(),
        indexing: (!snapshot.is_whole).then(|| snapshot.indexing.percent()),
        trouble: overview.trouble(),
    }
}

fn refusal(error: Error) -> (StatusCode, String) {
    (StatusCode::UNPROCESSABLE_ENTITY, error.to_string())
}

async fn choose(State(app): State<Arc<App>>, Json(choice): Json<PreferenceChange>) -> Response {
    blocking(move || app.hub.overview.choose(choice).map_err(refusal)).await
}

/// The newest sessions, of one workspace or of all. It waits until there is something to tell.
async fn sessions(State(app): State<Arc<App>>, Query(options): Query<Options>) -> Response {
    let is_ready = |(): &()| {
        let snapshot = app.hub.overview.snapshot();
        snapshot.is_whole || !snapshot.sessions.is_empty()
    };
    _ = app.hub.changes.clone().wait_for(is_ready).await;
    blocking(move || {
        app.hub.overview.world(app.lang_of(options.lang.as_deref()), |world| {
            let mut wanted = world.sessions.iter().filter(|session| {
                options.workspace.as_ref().is_none_or(|key| session.workspace == *key)
            });
            let sessions = wanted
                .by_ref()
                .take(options.limit.unwrap_or(LIMIT))
                .map(|session| world.row(session))
                .collect();
            Json(Sessions { sessions, has_more: wanted.next().is_some() })
        })
    })
    .await
}

/// Stops a search when its request is dropped, as it is at each key that is typed.
#[derive(Default)]
struct Wanted(Arc<AtomicBool>);

impl Drop for Wanted {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

async fn search(
    State(app): State<Arc<App>>,
    Query(options): Query<Options>,
    Query(mut query): Query<tooltrail_engine::Query>,
) -> Response {
    let wanted = Wanted::default();
    let stop = wanted.0.clone();
    query.limit.get_or_insert(LIMIT);
    blocking(move || {
        let (overview, lang) = (&app.hub.overview, app.lang_of(options.lang.as_deref()));
        overview
            .search(&query, &stop)
            .map(|hits| Json(overview.world(lang, |world| results::of(&hits, world))))
            .map_err(refusal)
    })
    .await
}
