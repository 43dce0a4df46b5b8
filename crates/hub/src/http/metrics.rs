//! `/healthz`, and `/metrics` in Prometheus's text format. They need no token, and give only numbers.

use std::fmt::Write as _;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::Router;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tooltrail_runtime::Logged as _;

use super::app::App;
use super::responses::blocking;
use crate::database::{orders, sessions};
use crate::error::Error;

pub fn routes() -> Router<Arc<App>> {
    Router::new().route("/healthz", get(health)).route("/metrics", get(metrics))
}

pub async fn count_response(State(app): State<Arc<App>>, response: Response) -> Response {
    if let Some(count) = app.counts.responses.get(usize::from(response.status().as_u16() / 100)) {
        count.fetch_add(1, Ordering::Relaxed);
    }
    response
}

/// A node is well once it can query the database, hears of its changes, and has the list of sessions.
async fn health(State(app): State<Arc<App>>) -> Result<&'static str, Error> {
    blocking(move || {
        app.node.database.query("select", &[])?;
        if app.node.database.is_listening() && app.node.snapshot().list.is_complete {
            return Ok("ok\n");
        }
        Err(Error::Database("the node has not caught up with it yet".to_owned()))
    })
    .await
}

async fn metrics(State(app): State<Arc<App>>) -> Result<impl IntoResponse, Error> {
    let text = blocking(move || Ok(metrics_text(&app))).await?;
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4")], text))
}

fn metrics_text(app: &App) -> String {
    let (database, counts) = (&app.node.database, &app.counts);
    let read = |count: &AtomicU64| count.load(Ordering::Relaxed) as f64;
    let mut text = String::new();
    let mut add = |name: &str, help: &str, samples: &[(String, f64)]| {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        let name = format!("tooltrail_hub_{name}");
        let mut lines = format!("# HELP {name} {help}\n# TYPE {name} {kind}\n");
        for (labels, value) in samples {
            writeln!(lines, "{name}{labels} {value}").expect("a string takes any text");
        }
        text.push_str(&lines);
    };
    // A figure that cannot be read has no sample, rather than one of zero.
    let one = |value: Option<f64>| Vec::from_iter(value.map(|value| (String::new(), value)));
    let queried = |query: fn(&_) -> Result<i64, Error>| {
        one(database
            .is_listening()
            .then(|| query(database).or_debug("read a metric"))
            .flatten()
            .map(|it| it as f64))
    };
    let by_status =
        |class: usize| (format!("{{status=\"{class}xx\"}}"), read(&counts.responses[class]));
    let list = app.node.snapshot().list.clone();
    add(
        "database_up",
        "1 if this node hears from the database.",
        &one(Some(f64::from(database.is_listening()))),
    );
    add(
        "sessions",
        "The sessions in this node's list.",
        &one(list.is_complete.then_some(list.sessions.len() as f64)),
    );
    add("machines_online", "The machines that poll any node.", &queried(orders::machines_online));
    add(
        "index_backlog",
        "The sessions that wait to be indexed.",
        &queried(sessions::index_backlog),
    );
    add(
        "open_streams",
        "The streams of events from this node to pages.",
        &one(Some(app.pages.open_streams() as f64)),
    );
    add("responses_total", "This node's responses.", &[2, 3, 4, 5].map(by_status));
    add("pushes_total", "The pushes that this node has stored.", &one(Some(read(&counts.pushes))));
    add("pushed_bytes_total", "Their size, decompressed.", &one(Some(read(&counts.pushed_bytes))));
    add(
        "push_seconds_total",
        "The time that storing them took.",
        &one(Some(read(&counts.push_micros) / 1e6)),
    );
    text
}
