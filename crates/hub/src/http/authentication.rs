//! Finds out who has made a request.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::AUTHORIZATION;
use axum::middleware::Next;
use axum::response::Response;

use super::app::App;
use super::responses::blocking;
use crate::database::accounts::{self, Caller, TokenKind};
use crate::error::Error;

/// The handlers after it find the [`Caller`] among the request's extensions. The token is in a header
/// and never in a cookie, so another site cannot make a request in a member's name.
pub async fn require_token(
    State(app): State<Arc<App>>,
    mut request: Request,
    next: Next,
) -> Result<Response, Error> {
    let header = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    let token = header
        .and_then(|value| value.strip_prefix("Bearer "))
        .ok_or(Error::Unauthorized)?
        .to_owned();
    let caller = blocking(move || accounts::caller(&app.node.database, &token)).await?;
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

pub fn require_member(caller: &Caller) -> Result<(), Error> {
    match caller.kind {
        TokenKind::Member | TokenKind::SignIn => Ok(()),
        TokenKind::SendOnly => {
            Err(Error::Forbidden("This token can only send sessions".to_owned()))
        }
    }
}
