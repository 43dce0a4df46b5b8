//! Refuses requests that another web site, or a program without the token, could make.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{StatusCode, uri::Authority};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

/// Only `/diagram` can be put in a frame, since every other response forbids that.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; \
    frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// Who may use a server that is one person's.
pub struct Guard {
    pub address: SocketAddr,
    pub token: String,
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    match refusal(&guard, &request) {
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    }
}

/// Adds the headers that keep other sites from framing, reading or caching a response.
pub async fn protect(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        // The frame for diagrams comes with a policy of its own.
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn refusal(guard: &Guard, request: &Request) -> Option<(StatusCode, &'static str)> {
    let header_text = |name: HeaderName| {
        request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
    };
    let host = header_text(header::HOST).unwrap_or_default();
    if !is_own_host(host, guard.address.ip()) {
        return Some((
            StatusCode::FORBIDDEN,
            "Open tooltrail by its IP address, or as localhost.\n",
        ));
    }
    if header_text(header::ORIGIN)
        .is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
    {
        return Some((StatusCode::FORBIDDEN, "Requests from other sites are refused.\n"));
    }
    let token = header_text(header::AUTHORIZATION)
        .and_then(|value| value.strip_prefix("Bearer "))
        .unwrap_or_default();
    let is_allowed = !request.uri().path().starts_with("/api")
        || bool::from(token.as_bytes().ct_eq(guard.token.as_bytes()));
    if !is_allowed {
        return Some((
            StatusCode::UNAUTHORIZED,
            "This needs the header `Authorization: Bearer TOKEN`.\n",
        ));
    }
    None
}

/// Returns true if the `Host` header names this server. Any site can point its own name at this
/// machine, so `localhost` is the only name that is accepted. The port is not checked, since a tunnel
/// changes it.
fn is_own_host(host: &str, bound: IpAddr) -> bool {
    let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
        return false;
    };
    let address = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
    authority.host() == "localhost"
        || address.is_ok_and(|address| {
            address.is_loopback() || address == bound || bound.is_unspecified()
        })
}
