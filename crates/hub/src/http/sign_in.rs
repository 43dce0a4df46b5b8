//! The two routes of a sign-in. The browser keeps the attempt, so either can reach any node.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::http::header::{COOKIE, SET_COOKIE};
use axum::response::{IntoResponse, Redirect};
use axum::routing::get;
use serde::Deserialize;
use tooltrail_runtime::random_id;

use super::app::App;
use super::oidc::{Attempt, Provider};
use super::responses::blocking;
use crate::database::accounts;
use crate::error::Error;

const COOKIE_NAME: &str = "tooltrail-sign-in";
const ATTEMPT_LASTS_SECONDS: u32 = 600;

pub fn routes() -> Router<Arc<App>> {
    Router::new().route("/auth/login", get(begin)).route("/auth/callback", get(finish))
}

async fn begin(State(app): State<Arc<App>>) -> Result<impl IntoResponse, Error> {
    blocking(move || {
        let provider = provider_of(&app)?;
        let secret = || random_id() + &random_id() + &random_id();
        let attempt = Attempt { state: secret(), nonce: secret(), verifier: secret() };
        let value = [&*attempt.state, &attempt.nonce, &attempt.verifier].join(".");
        let cookie = cookie(provider, &value, ATTEMPT_LASTS_SECONDS);
        Ok(([(SET_COOKIE, cookie)], Redirect::to(&provider.address_of_sign_in(&attempt)?)))
    })
    .await
}

#[derive(Deserialize)]
struct Callback {
    code: Option<String>,
    #[serde(default)]
    state: String,
    #[serde(default)]
    error: String,
}

/// The token goes to the page in the fragment, which a browser does not send on.
async fn finish(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    Query(callback): Query<Callback>,
) -> Result<impl IntoResponse, Error> {
    blocking(move || {
        let provider = provider_of(&app)?;
        let attempt = attempt_in(&headers).filter(|attempt| attempt.state == callback.state).ok_or_else(|| {
            Error::Invalid("This sign-in was not begun in this browser, or has taken too long. Begin it again".to_owned())
        })?;
        let refused = || Error::Forbidden(format!("The provider has not signed you in: {}", callback.error));
        let identity = provider.identity(callback.code.as_deref().ok_or_else(refused)?, &attempt)?;
        let token = accounts::sign_in(&app.node.database, &identity, |email| provider.may_join(email))?;
        Ok(([(SET_COOKIE, cookie(provider, "", 0))], Redirect::to(&format!("/#token={token}"))))
    })
    .await
}

fn provider_of(app: &App) -> Result<&Provider, Error> {
    app.provider
        .as_ref()
        .ok_or_else(|| Error::NotFound("This hub has no sign-in provider".to_owned()))
}

fn cookie(provider: &Provider, value: &str, seconds: u32) -> String {
    let secure = if provider.redirect_uri.starts_with("https:") { "; Secure" } else { "" };
    format!("{COOKIE_NAME}={value}; Path=/auth; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}")
}

fn attempt_in(headers: &HeaderMap) -> Option<Attempt> {
    let cookies = headers.get_all(COOKIE).iter().filter_map(|value| value.to_str().ok());
    let own = cookies
        .flat_map(|all| all.split(';'))
        .find_map(|it| it.trim().strip_prefix(COOKIE_NAME)?.strip_prefix('='))?;
    let [state, nonce, verifier] =
        own.split('.').map(str::to_owned).collect::<Vec<_>>().try_into().ok()?;
    Some(Attempt { state, nonce, verifier })
}
