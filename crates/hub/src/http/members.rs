//! The routes about the caller themselves, and the way to the page's routes.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::{any, get, post};
use axum::{Extension, Json, Router};
use tooltrail_sharing::messages::Welcome;
use tower_service::Service as _;

use super::app::App;
use super::authentication::require_member;
use super::responses::blocking;
use crate::database::accounts::{self, Caller, TokenKind};
use crate::error::Error;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/hub/me", get(welcome))
        .route("/api/hub/tokens", post(new_token))
        .route("/api/hub/sign-out", post(sign_out))
        .route("/api/{*rest}", any(page_api))
}

async fn welcome(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
) -> Json<Welcome> {
    Json(Welcome {
        member: caller.name,
        is_send_only: caller.kind == TokenKind::SendOnly,
        makes_tokens: caller.kind == TokenKind::SignIn,
        retention_days: app.node.retention_days,
    })
}

/// If any token could make another, revoking a stolen one would not be enough.
async fn new_token(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
) -> Result<Json<String>, Error> {
    if caller.kind != TokenKind::SignIn {
        return Err(Error::Forbidden(
            "Only someone who has signed in through the provider can make a token".to_owned(),
        ));
    }
    let added = blocking(move || {
        let label = "made on the page";
        app.node
            .database
            .write(|writing| accounts::add_token(writing, caller.member, TokenKind::Member, label))
    });
    added.await.map(Json)
}

/// An invitation's token stays valid, since its member's machines may use it too.
async fn sign_out(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
) -> Result<Json<()>, Error> {
    require_member(&caller)?;
    if caller.kind == TokenKind::SignIn {
        blocking(move || accounts::revoke_token(&app.node.database, &caller.name, caller.token))
            .await?;
    }
    Ok(Json(()))
}

async fn page_api(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    mut request: Request,
) -> Result<Response, Error> {
    require_member(&caller)?;
    // The next router must not find this route's part of the path among its own.
    request.extensions_mut().clear();
    let Ok(response) = app.pages.routes_for(&caller).call(request).await;
    Ok(response)
}
