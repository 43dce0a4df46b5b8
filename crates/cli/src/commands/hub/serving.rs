//! `tooltrail hub serve`.

use std::io::{self, Write as _};
use std::net::TcpListener;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use tooltrail_core::Lang;
use tooltrail_hub::database::accounts;
use tooltrail_hub::{Config, OidcConfig, Server};
use tooltrail_machine::Environment;
use tooltrail_sharing::HubAddress;

use super::admin::open_database;
use crate::args::HubServe;
use crate::settings::Settings;
use crate::{local, output};

pub fn serve(args: &HubServe, environment: &Arc<Environment>, lang: Lang) -> Result<()> {
    let public_url = args.url.as_deref().map(|url| HubAddress::parse(url, true)).transpose()?;
    let oidc =
        args.oidc_issuer.clone().zip(args.oidc_client_id.clone()).map(|(issuer, client_id)| {
            OidcConfig {
                issuer,
                client_id,
                client_secret: environment.text_in("TOOLTRAIL_HUB_OIDC_SECRET"),
                domains: args.oidc_domain.clone(),
            }
        });
    let prices = local::prices(environment, &Settings::load(environment)?);
    let database = open_database(&args.database, environment)?;
    let is_closed_to_all = oidc.is_none() && accounts::tokens(&database)?.is_empty();
    let listener = TcpListener::bind((args.host, args.port)).with_context(|| {
        format!(
            "cannot listen on port {} of {}. Give another --port or --host",
            args.port, args.host
        )
    })?;
    let address = listener.local_addr()?;
    let is_behind_tls =
        public_url.as_ref().is_some_and(|url| url.to_string().starts_with("https:"));
    let config = Config { public_url, retention_days: args.retention_days, oidc, prices, lang };
    let server = Server::new(listener, address, database, config)?;

    writeln!(io::stdout(), "http://{address}")?;
    if !args.host.is_loopback() && !is_behind_tls {
        output::warn(
            "other machines can reach this address, and it is not encrypted. Put a proxy with TLS before it, and give --url.",
        );
    }
    if is_closed_to_all {
        output::warn(
            "nobody can sign in yet. Run `tooltrail hub invite NAME` with the same database.",
        );
    }
    Ok(server.run()?)
}
