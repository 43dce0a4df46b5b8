//! The connections to the database.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use postgres::config::SslMode;
use postgres::types::ToSql;
use postgres::{Config, Row, Transaction};
use r2d2::{Pool, PooledConnection};
use r2d2_postgres::PostgresConnectionManager;
use rustls::crypto::aws_lc_rs;
use rustls::{ClientConfig, RootCertStore};
use tokio_postgres_rustls::MakeRustlsConnect;
use tooltrail_runtime::{Listeners, Signal, Subscription, Task, Wakeup};

use super::changes::{self, CHANNEL, Change};
use super::migrations;
use crate::error::Error;

const MAX_CONNECTIONS: u32 = 12;
const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(5);
const LISTEN_AGAIN_AFTER: Duration = Duration::from_millis(250);
/// A database that has vanished from the network is given up after this long.
const NETWORK_TIMEOUT: Duration = Duration::from_secs(20);

type Manager = PostgresConnectionManager<MakeRustlsConnect>;

/// Clones share the same connections. No method may be called on the thread that serves requests.
#[derive(Clone)]
pub struct Database(Arc<Shared>);

struct Shared {
    config: Config,
    tls: MakeRustlsConnect,
    pool: Pool<Manager>,
    listeners: Listeners<Change>,
    is_listening: AtomicBool,
}

/// A transaction, and the changes that every node is told of once it has been committed.
pub struct Writing<'a> {
    pub sql: Transaction<'a>,
    changes: Vec<Change>,
}

impl Writing<'_> {
    pub fn announce(&mut self, change: Change) {
        self.changes.push(change);
    }
}

impl Database {
    /// Connects, and brings the schema up to date. With `sslmode=require` in `url`, the server's
    /// certificate is checked against the system's authorities. Otherwise TLS is not used.
    pub fn open(url: &str) -> Result<Self, Error> {
        // The parser's own message may quote the password.
        let mut config: Config = url.replace("sslmode=verify-full", "sslmode=require").parse().map_err(|_cause| {
            Error::Invalid(
                "the database's URL cannot be read. Write it as postgres://USER:PASSWORD@HOST/NAME, with \
                 ?sslmode=require for TLS. In place of sslrootcert, set SSL_CERT_FILE"
                    .to_owned(),
            )
        })?;
        let mut authorities = RootCertStore::empty();
        if config.get_ssl_mode() == SslMode::Require {
            let found = rustls_native_certs::load_native_certs();
            for error in found.errors {
                tracing::warn!("could not read a certificate authority: {error}");
            }
            authorities.add_parsable_certificates(found.certs);
        } else {
            config.ssl_mode(SslMode::Disable);
        }
        config.application_name("tooltrail").connect_timeout(WAIT_FOR_CONNECTION);
        config.tcp_user_timeout(NETWORK_TIMEOUT).keepalives_idle(NETWORK_TIMEOUT);
        let tls = ClientConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::Database(error.to_string()))?;
        let tls =
            MakeRustlsConnect::new(tls.with_root_certificates(authorities).with_no_client_auth());

        migrations::run(&mut config.connect(tls.clone())?)?;
        let pool = Pool::builder()
            .max_size(MAX_CONNECTIONS)
            .min_idle(Some(0))
            .connection_timeout(WAIT_FOR_CONNECTION)
            .build_unchecked(Manager::new(config.clone(), tls.clone()));
        let (listeners, is_listening) = (Listeners::default(), AtomicBool::new(false));
        Ok(Self(Arc::new(Shared { config, tls, pool, listeners, is_listening })))
    }

    /// A caller gives one connection back before it asks for another.
    pub fn connection(&self) -> Result<PooledConnection<Manager>, Error> {
        self.0.pool.get().map_err(|error| Error::Database(error.to_string()))
    }

    pub fn query(&self, sql: &str, parameters: &[&(dyn ToSql + Sync)]) -> Result<Vec<Row>, Error> {
        Ok(self.connection()?.query(sql, parameters)?)
    }

    pub fn query_first(
        &self,
        sql: &str,
        parameters: &[&(dyn ToSql + Sync)],
    ) -> Result<Option<Row>, Error> {
        Ok(self.query(sql, parameters)?.into_iter().next())
    }

    /// Runs `work` in one transaction, which is committed if it succeeds.
    pub fn write<T>(
        &self,
        work: impl FnOnce(&mut Writing<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (value, changes) = {
            let mut connection = self.connection()?;
            let mut writing = Writing { sql: connection.transaction()?, changes: Vec::new() };
            let value = work(&mut writing)?;
            let Writing { mut sql, changes } = writing;
            if !changes.is_empty() {
                let payloads: Vec<String> =
                    changes.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
                sql.execute("select pg_notify($1, unnest($2::text[]))", &[&CHANNEL, &payloads])?;
            }
            sql.commit()?;
            (value, changes)
        };
        // This process is told at once, so that it reads what it has written.
        for change in changes {
            self.0.listeners.notify(change);
        }
        Ok(value)
    }

    /// Subscribers are told in the order in which they subscribed, and must return at once.
    pub fn subscribe(&self, on_change: impl Fn(Change) + Send + Sync + 'static) -> Subscription {
        self.0.listeners.subscribe(on_change)
    }

    /// Until the task is dropped, subscribers are also told of other processes' changes.
    pub fn listen(&self) -> Task {
        let shared = self.0.clone();
        let task = Task::supervise("database listener", Signal::default(), move |signal| {
            loop {
                let Err(error) =
                    shared.config.connect(shared.tls.clone()).map_err(Error::from).and_then(
                        |client| {
                            shared.is_listening.store(true, Ordering::SeqCst);
                            changes::listen(client, &shared.listeners, signal)
                        },
                    );
                if shared.is_listening.swap(false, Ordering::SeqCst) {
                    tracing::warn!("no longer told of changes: {error}");
                }
                if signal.sleep(LISTEN_AGAIN_AFTER) == Wakeup::Stopped {
                    return;
                }
            }
        });
        task.without_joining()
    }

    pub fn is_listening(&self) -> bool {
        self.0.is_listening.load(Ordering::SeqCst)
    }
}
