//! Finds a session that a command line names on the other machines.

use std::path::Path;

use anyhow::{Context as _, Result, bail};
use tooltrail_machine::Error;
use tooltrail_protocol::SessionKey;
use tooltrail_service::{Backend as _, LoadedSession, Purpose, RemoteBackend};

use crate::machines::Machines;

/// True if `error` says that this machine has no session with some id, and there are other machines.
pub fn may_help(error: &anyhow::Error, machines: &Machines) -> bool {
    !machines.remotes.is_empty() && matches!(error.downcast_ref(), Some(Error::NotFound(_)))
}

/// Copies the session whose id starts with `name`. It fails with `error` if no machine has one.
pub fn load_or(error: anyhow::Error, name: &Path, machines: &Machines) -> Result<LoadedSession> {
    if !may_help(&error, machines) {
        return Err(error);
    }
    load(name, machines)?.ok_or(error)
}

pub fn load(name: &Path, machines: &Machines) -> Result<Option<LoadedSession>> {
    let remotes = machines.connect(Purpose::Command);
    let Some((remote, key)) = find(name, &remotes, machines)? else { return Ok(None) };
    if !remote.sessions().absent.is_empty() {
        bail!("the session is on {}, so it can be read only when that is back.", remote.name());
    }
    Ok(Some(remote.load(&key)?))
}

pub fn load_newest(machines: &Machines) -> Result<LoadedSession> {
    let remotes = machines.connect(Purpose::Command);
    machines.wait_for_lists(&remotes)?;
    let connected = remotes.iter().filter(|remote| remote.sessions().absent.is_empty());
    let newest = connected.filter_map(|it| Some((it, it.sessions().newest("")?.clone())));
    let (remote, session) = newest
        .max_by_key(|(_, session)| session.updated)
        .context("no machine that answers has a session. Run `tooltrail doctor`.")?;
    Ok(remote.load(&SessionKey::parse(&session.id))?)
}

/// The session whose id is `name` or starts with it, and a machine that has it.
pub fn find<'a>(
    name: &Path,
    remotes: &'a [RemoteBackend],
    machines: &Machines,
) -> Result<Option<(&'a RemoteBackend, SessionKey)>> {
    machines.wait_for_lists(remotes)?;
    let prefix = name.to_string_lossy();
    let mut found = Vec::new();
    for remote in remotes {
        let list = remote.sessions();
        for session in list.sessions.iter().filter(|session| session.id.starts_with(&*prefix)) {
            let claim = (list.absent.is_empty(), session.is_open, session.transcript.blocks);
            found.push((session.id.clone(), claim, remote));
        }
    }
    if found.iter().any(|(id, ..)| *id == prefix) {
        found.retain(|(id, ..)| *id == prefix);
    }
    let mut ids: Vec<String> = found.iter().map(|(id, ..)| id.clone()).collect();
    ids.sort();
    ids.dedup();
    if ids.len() > 1 {
        return Err(Error::Ambiguous { prefix: prefix.into_owned(), ids }.into());
    }
    let best = found.into_iter().max_by_key(|(_, claim, _)| *claim);
    Ok(best.map(|(id, _, remote)| (remote, SessionKey::parse(&id))))
}
