//! Every route.

mod archive;
mod asks;
mod commits;
mod diagram;
mod digest;
mod file_history;
mod id_prefix;
mod overview;
mod request;
mod session;
mod usage;
mod waiting;
mod way_back;

use std::future::ready;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::header::CONTENT_TYPE;
use axum::response::Html;
use axum::routing::get;
use tooltrail_core::Lang;
use tooltrail_page::assets;

use crate::app::App;

const MAX_REQUEST_BODY: usize = 1 << 20;

/// The routes of the page itself, which need no token. `more_head` is added to its HTML.
pub fn page(lang: Lang, more_head: &str) -> Router {
    let head = format!("<link rel=\"stylesheet\" href=\"/page.css\">{more_head}");
    let script = "<script type=\"module\" src=\"/page.js\"></script>\n</body>\n</html>\n";
    let html = get(move || ready(Html(assets::opening(lang, &head) + script)));
    Router::new()
        .route("/", html.clone())
        .route("/gallery", html)
        .route("/diagram", get(diagram::frame))
        .route(
            "/page.js",
            get(([(CONTENT_TYPE, "text/javascript; charset=utf-8")], assets::SCRIPT)),
        )
        .route("/page.css", get(([(CONTENT_TYPE, "text/css; charset=utf-8")], assets::STYLE)))
}

/// The routes under `/api`. Whoever serves them checks who asks.
pub fn api(app: Arc<App>) -> Router {
    let routes = session::routes()
        .merge(archive::routes())
        .merge(asks::routes())
        .merge(way_back::routes())
        .merge(commits::routes())
        .merge(digest::routes())
        .merge(file_history::routes())
        .merge(overview::routes())
        .merge(usage::routes());
    Router::new()
        .nest("/api", routes)
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BODY))
        .with_state(app)
}
