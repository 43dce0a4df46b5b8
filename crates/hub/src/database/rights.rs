//! Who may change a session, and what may name one.

use super::accounts::{Caller, TokenKind};
use super::connection::Writing;
use crate::error::Error;

const MAX_NAME_BYTES: usize = 300;

/// Returns the machine that last sent the session, or `None` if the hub lacks it.
pub fn lock_own_session(
    writing: &mut Writing<'_>,
    caller: &Caller,
    session: &str,
) -> Result<Option<String>, Error> {
    let sql = "select owner, first_token, machine from sessions where id = $1 for update";
    let Some(row) = writing.sql.query_opt(sql, &[&session])? else { return Ok(None) };
    if row.get::<_, i64>(0) != caller.member {
        return Err(Error::Forbidden("Another member has a session with this id".to_owned()));
    }
    if caller.kind == TokenKind::SendOnly && row.get::<_, i64>(1) != caller.token {
        return Err(Error::Forbidden(
            "A send-only token can change only the sessions that it has sent".to_owned(),
        ));
    }
    Ok(Some(row.get(2)))
}

pub fn check_name(name: &str) -> Result<(), Error> {
    if name.len() > MAX_NAME_BYTES || name.contains(char::is_control) {
        return Err(Error::Invalid(format!(
            "A name has a control code, or more than {MAX_NAME_BYTES} bytes"
        )));
    }
    Ok(())
}
