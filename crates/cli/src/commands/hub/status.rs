//! `tooltrail hub status`, and what `doctor` says of the hub.

use std::io::{self, Write as _};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use tooltrail_core::Lang;
use tooltrail_machine::Environment;
use tooltrail_sharing::Membership;
use tooltrail_terminal::Line;

use super::member;
use crate::output::{Finding, counted, visible};
use crate::settings::Settings;

pub fn run(environment: &Arc<Environment>, lang: Lang) -> Result<()> {
    let mut out = io::stdout();
    let Some(membership) = member::membership_file(environment).load::<Membership>()? else {
        return Ok(writeln!(out, "This machine has joined no hub.")?);
    };
    let answers = if membership.answers { "takes" } else { "takes no" };
    writeln!(
        out,
        "This machine has joined {} as {}. It {answers} answers from there.",
        membership.hub,
        visible(&membership.member)
    )?;
    let mut connection =
        member::connect(membership.clone(), &Settings::load(environment)?, environment, lang);
    let sessions = connection.as_mut().map_or(Vec::new(), |sender| sender.shared_sessions());
    for share in &membership.shares {
        let state = match &connection {
            _ if !share.is_active => "taken back. What it sent is still on the hub".to_owned(),
            Err(_) => "shared".to_owned(),
            Ok(sender) => {
                let own: Vec<_> =
                    sessions.iter().filter(|session| session.share == share.id).collect();
                let there = own.iter().filter(|session| sender.is_on_hub(session)).count();
                format!("{}, of which the hub has {there}", counted(own.len(), "session"))
            }
        };
        writeln!(out, "  {}: {state}", visible(&share.folder.to_string_lossy()))?;
    }
    connection.map(drop)
}

/// It is empty if no hub has been joined.
pub fn findings(environment: &Environment) -> Vec<Line> {
    let file = member::membership_file(environment);
    let membership = match file.load::<Membership>() {
        Ok(Some(membership)) => membership,
        Ok(None) => return Vec::new(),
        Err(error) => return vec![Finding::of_error(&file.path, &error).line_about(&file.path)],
    };
    let finding = match membership.client().welcome() {
        Ok(welcome) => {
            let folders = counted(membership.active_shares().count(), "folder");
            Finding::Good(format!("joined as {}, sharing {folders}", welcome.member))
        }
        Err(error) => Finding::Bad(error.to_string()),
    };
    vec![finding.line_about(Path::new(&membership.hub.to_string()))]
}
