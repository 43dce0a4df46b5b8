//! `tooltrail serve`, `demo` and `run`.

use std::ffi::OsString;
use std::io::{self, Write as _};
use std::sync::Arc;

use anyhow::Result;
use tooltrail_core::Lang;
use tooltrail_engine::links::acp::Host;
use tooltrail_engine::{Hub, Settings, Start};
use tooltrail_server::{DEFAULT_PORT, Server};

use crate::args::Listen;

pub fn run(start: Start, listen: &Listen, lang: Lang) -> Result<()> {
    Ok(announced(start, listen, lang)?.run()?)
}

/// Serves the page until the agent ends.
pub fn host(command: &[OsString], listen: &Listen, lang: Lang) -> Result<()> {
    let host = Host::start(&command[0], &command[1..])?;
    let server = announced(crate::pick::start(Some(&host.path))?, listen, lang)?;
    std::thread::spawn(|| server.run());
    Ok(host.run()?)
}

fn announced(start: Start, listen: &Listen, lang: Lang) -> Result<Server> {
    let is_demo = matches!(start, Start::Id(_));
    let hub = Arc::new(Hub::new(&Settings::load()?, start));
    let server = Server::bind(listen.host, listen.port, hub.clone(), lang)?;
    (!is_demo).then(|| crate::telegram::attend(&hub, lang, true));
    writeln!(io::stdout(), "{}", server.url())?;
    let note = |text: &str| _ = writeln!(io::stderr(), "tooltrail: {text}");
    if listen.port.is_none() && server.address().port() != DEFAULT_PORT {
        note(&format!(
            "port {DEFAULT_PORT} is busy, so this one is on {}.",
            server.address().port()
        ));
    }
    if !listen.host.is_loopback() {
        note("other machines can reach this address, and the connection is not encrypted.");
    }
    if listen.open {
        let file = server.launch_file()?;
        // Some openers return only when the browser is closed.
        std::thread::spawn(move || {
            open::that(file)
                .inspect_err(|_| note("no browser could be started. Open the address above."))
        });
    }
    Ok(server)
}
