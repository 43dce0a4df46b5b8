//! The requests that a machine makes of a hub.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tooltrail_link::Payload;
use tooltrail_runtime::Logged as _;
use ureq::http::{Method, Request, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use url::form_urlencoded::byte_serialize;

use crate::address::HubAddress;
use crate::messages::{
    HubCopy, Inventory, Order, OrderOutcome, Poll, Push, Welcome, Withdrawal, Withdrawn,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A hub answers a poll within 20 seconds.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(40);
const BODY_TIMEOUT: Duration = Duration::from_secs(300);
const MAX_RESPONSE_BYTES: u64 = 64 << 20;
const MAX_QUOTED_CHARS: usize = 300;

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    pub hub: HubAddress,
    token: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Trying again later may work.
    #[error("the hub cannot be reached: {0}")]
    Unreachable(String),
    #[error(
        "the hub does not take this token. It may have been revoked. Ask whoever runs the hub for a new one"
    )]
    Token,
    #[error("the hub is taking too much from this token")]
    TooFast,
    /// The hub's copy is not as the push expects.
    #[error("the hub's copy has changed meanwhile")]
    OutOfStep,
    #[error("Another machine has sent a later copy of it")]
    Superseded,
    /// The session has been deleted from the hub, or is older than the hub keeps any.
    #[error("{0}")]
    NotWanted(String),
    #[error("{0}")]
    Refused(String),
    /// It is a fault on this machine.
    #[error("{0}")]
    Unreadable(String),
}

impl Error {
    /// True if it is about one session, so that the others can still be sent.
    pub fn is_about_session(&self) -> bool {
        matches!(
            self,
            Self::OutOfStep | Self::NotWanted(_) | Self::Refused(_) | Self::Unreadable(_)
        )
    }
}

impl Client {
    pub fn new(hub: HubAddress, token: String) -> Self {
        // A team's hub often has a certificate from an authority that only its own machines know.
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
        let mut config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .tls_config(tls)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_send_request(Some(CONNECT_TIMEOUT))
            .timeout_send_body(Some(BODY_TIMEOUT))
            .timeout_recv_response(Some(RESPONSE_TIMEOUT))
            .timeout_recv_body(Some(BODY_TIMEOUT));
        if hub.is_loopback() {
            config = config.proxy(None);
        }
        Self { agent: config.build().into(), hub, token }
    }

    pub fn welcome(&self) -> Result<Welcome, Error> {
        self.request(Method::GET, "me", "", Vec::new())
    }

    pub fn inventory(&self) -> Result<Inventory, Error> {
        self.request(Method::GET, "sessions", "", Vec::new())
    }

    pub fn copy_of(&self, session: &str) -> Result<HubCopy, Error> {
        self.request(Method::GET, &path_of(session), "", Vec::new())
    }

    pub fn push(&self, session: &str, push: &Push, attachment: &[u8]) -> Result<(), Error> {
        let body =
            Payload::pack(push, attachment).map_err(|it| Error::Unreadable(it.to_string()))?;
        self.request(Method::POST, &path_of(session), "application/zstd", body)
    }

    pub fn delete(&self, session: &str) -> Result<(), Error> {
        self.request(Method::DELETE, &path_of(session), "", Vec::new())
    }

    pub fn withdraw(&self, what: &Withdrawal) -> Result<Withdrawn, Error> {
        self.post("withdraw", what)
    }

    /// An order of a kind that this release does not know is left out.
    pub fn poll(&self, poll: &Poll) -> Result<Vec<Order>, Error> {
        let orders: Vec<serde_json::Value> = self.post("poll", poll)?;
        let read = |order| serde_json::from_value(order).or_warn("read an order from the hub");
        Ok(orders.into_iter().filter_map(read).collect())
    }

    pub fn report(&self, order: i64, outcome: OrderOutcome) -> Result<(), Error> {
        self.post(&format!("orders/{order}"), &outcome)
    }

    fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T, Error> {
        let body = serde_json::to_vec(body).map_err(|it| Error::Unreadable(it.to_string()))?;
        self.request(Method::POST, path, "application/json", body)
    }

    fn request<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        content_type: &str,
        body: Vec<u8>,
    ) -> Result<T, Error> {
        let unreachable = |cause: ureq::Error| Error::Unreachable(cause.to_string());
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}/api/hub/{path}", self.hub))
            .header("authorization", format!("Bearer {}", self.token));
        let response = if body.is_empty() {
            self.agent.run(request.body(()).or(Err(Error::Token))?)
        } else {
            request = request.header("content-type", content_type);
            self.agent.run(request.body(body).or(Err(Error::Token))?)
        };
        let mut response = response.map_err(unreachable)?;
        let reading = response.body_mut().with_config().limit(MAX_RESPONSE_BYTES).lossy_utf8(true);
        let text = reading.read_to_string().map_err(unreachable)?;
        let said = || text.trim().trim_end_matches('.').chars().take(MAX_QUOTED_CHARS).collect();
        match response.status() {
            StatusCode::OK => serde_json::from_str(&text).map_err(|cause| {
                Error::Unreachable(format!("{} does not answer as a hub does ({cause})", self.hub))
            }),
            StatusCode::UNAUTHORIZED => Err(Error::Token),
            StatusCode::TOO_MANY_REQUESTS => Err(Error::TooFast),
            StatusCode::CONFLICT => Err(Error::OutOfStep),
            StatusCode::GONE => Err(Error::NotWanted(said())),
            StatusCode::BAD_REQUEST | StatusCode::FORBIDDEN => Err(Error::Refused(said())),
            StatusCode::PAYLOAD_TOO_LARGE if text.contains('<') => Err(Error::Refused(
                "a proxy before the hub refuses a push of this size. It must allow 16 MB"
                    .to_owned(),
            )),
            StatusCode::PAYLOAD_TOO_LARGE => Err(Error::Refused(said())),
            status => Err(Error::Unreachable(format!("{} answers with {status}", self.hub))),
        }
    }
}

fn path_of(session: &str) -> String {
    format!(
        "sessions/{}",
        byte_serialize(session.as_bytes()).collect::<String>().replace('+', "%20")
    )
}
