//! The arguments of `tooltrail hub`.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use tooltrail_hub::DEFAULT_PORT;

use super::listen::{LOOPBACK, address};

pub(super) const HUB_EXAMPLES: &str = "\
Examples:
  tooltrail hub serve --database postgres://localhost/tooltrail    Run a hub
  tooltrail hub invite ann --database postgres://…                 Make a token for a member
  tooltrail hub join https://hub.example.com --share ~/work        Share a folder's sessions
  tooltrail hub push --hub https://hub.example.com --share .       Send them at the end of a CI job";

#[derive(Subcommand)]
pub enum HubCommand {
    /// Join a hub, and send the sessions of the folders that you name
    ///
    /// The token is read from TOOLTRAIL_HUB_TOKEN, or asked for. From then on, any running tooltrail
    /// sends those sessions as they grow.
    Join(HubJoin),
    /// Share more folders with the hub that you have joined
    Share {
        #[arg(required = true, value_name = "FOLDER")]
        folders: Vec<PathBuf>,
        /// Do not ask first
        #[arg(short, long)]
        yes: bool,
    },
    /// Stop sharing a folder
    Unshare {
        folder: PathBuf,
        /// Also delete from the hub the sessions that were sent from it
        #[arg(long)]
        delete: bool,
    },
    /// Send what the hub lacks, once, and print the link of each session. The newest comes last
    Push(HubPush),
    /// Say which hub this machine has joined, what it shares, and how many of those sessions the hub has
    Status,
    /// Delete one of your sessions from the hub. It is never sent again
    Delete {
        /// An id, or a unique prefix of one
        session: String,
    },
    /// Stop sending, and forget the hub and its token
    Leave {
        /// Also delete from the hub all that this machine has sent since it joined
        #[arg(long)]
        delete: bool,
    },
    /// Run a hub, and print its address
    Serve(HubServe),
    /// Add a member, or make another token for one. The token is printed last
    Invite(HubInvite),
    /// Revoke a member with all their tokens, or one token. Their sessions stay
    Revoke {
        name: String,
        /// Only this token. `hub tokens` lists the numbers
        #[arg(long, value_name = "NUMBER")]
        token: Option<i64>,
        #[command(flatten)]
        database: HubDatabase,
    },
    /// List the tokens that work, by number, member and kind
    Tokens(HubDatabase),
    /// Say who answered, prompted or stopped what, and when
    Log {
        /// How many of the newest entries to print
        #[arg(long, value_name = "N", default_value_t = 100)]
        limit: u32,
        #[command(flatten)]
        database: HubDatabase,
    },
}

#[derive(Args)]
pub struct HubDatabase {
    /// The hub's PostgreSQL database [default: TOOLTRAIL_HUB_DATABASE]
    #[arg(id = "database", long = "database", value_name = "URL")]
    pub url: Option<String>,
}

#[derive(Args)]
pub struct HubJoin {
    /// The hub's address, such as https://hub.example.com
    pub url: String,

    /// Share the sessions that are started in this folder or below it. It can be given several times
    #[arg(long, value_name = "FOLDER")]
    pub share: Vec<PathBuf>,

    /// Let yourself answer and prompt this machine's agents from the hub's page
    #[arg(long)]
    pub answers: bool,

    /// Allow plain HTTP to another host
    #[arg(long)]
    pub allow_http: bool,

    /// Do not ask first
    #[arg(short, long)]
    pub yes: bool,
}

#[derive(Args)]
pub struct HubPush {
    /// Send only these, whichever folder they are in: an id, a unique prefix of one, or a path
    #[arg(value_name = "SESSION")]
    pub sessions: Vec<PathBuf>,

    /// With --hub: send the sessions of this folder. It can be given several times
    #[arg(long, value_name = "FOLDER", conflicts_with = "sessions")]
    pub share: Vec<PathBuf>,

    /// Send to this hub, with the token in TOOLTRAIL_HUB_TOKEN [default: TOOLTRAIL_HUB_URL, or the joined one]
    #[arg(long, value_name = "URL")]
    pub hub: Option<String>,

    /// Allow plain HTTP to another host
    #[arg(long)]
    pub allow_http: bool,
}

#[derive(Args)]
pub struct HubServe {
    #[command(flatten)]
    pub database: HubDatabase,

    /// The port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    pub port: u16,

    /// The IP address to listen on
    #[arg(long, value_name = "ADDR", default_value_t = LOOPBACK, value_parser = address)]
    pub host: IpAddr,

    /// The address at which people reach the hub, if a proxy stands before it
    #[arg(long, value_name = "URL")]
    pub url: Option<String>,

    /// Delete each session this many days after it was last active [default: keep all]
    #[arg(long, value_name = "DAYS", value_parser = clap::value_parser!(u32).range(1..))]
    pub retention_days: Option<u32>,

    /// Let people sign in through this OpenID Connect provider
    #[arg(long, value_name = "URL", requires = "oidc_client_id")]
    pub oidc_issuer: Option<String>,

    /// The hub's id at the provider. Its secret is read from TOOLTRAIL_HUB_OIDC_SECRET
    #[arg(long, value_name = "ID", requires = "oidc_issuer")]
    pub oidc_client_id: Option<String>,

    /// Let in anyone with a verified address in this domain, uninvited. It can be given several times
    #[arg(long, value_name = "DOMAIN", requires = "oidc_issuer")]
    pub oidc_domain: Vec<String>,
}

#[derive(Args)]
pub struct HubInvite {
    /// The name that the team sees
    pub name: String,

    /// Make a token that sends sessions and can read none, for CI
    #[arg(long)]
    pub send_only: bool,

    /// Also let the person with this address sign in through the provider
    #[arg(long, value_name = "ADDRESS", conflicts_with = "send_only")]
    pub email: Option<String>,

    /// A note that tells this token from the member's others
    #[arg(long, value_name = "TEXT")]
    pub label: Option<String>,

    #[command(flatten)]
    pub database: HubDatabase,
}
