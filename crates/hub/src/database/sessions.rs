//! Reads what lists and open sessions need of a session's row, and keeps the queue of those to index.

use std::collections::HashMap;

use postgres::Row;
use tooltrail_core::event::Millis;
use tooltrail_runtime::Logged as _;
use tooltrail_service::AgentReport;
use tooltrail_sharing::messages::Activity;

use super::accounts::IS_VALID;
use super::changes::Change;
use super::connection::Database;
use crate::error::Error;

/// A session whose node has not finished indexing it within this time is given to another.
const INDEX_LEASE_SECONDS: f64 = 30.0;
/// A session that keeps growing is indexed again this often.
pub const INDEX_EVERY_SECONDS: f64 = 10.0;
/// After this long without its machine, a session is at rest as far as anyone will learn.
const AT_REST_AFTER: &str = "interval '15 minutes'";

/// Whether a session's machine can be heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    Online {
        takes_answers: bool,
    },
    /// It went offline a short while ago.
    Lost,
    None,
}

pub struct SessionRow {
    pub id: String,
    pub revision: i64,
    pub contact: Contact,
    pub owner: String,
    pub machine_name: String,
    pub repository: String,
    pub updated: Millis,
    pub clock_offset: Millis,
    pub activity: Option<Activity>,
    /// It is read only for a list.
    pub summary: Option<String>,
    /// It is read only for an open session.
    pub agent: Option<AgentReport>,
}

/// A session that one node has undertaken to index.
pub struct IndexJob {
    pub session: String,
    content_revision: i64,
}

fn select(last_columns: &str, condition: &str) -> String {
    format!(
        "select sessions.id, revision, case when {IS_VALID} then online_until > now() end,
             online_until > now() - {AT_REST_AFTER}, takes_answers, name, machine_name, repository, updated,
             clock_offset, activity, {last_columns}
         from sessions join members on members.id = owner join tokens on tokens.id = sessions.token
         left join machines on machines.token = sessions.token and machines.id = machine where {condition}"
    )
}

fn session_in(row: &Row) -> SessionRow {
    let contact = match (row.get(2), row.get(3)) {
        (Some(true), _) => Contact::Online { takes_answers: row.get(4) },
        (Some(false), Some(true)) => Contact::Lost,
        _ => Contact::None,
    };
    SessionRow {
        id: row.get(0),
        revision: row.get(1),
        contact,
        owner: row.get(5),
        machine_name: row.get(6),
        repository: row.get(7),
        updated: row.get(8),
        clock_offset: row.get(9),
        activity: json_in(row, 10),
        summary: row.get(11),
        agent: json_in(row, 12),
    }
}

fn json_in<T: serde::de::DeserializeOwned>(row: &Row, column: usize) -> Option<T> {
    serde_json::from_str(row.get::<_, Option<&str>>(column)?).or_warn("read a session's state")
}

pub fn with_summaries(database: &Database, ids: &[String]) -> Result<Vec<SessionRow>, Error> {
    let rows = database.query(&select("summary, null::text", "sessions.id = any($1)"), &[&ids])?;
    Ok(rows.iter().map(session_in).collect())
}

pub fn with_agent(database: &Database, id: &str) -> Result<Option<SessionRow>, Error> {
    let row = database.query_first(&select("null::text, agent", "sessions.id = $1"), &[&id])?;
    Ok(row.as_ref().map(session_in))
}

pub fn owner_of(database: &Database, id: &str) -> Result<Option<String>, Error> {
    let sql = "select name from sessions join members on members.id = owner where sessions.id = $1";
    Ok(database.query_first(sql, &[&id])?.map(|row| row.get(0)))
}

/// The sessions whose agent had them open when their machine last said.
pub fn active(database: &Database) -> Result<Vec<SessionRow>, Error> {
    let rows = database.query(&select("null::text, null::text", "activity is not null"), &[])?;
    Ok(rows.iter().map(session_in).collect())
}

pub fn revisions(database: &Database) -> Result<HashMap<String, i64>, Error> {
    let rows = database.query("select id, revision from sessions", &[])?;
    Ok(rows.iter().map(|row| (row.get(0), row.get(1))).collect())
}

/// Queues every session that was indexed by another release than `version`.
pub fn queue_outdated(database: &Database, version: &str) -> Result<(), Error> {
    let sql =
        "update sessions set index_after = now() where indexed_by <> $1 and index_after is null";
    database.query(sql, &[&version]).map(drop)
}

pub fn index_backlog(database: &Database) -> Result<i64, Error> {
    let row =
        database.query_first("select count(*) from sessions where index_after <= now()", &[])?;
    Ok(row.map_or(0, |row| row.get(0)))
}

/// The most recently active comes first, so that a backlog of old sessions holds up no new one.
pub fn take_index_job(database: &Database) -> Result<Option<IndexJob>, Error> {
    let row = database.query_first(
        "update sessions set index_after = now() + make_interval(secs => $1), indexed_at = now() where id = (
             select id from sessions where index_after <= now() order by updated desc limit 1 for update skip locked
         ) returning id, content_revision",
        &[&INDEX_LEASE_SECONDS],
    )?;
    Ok(row.map(|row| IndexJob { session: row.get(0), content_revision: row.get(1) }))
}

/// `summary` is `None` if the session cannot be read. One that has changed meanwhile stays queued.
pub fn finish_index_job(
    database: &Database,
    job: &IndexJob,
    summary: Option<&str>,
    version: &str,
) -> Result<(), Error> {
    database.write(|writing| {
        writing.sql.execute(
            "update sessions set summary = $2, indexed_by = $3, revision = revision + 1,
                 index_after = case when content_revision <> $4 then least(index_after, now() + make_interval(secs => $5)) end
             where id = $1",
            &[&job.session, &summary, &version, &job.content_revision, &INDEX_EVERY_SECONDS],
        )?;
        // A transcript may have been deleted while it was indexed.
        writing.sql.execute(
            "delete from indexed where session = $1 and not exists (select from transcripts where id = transcript)",
            &[&job.session],
        )?;
        writing.announce(Change::Session(job.session.clone()));
        Ok(())
    })
}
