//! What `doctor` says of each other machine.

use std::path::Path;

use tooltrail_core::event::Millis;
use tooltrail_service::{Backend as _, Error, RemoteBackend};
use tooltrail_terminal::Line;

use crate::machines::wait_for_list;
use crate::output::{Finding, counted};

const MINUTE: Millis = 60_000;

/// It waits until each has sent its list, or has failed.
pub fn findings(remotes: &[RemoteBackend]) -> Vec<Line> {
    let mut lines = Vec::new();
    for remote in remotes {
        wait_for_list(remote);
        for finding in findings_of(remote) {
            lines.push(finding.line_about(Path::new(remote.name())));
        }
    }
    lines
}

fn findings_of(remote: &RemoteBackend) -> Vec<Finding> {
    let facts = match remote.facts() {
        Ok(facts) => facts,
        Err(Error::Offline { reason, .. }) => return vec![Finding::Bad(reason)],
        Err(error) => return vec![Finding::Bad(error.to_string())],
    };
    let sessions = counted(remote.sessions().sessions.len(), "session");
    let mut findings = vec![Finding::Good(format!("tooltrail {}, {sessions}", facts.version))];
    let mut warnings = Vec::from_iter(remote.trouble());
    if !facts.has_same_views {
        warnings.push(
            "its tooltrail is another build than this one, so the page copies a session whole before \
             it shows it. Upgrade the older of the two"
                .to_owned(),
        );
    }
    if !facts.banner.is_empty() {
        warnings.push(format!(
            "its shell prints {:?} before each command. tooltrail skips that, but scp and rsync may fail",
            facts.banner
        ));
    }
    let minutes = (facts.clock_offset.abs() + MINUTE / 2) / MINUTE;
    if minutes > 0 {
        let direction = if facts.clock_offset > 0 { "ahead of" } else { "behind" };
        let minutes = counted(minutes as usize, "minute");
        warnings.push(format!(
            "its clock is {minutes} {direction} this one. tooltrail allows for that"
        ));
    }
    findings.extend(warnings.into_iter().map(Finding::Warning));
    findings
}
