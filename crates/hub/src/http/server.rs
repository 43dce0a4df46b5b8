//! Binds the address, and runs a node.

use std::future;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use axum::{Router, middleware};
use tokio::sync::Semaphore;
use tooltrail_core::Lang;
use tooltrail_core::usage::PriceList;
use tooltrail_runtime::{Signal, Task};
use tooltrail_sharing::HubAddress;

use super::app::{App, Counts, PUSHES_AT_ONCE};
use super::oidc::{OidcConfig, Provider};
use super::pages::Pages;
use super::rates::Rates;
use super::{authentication, machines, members, metrics, sign_in};
use crate::database::{Database, accounts};
use crate::error::Error;
use crate::node::Node;

pub const DEFAULT_PORT: u16 = 4748;
/// Requests do their work on threads that may block. Past this many, they wait their turn.
const MAX_BLOCKING_THREADS: usize = 64;

pub struct Config {
    /// The address at which people reach the hub, if that is not the one that it listens on.
    pub public_url: Option<HubAddress>,
    pub retention_days: Option<u32>,
    pub oidc: Option<OidcConfig>,
    pub prices: Arc<dyn PriceList>,
    /// The language of a request that names none.
    pub lang: Lang,
}

pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
    lang: Lang,
    _token_checker: Task,
}

impl Server {
    /// `address` is that of `listener`.
    pub fn new(
        listener: TcpListener,
        address: SocketAddr,
        database: Database,
        config: Config,
    ) -> Result<Self, Error> {
        let Config { public_url, retention_days, oidc, prices, lang } = config;
        let url = match public_url {
            Some(url) => {
                accounts::set_public_url(&database, &url.to_string())?;
                url
            }
            None => HubAddress::parse(&format!("http://{address}"), true)
                .map_err(|it| Error::Invalid(it.to_string()))?,
        };
        let provider = oidc.map(|config| Provider::new(config, &url)).transpose()?;
        let node = Arc::new(Node::start(database, prices, retention_days));
        let pages = Pages::new(node.clone(), lang);
        let checked = pages.clone();
        let _token_checker = Task::supervise("hub tokens", Signal::default(), move |signal| {
            checked.end_revoked(signal)
        });
        let (rates, counts, pushing) =
            (Rates::default(), Counts::default(), Semaphore::new(PUSHES_AT_ONCE));
        Ok(Self {
            listener,
            app: Arc::new(App { node, pages, rates, pushing, provider, counts }),
            lang,
            _token_checker,
        })
    }

    /// Serves on this thread, until the process ends.
    pub fn run(self) -> io::Result<()> {
        let routes = self.routes();
        tooltrail_server::serve(
            self.listener,
            routes,
            MAX_BLOCKING_THREADS,
            future::pending::<()>(),
        )
    }

    fn routes(&self) -> Router {
        let app = self.app.clone();
        let sign_in = if app.provider.is_some() { "provider" } else { "token" };
        let page = tooltrail_server::page_routes(
            self.lang,
            &format!("\n<meta name=\"hub-sign-in\" content=\"{sign_in}\">"),
        );
        machines::routes()
            .merge(members::routes())
            .route_layer(middleware::from_fn_with_state(app.clone(), authentication::require_token))
            .merge(metrics::routes())
            .merge(sign_in::routes())
            .with_state(app.clone())
            .merge(page)
            .layer(middleware::map_response_with_state(app, metrics::count_response))
    }
}
