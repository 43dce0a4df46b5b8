//! Finds the session that a link names by the start of its id.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use tooltrail_core::Lang;
use tooltrail_core::words::Words;
use tooltrail_protocol::SessionKey;

use super::waiting::current_list;
use crate::app::App;

const CHECK_INDEX_EVERY: Duration = Duration::from_millis(50);

/// Returns `None` if no id starts with `prefix`, and a status with a sentence if several do.
pub async fn resolve(
    app: &Arc<App>,
    prefix: &str,
    lang: Lang,
) -> Result<Option<SessionKey>, (StatusCode, String)> {
    // Until every session is listed, one match might not be the only one.
    while !current_list(app).await.is_complete {
        tokio::time::sleep(CHECK_INDEX_EVERY).await;
    }
    let list = current_list(app).await;
    let ids = list.sessions.iter().map(|session| session.id.as_str());
    let matches: Vec<&str> = ids.filter(|id| id.starts_with(prefix)).collect();
    match matches[..] {
        [] => Ok(None),
        [id] => Ok(Some(SessionKey::parse(id))),
        // A session that has just this id is meant, even if it could not be opened.
        _ if matches.contains(&prefix) => Ok(None),
        _ => {
            let facts = [("x", matches.len().into()), ("y", prefix.into())];
            Err((StatusCode::CONFLICT, Words::of(lang).with("page.ambiguous-id", &facts)))
        }
    }
}
