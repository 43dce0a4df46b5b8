//! The arguments of the commands that serve the page.

use std::net::{AddrParseError, IpAddr, Ipv4Addr};

use clap::Args;

use super::values::Language;

#[derive(Args)]
pub struct Listen {
    /// The port; 0 picks a free one [default: 4747, or a free one if that is busy]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,

    /// The IP address to listen on
    #[arg(long, value_name = "ADDR", default_value_t = LOOPBACK, value_parser = address)]
    pub host: IpAddr,

    /// Open the page in your browser
    #[arg(long)]
    pub open: bool,

    #[arg(from_global)]
    pub lang: Option<Language>,
}

pub const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

pub(super) fn address(text: &str) -> Result<IpAddr, AddrParseError> {
    if text == "localhost" { Ok(LOOPBACK) } else { text.parse() }
}
