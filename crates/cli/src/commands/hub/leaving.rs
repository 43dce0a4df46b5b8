//! `tooltrail hub unshare`, `delete` and `leave`.

use std::fs;
use std::io::{self, Write as _};
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use tooltrail_machine::Environment;
use tooltrail_sharing::Membership;
use tooltrail_sharing::messages::Withdrawal;

use super::member;
use crate::output::{counted, visible};

pub fn unshare(folder: &Path, is_deleting: bool, environment: &Environment) -> Result<()> {
    let file = member::membership_file(environment);
    let mut membership = member::joined(environment)?;
    // A folder that is gone can still be taken back.
    let folder =
        member::real_folder(folder, environment).unwrap_or_else(|_| environment.absolute(folder));
    let name = visible(&folder.to_string_lossy());
    let outer =
        membership.active_shares().find(|it| it.folder != folder && folder.starts_with(&it.folder));
    if let Some(outer) = outer {
        bail!(
            "{name} is inside {}, which is shared. Take that one back, and share the others in it.",
            outer.folder.display()
        );
    }
    let position = membership.shares.iter().position(|share| share.folder == folder);
    let position = position
        .with_context(|| format!("{name} is not shared. `tooltrail hub status` lists what is."))?;

    membership.shares[position].is_active = false;
    file.save(&membership)?;
    writeln!(io::stdout(), "{name} is no longer shared.")?;
    if !is_deleting {
        return Ok(writeln!(
            io::stdout(),
            "What it has sent stays on the hub. The same command with --delete deletes that."
        )?);
    }
    withdraw(&membership, &Withdrawal::Share(membership.shares[position].id.clone()))?;
    membership.shares.remove(position);
    Ok(file.save(&membership)?)
}

pub fn delete(prefix: &str, environment: &Environment) -> Result<()> {
    let client = member::joined(environment)?.client();
    let own = client.inventory()?;
    let mut ids: Vec<String> = own.keys().filter(|id| id.starts_with(prefix)).cloned().collect();
    ids.sort();
    if ids.len() > 1 && !own.contains_key(prefix) {
        return Err(tooltrail_machine::Error::Ambiguous { prefix: prefix.to_owned(), ids }.into());
    }
    let id = ids.first().filter(|_| !prefix.is_empty());
    let id = id.with_context(|| {
        format!("the hub has no session of yours whose id starts with `{prefix}`.")
    })?;
    client.delete(id)?;
    Ok(writeln!(io::stdout(), "Deleted {} from the hub. It stays on this machine.", visible(id))?)
}

pub fn leave(is_deleting: bool, environment: &Environment) -> Result<()> {
    let file = member::membership_file(environment);
    let mut membership = member::joined(environment)?;
    if is_deleting {
        // Sending stops at once, even if the hub cannot be reached.
        membership.stop_sharing();
        membership.answers = false;
        file.save(&membership)?;
        withdraw(&membership, &Withdrawal::Machine(membership.machine.clone()))?;
    }
    fs::remove_file(&file.path)
        .with_context(|| format!("cannot remove {}", file.path.display()))?;
    let rest = if is_deleting {
        ""
    } else {
        " What it has sent stays there, and you can delete a session on the hub's page."
    };
    Ok(writeln!(io::stdout(), "This machine has left {}.{rest}", membership.hub)?)
}

fn withdraw(membership: &Membership, what: &Withdrawal) -> Result<()> {
    let withdrawn = membership.client().withdraw(what);
    let withdrawn = withdrawn.context(
        "sending has stopped, but nothing has been deleted. The same command tries again",
    )?;
    Ok(writeln!(
        io::stdout(),
        "Deleted {} from the hub.",
        counted(withdrawn.sessions as usize, "session")
    )?)
}
