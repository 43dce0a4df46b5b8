//! Deletes sessions: at their owner's word, or because they are older than the hub keeps any.

use tooltrail_core::event::Millis;
use tooltrail_sharing::messages::{Source, Withdrawal};

use super::accounts::Caller;
use super::changes::Change;
use super::connection::{Database, Writing};
use super::rights::{check_name, lock_own_session};
use crate::error::Error;

/// Old sessions are deleted this many at a time, so that no transaction is long.
const BATCH: i64 = 200;

/// The session is not taken again, even from a folder that is still shared.
pub fn delete_session(database: &Database, caller: &Caller, session: &str) -> Result<(), Error> {
    check_name(session)?;
    database.write(|writing| {
        let missing = || Error::NotFound(format!("The hub has no session `{session}`"));
        lock_own_session(writing, caller, session)?.ok_or_else(missing)?;
        note_withdrawn(writing, &session_key(session))?;
        delete(writing, &[session])
    })
}

/// Deletes the caller's own sessions that came from there. Returns how many they were.
pub fn withdraw(database: &Database, caller: &Caller, what: &Withdrawal) -> Result<u64, Error> {
    let (column, id) = match what {
        Withdrawal::Share(id) => ("share", id),
        Withdrawal::Machine(id) => ("machine", id),
    };
    check_name(id)?;
    database.write(|writing| {
        // This waits for the member's pushes that have begun, and later ones find the note.
        writing.sql.execute("select pg_advisory_xact_lock($1)", &[&caller.member])?;
        note_withdrawn(writing, &source_key(column, caller, id))?;
        let sql = format!(
            "select id from sessions where owner = $1 and {column} = $2 order by id for update"
        );
        let rows = writing.sql.query(&sql, &[&caller.member, id])?;
        delete(writing, &rows.iter().map(|row| row.get(0)).collect::<Vec<_>>())?;
        Ok(rows.len() as u64)
    })
}

/// Deletes the sessions that were last active before `oldest`, and the log of their orders.
pub fn delete_older_than(database: &Database, oldest: Millis) -> Result<(), Error> {
    loop {
        let count = database.write(|writing| {
            let sql = "select id from sessions where updated < $1 limit $2 for update skip locked";
            let rows = writing.sql.query(sql, &[&oldest, &BATCH])?;
            delete(writing, &rows.iter().map(|row| row.get(0)).collect::<Vec<_>>())?;
            Ok(rows.len())
        })?;
        if count == 0 {
            let sql = "delete from orders where created < to_timestamp($1::bigint / 1000)";
            return database.query(sql, &[&oldest.max(0)]).map(drop);
        }
    }
}

/// Deletes what a node that was stopped at a bad moment may have left.
pub fn tidy(database: &Database) -> Result<(), Error> {
    Ok(database.connection()?.batch_execute(
        "delete from indexed where not exists (select from transcripts where id = transcript);
         update orders set state = 'expired', command = null where state = 'waiting' and expires < now();
         delete from machines where online_until < now() - interval '1 day'",
    )?)
}

fn delete(writing: &mut Writing<'_>, sessions: &[&str]) -> Result<(), Error> {
    for sql in [
        "delete from transcripts where session = any($1)",
        "delete from side_files where session = any($1)",
        "delete from sessions where id = any($1)",
        // The log keeps who did what and when, but none of the session's words.
        "update orders set description = substring(description from '^[a-z]+'), command = null where session = any($1)",
    ] {
        writing.sql.execute(sql, &[&sessions])?;
    }
    for session in sessions {
        writing.announce(Change::Session((*session).to_owned()));
    }
    delete_index_of(writing, sessions)
}

pub(super) fn delete_index_of(writing: &mut Writing<'_>, sessions: &[&str]) -> Result<(), Error> {
    writing.sql.execute("delete from indexed where session = any($1)", &[&sessions])?;
    Ok(())
}

/// Until the transaction ends, none of the member's folders or machines can be withdrawn.
pub(super) fn keep_from_withdrawing(
    writing: &mut Writing<'_>,
    caller: &Caller,
) -> Result<(), Error> {
    writing.sql.execute("select pg_advisory_xact_lock_shared($1)", &[&caller.member])?;
    Ok(())
}

pub(super) fn check_not_withdrawn(
    writing: &mut Writing<'_>,
    caller: &Caller,
    session: &str,
    source: &Source,
) -> Result<(), Error> {
    let keys = vec![
        session_key(session),
        source_key("share", caller, &source.share),
        source_key("machine", caller, &source.machine),
    ];
    if writing.sql.query("select from withdrawn where key = any($1)", &[&keys])?.is_empty() {
        return Ok(());
    }
    Err(Error::NotWanted("Its owner has deleted it from the hub".to_owned()))
}

fn note_withdrawn(writing: &mut Writing<'_>, key: &str) -> Result<(), Error> {
    writing.sql.execute("insert into withdrawn values ($1) on conflict do nothing", &[&key])?;
    Ok(())
}

fn session_key(session: &str) -> String {
    format!("session {session}")
}

fn source_key(kind: &str, caller: &Caller, id: &str) -> String {
    format!("{kind} {} {id}", caller.member)
}
